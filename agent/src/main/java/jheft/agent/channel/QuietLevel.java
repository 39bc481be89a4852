package jheft.agent.channel;

/** Stands in for java.util.logging.Level inside Py4J; see {@link QuietLogger}. */
public enum QuietLevel {
    ALL, FINEST, FINE, INFO, WARNING, SEVERE, OFF
}
