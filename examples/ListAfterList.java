import java.util.ArrayList;
import java.util.List;

/**
 * Builds 100 lists of 300,000 new objects, one after another. A young collection copies the list that is being built
 * and nothing else, so a larger young generation means fewer collections of the same cost.
 *
 * <p>Run it with {@code -XX:+UseSerialGC -Xms64m -Xmx64m -Xlog:gc}, with {@code -XX:NewRatio=1} and then with 2, and add
 * up the pauses.
 */
public class ListAfterList {
    private static final int LISTS = 100;
    private static final int LENGTH = 300_000;

    public static void main(String[] args) {
        long made = 0;
        for (int round = 0; round < LISTS; round++) made += build().size();
        System.out.println(made + " objects made");
    }

    static List<Object> build() {
        List<Object> list = new ArrayList<>();
        for (int i = 0; i < LENGTH; i++) list.add(new Object());
        return list;
    }
}
