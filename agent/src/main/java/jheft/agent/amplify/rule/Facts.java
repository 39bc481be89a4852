package jheft.agent.amplify.rule;

/** What the agent can tell an amplifier about the object that its handler was called for. */
public interface Facts {
    long sizeOf(long o);

    long age(long o);

    long reads(long o);

    long writes(long o);

    String nameOf(int member);

    Fill fill();
}
