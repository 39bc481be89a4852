package jheft.agent.amplify.instrument;

import java.util.HashMap;
import java.util.Map;
import jheft.agent.amplify.Code;
import jheft.agent.amplify.Origin;
import jheft.agent.amplify.Rules;
import jheft.agent.amplify.Vm;

/** The class being instrumented. */
record Subject(String name, Origin origin, String location, Code code, Rules rules, Map<String, Boolean> marked) {
    Subject(String name, Origin origin, String location, Code code, Rules rules) {
        this(name, origin, location, code, rules, new HashMap<>());
    }

    boolean hasMark(String owner) {
        Boolean known = marked.get(owner);
        if (known == null) {
            known = Vm.hasMark(owner);
            marked.put(owner, known);
        }
        return known;
    }
}
