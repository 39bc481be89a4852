package jheft.agent.amplify.rule;

/** How full a container is. All is zero for any other object. */
public interface Fill {
    boolean isContainer();

    long capacity();

    long size();

    long retrieved();

    long spareBytes();
}
