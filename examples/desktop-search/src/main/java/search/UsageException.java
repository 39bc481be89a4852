package search;

/** Bad arguments. The message gives the cause and the remedy. */
final class UsageException extends Exception {
    private static final long serialVersionUID = 1L;

    UsageException(String message) {
        super(message);
    }
}
