package corpus.leaks;

import corpus.Pace;
import java.util.HashMap;
import java.util.Map;

/** Logging out forgets to take the session out of the table. */
public final class StaticMap {
    private static final Map<String, Session> SESSIONS = new HashMap<>();

    private static final class Session {
        private final String user;
        private boolean open = true;

        Session(String user) {
            this.user = user;
        }
    }

    public static long run(boolean fixed) {
        long served = 0;
        for (int visit = 0; visit < Pace.ROUNDS; visit++) {
            String token = "token-" + visit;
            SESSIONS.put(token, new Session("user" + visit % 17));
            Pace.sleep();
            Session session = SESSIONS.get(token);
            served += session.open ? session.user.length() : 0;
            session.open = false;
            if (fixed) {
                SESSIONS.remove(token);
            }
        }
        return served;
    }
}
