package corpus;

public final class Order {
    private final int id;
    private final int quantity;
    private final long unitCents;

    public Order(int id) {
        this.id = id;
        this.quantity = 1 + id % 5;
        this.unitCents = 199 + 50L * (id % 13);
    }

    public int id() {
        return id;
    }

    public long totalCents() {
        return quantity * unitCents;
    }
}
