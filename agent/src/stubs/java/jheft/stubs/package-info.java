/**
 * What javac will not let the agent name. Assembling the jar turns each reference to one of these into a reference to
 * the real class (buildsupport/java/jheft/packaging/Relocation.java).
 */
package jheft.stubs;
