package samples;

import java.util.ArrayList;
import java.util.List;

/** Has a leak, a branch that no test takes, and a final collaborator, which only an inline mock can replace. */
final class Till {
    static final class Bank {
        boolean approves(long cents) {
            throw new UnsupportedOperationException("there is no bank to ask for " + cents);
        }
    }

    private record Slip(long cents) {
    }

    private final List<Slip> slips = new ArrayList<>();
    private final Bank bank;

    Till(Bank bank) {
        this.bank = bank;
    }

    String charge(long cents) {
        if (!bank.approves(cents)) {
            return "declined";
        }
        slips.add(new Slip(cents));
        return "paid";
    }
}
