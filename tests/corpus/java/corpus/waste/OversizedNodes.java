package corpus.waste;

import corpus.Pace;
import java.util.Arrays;

/** Each folder of a tree has an array for 256 children, and at most three of them. */
public final class OversizedNodes {
    private static final class Folder {
        private Folder[] children;
        private int count;

        Folder(int capacity) {
            children = new Folder[capacity];
        }

        void add(Folder child) {
            if (count == children.length) {
                children = Arrays.copyOf(children, count + count / 2 + 1);
            }
            children[count++] = child;
        }

        int size() {
            int size = 1;
            for (int i = 0; i < count; i++) {
                size += children[i].size();
            }
            return size;
        }
    }

    private static Folder tree(int depth, int capacity) {
        Folder folder = new Folder(capacity);
        for (int i = 0; depth > 0 && i < 3; i++) {
            folder.add(tree(depth - 1, capacity));
        }
        return folder;
    }

    public static long run(boolean fixed) {
        Folder root = tree(5, fixed ? 0 : 256);
        long total = 0;
        for (int round = 0; round < Pace.ROUNDS; round++) {
            total += root.size();
            Pace.sleep();
        }
        return total;
    }
}
