package jheft.agent.amplify;

/** Whose code a class is. */
public enum Origin {
    /** From a folder, the main class's jar, or a package that the user named. */
    OWN,
    LIBRARY,
    JDK,
    /** A test framework, whose bookkeeping is no finding and whose work is not the program's. */
    FRAMEWORK,
    AGENT;

    public boolean isApplication() {
        return this == OWN || this == LIBRARY;
    }
}
