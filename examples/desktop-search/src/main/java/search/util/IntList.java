package search.util;

import java.util.Arrays;

/** A growing list of ints, without boxes. */
public final class IntList {
    private int[] values = new int[2];
    private int size;

    public void add(int value) {
        if (size == values.length) {
            values = Arrays.copyOf(values, size + size / 2 + 1);
        }
        values[size++] = value;
    }

    public int get(int index) {
        return values[index];
    }

    public int size() {
        return size;
    }

    /** In a rising list: where the value is among the indexes from {@code from} up to {@code to}, else negative. */
    public int find(int value, int from, int to) {
        return Arrays.binarySearch(values, from, to, value);
    }
}
