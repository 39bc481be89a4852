package corpus.waste;

import corpus.Pace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Every product has a map of attributes, and one in a hundred has an attribute. */
public final class EmptyMaps {
    private static final class Product {
        private final int cents;
        private final Map<String, String> attributes;

        Product(int cents, Map<String, String> attributes) {
            this.cents = cents;
            this.attributes = attributes;
        }
    }

    public static long run(boolean fixed) {
        List<Product> catalogue = new ArrayList<>();
        for (int id = 0; id < 2_000; id++) {
            Map<String, String> attributes = new HashMap<>();
            if (id % 100 == 0) {
                attributes.put("colour", "red");
            }
            attributes.keySet().removeIf(String::isBlank); // leaves a view in the map that leads back to it
            catalogue.add(new Product(100 + id, fixed ? Map.copyOf(attributes) : attributes));
        }
        long total = 0;
        for (int round = 0; round < Pace.ROUNDS; round++) {
            for (Product product : catalogue) {
                total += product.cents + product.attributes.getOrDefault("colour", "").length();
            }
            Pace.sleep();
        }
        return total;
    }
}
