import java.lang.ref.Cleaner;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.WeakHashMap;

/** One thread, which prints all that commonly differs between two runs. The JDK's own threads have work meanwhile. */
public class Repeated {
    static volatile int cleaned;
    static volatile int finalized;
    static volatile Object litter;

    static class Mortal {
        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {
            litter = new int[++finalized % 50];
        }
    }

    static void clean() {
        litter = "cleaned " + ++cleaned;
    }

    public static void main(String[] args) {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 150_000;
        System.out.println(Set.of("a", "b", "c", "d", "e", "f", "g") + " " + Map.of(1, 2, 3, 4, 5, 6, 7, 8));
        Cleaner cleaner = Cleaner.create();
        Map<Object, Integer> weak = new WeakHashMap<>();
        List<SoftReference<byte[]>> soft = new ArrayList<>();
        Object[] kept = new Object[30_000];
        Random random = new Random(1);
        for (int i = 0; i < rounds; i++) {
            Object item = new byte[random.nextInt(500)];
            kept[random.nextInt(kept.length)] = item;
            if (i % 200 == 0) {
                weak.put(item, i);
                cleaner.register(new Mortal(), Repeated::clean);
                soft.add(new SoftReference<>(new byte[100]));
            }
            if (i % 10_000 == 0) {
                System.out.println(new Object() + " " + weak.size() + " " + cleaned
                        + " " + Runtime.getRuntime().freeMemory());
            }
        }
        System.gc();
        System.out.println("cleaned " + cleaned + ", finalized " + finalized + ", soft "
                + soft.stream().filter(reference -> reference.get() != null).count());
    }
}
