package corpus.leaks;

import corpus.Order;
import corpus.Pace;
import java.util.Arrays;

/** Each till has a stack of orders in hand, whose pop leaves the order in its slot. */
public final class PoppedSlots {
    private static final class Stack {
        private final boolean clearsSlots;
        private Object[] elements = new Object[2];
        private int size;

        Stack(boolean clearsSlots) {
            this.clearsSlots = clearsSlots;
        }

        void push(Object element) {
            if (size == elements.length) {
                elements = Arrays.copyOf(elements, 2 * size);
            }
            elements[size++] = element;
        }

        Object pop() {
            Object top = elements[--size];
            if (clearsSlots) {
                elements[size] = null;
            }
            return top;
        }
    }

    public static long run(boolean fixed) {
        Stack[] tills = new Stack[50];
        Arrays.setAll(tills, till -> new Stack(fixed));
        long takings = 0;
        int id = 0;
        for (Stack till : tills) {
            for (int i = 0; i < 4; i++) {
                till.push(new Order(id++));
                Pace.compute();
            }
            while (till.size > 0) {
                takings += ((Order) till.pop()).totalCents();
            }
        }
        return takings;
    }
}
