package jheft.agent.amplify.rule;

/**
 * An ISL Context. Each text is a list of patterns parted by commas, without spaces, in which {@code *} is anything.
 *
 * @param excludes whether it takes objects out again
 * @param types binary names, of the class or of any of its supertypes
 * @param sequence the calls at the allocation as {@code package.Class.method}, outermost first; a lone {@code *} is
 *     any number of them
 * @param methods those that raise on_call, as {@code package.Class.method}
 */
public record Context(boolean excludes, String types, String sequence, String methods) {
}
