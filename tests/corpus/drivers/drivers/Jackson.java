package drivers;

import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import com.fasterxml.jackson.annotation.ObjectIdGenerators;
import com.fasterxml.jackson.databind.ObjectMapper;
import corpus.Pace;
import java.io.IOException;

/** One mapper reads many objects, each with an id that it has not seen before. */
public final class Jackson {
    @JsonIdentityInfo(generator = ObjectIdGenerators.PropertyGenerator.class, property = "id")
    public static final class Customer {
        public int id;
        public String name;
    }

    public static void main(String[] args) throws IOException {
        ObjectMapper mapper = new ObjectMapper();
        long letters = 0;
        for (int id = 0; id < Pace.ROUNDS; id++) {
            String json = "{\"id\": " + id + ", \"name\": \"customer " + id + "\"}";
            letters += mapper.readValue(json, Customer.class).name.length();
            Pace.churn();
        }
        System.out.println(letters);
    }
}
