import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.Cleaner;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.WeakHashMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntFunction;

/**
 * The soak test's work. Each round starts a new thread for each job, and audits the objects that outlive rounds. Every
 * object can tell whether it is intact, and each has one place to be, so one that a collector loses is missed.
 */
final class Mix {
    private static final int ITEMS = 20_000;
    private static final int STEPS = 20_000;
    private static final Cleaner CLEANER = Cleaner.create();

    private interface Job {
        void run(SplittableRandom random) throws Exception;
    }

    /** An item and its contents make a cycle. */
    private static final class Item {
        final int id;
        final int hash = System.identityHashCode(this);
        Object[] contents;

        Item(int id) {
            this.id = id;
            refill(1);
        }

        void refill(int size) {
            long[] numbers = new long[size];
            Arrays.fill(numbers, id);
            contents = new Object[] {this, "item " + id, numbers};
        }

        Item verified() {
            check(contents[0] == this && contents[1].equals("item " + id), "an item has lost its contents");
            check(hash == System.identityHashCode(this), "an identity hash has changed");
            for (long number : (long[]) contents[2]) {
                check(number == id, "an array has changed");
            }
            return this;
        }
    }

    /** Loaded anew many times, so that classes, their statics and their call sites are unloaded. */
    public static final class Plugin implements IntFunction<String> {
        private static final int[] TABLE = new int[500];

        @Override
        public String apply(int id) {
            IntFunction<String> lambda = number -> "plugin " + (TABLE[number % TABLE.length] += id);
            return lambda.apply(id);
        }
    }

    private static final class PluginLoader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    private final AtomicReferenceArray<Item> shelf = new AtomicReferenceArray<>(ITEMS);
    private final Item[][] drawers = new Item[16][ITEMS / 16];
    private final Map<Integer, Item> map = new ConcurrentHashMap<>();
    private final BlockingQueue<Item> queue = new ArrayBlockingQueue<>(256);
    private final AtomicLong uncleaned = new AtomicLong();
    private final byte[] plugin;
    private int rounds;

    Mix() throws IOException {
        for (int id = 0; id < ITEMS; id++) {
            shelf.set(id, new Item(id));
            drawers[id % drawers.length][id / drawers.length] = new Item(id);
            map.put(id, new Item(id));
        }
        try (InputStream in = Mix.class.getResourceAsStream("Mix$Plugin.class")) {
            plugin = in.readAllBytes();
        }
    }

    static void check(boolean holds, String fault) {
        if (!holds) {
            throw new AssertionError(fault);
        }
    }

    int rounds() {
        return rounds;
    }

    void round() throws InterruptedException {
        List<Job> jobs = List.of(this::swapAtomically, this::swapAtomically, this::swapAtomically, this::swapLocked,
                this::swapLocked, this::swapLocked, this::replace, this::replace, this::produce, this::consume,
                this::copyLargeArrays, this::useReferences, this::loadClasses, random -> descend(400, new Item(0)));
        SplittableRandom seeds = new SplittableRandom(rounds++);
        List<Thread> threads = new ArrayList<>();
        for (Job job : jobs) {
            SplittableRandom random = seeds.split();
            threads.add(new Thread(() -> {
                try {
                    job.run(random);
                } catch (Exception thrown) {
                    throw new AssertionError(thrown);
                }
            }));
        }
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
        audit(shelf::get);
        audit(place -> drawers[place % drawers.length][place / drawers.length]);
        audit(map::get);
    }

    /** Everything that was registered for cleaning is dead by now, and must be found so. */
    void finish() throws InterruptedException {
        for (int tries = 0; uncleaned.get() != 0; tries++) {
            check(tries < 300, "dead objects were never cleaned");
            System.gc();
            Thread.sleep(100);
        }
    }

    private static void audit(IntFunction<Item> places) {
        BitSet found = new BitSet();
        for (int place = 0; place < ITEMS; place++) {
            found.set(places.apply(place).verified().id);
        }
        check(found.cardinality() == ITEMS, "an item is missing");
    }

    /** An item is only in this thread's frame while it allocates, which a concurrent marker must not miss. */
    private void swapAtomically(SplittableRandom random) {
        for (int step = 0; step < STEPS; step++) {
            int from = random.nextInt(ITEMS);
            int to = random.nextInt(ITEMS);
            Item item = shelf.getAndSet(from, null);
            if (item != null) {
                item.verified().refill(random.nextInt(12));
                Item other = shelf.get(to);
                shelf.set(from, other != null && shelf.compareAndSet(to, other, item) ? other : item);
            }
        }
    }

    private void swapLocked(SplittableRandom random) {
        for (int step = 0; step < STEPS; step++) {
            int first = random.nextInt(drawers.length - 1);
            Item[] one = drawers[first];
            Item[] other = drawers[random.nextInt(first + 1, drawers.length)];
            int place = random.nextInt(one.length);
            synchronized (one) {
                synchronized (other) {
                    Item item = one[place];
                    one[place] = other[place];
                    other[place] = new Item(item.verified().id);
                }
            }
        }
    }

    private void replace(SplittableRandom random) {
        for (int step = 0; step < STEPS; step++) {
            map.compute(random.nextInt(ITEMS), (id, item) -> new Item(item.verified().id));
        }
    }

    private void produce(SplittableRandom random) throws InterruptedException {
        for (int id = 0; id < STEPS; id++) {
            Item item = new Item(id);
            item.refill(random.nextInt(100));
            queue.put(item);
        }
    }

    private void consume(SplittableRandom random) throws InterruptedException {
        for (int id = 0; id < STEPS; id++) {
            check(queue.take().verified().id == id, "the queue is out of order");
        }
    }

    private void copyLargeArrays(SplittableRandom random) {
        Item[] items = {new Item(0), new Item(1)};
        for (int step = 0; step < 10; step++) {
            Item[] large = new Item[random.nextInt(1000, 300_000)];
            int place = random.nextInt(large.length - 1);
            System.arraycopy(items, 0, large, place, 2);
            items = Arrays.copyOfRange(large.clone(), place, place + 2);
            check(items[0].verified().id == 0 && items[1].verified().id == 1, "a copy has changed");
        }
    }

    private void useReferences(SplittableRandom random) {
        Map<Item, String> names = new WeakHashMap<>();
        Item[] kept = new Item[100];
        for (int step = 0; step < STEPS / 20; step++) {
            Item item = new Item(step);
            WeakReference<Item> weak = new WeakReference<>(item);
            SoftReference<Item> soft = new SoftReference<>(item);
            names.put(item, ("name " + rounds + " " + step).intern());
            uncleaned.incrementAndGet();
            CLEANER.register(item, uncleaned::decrementAndGet);
            int place = random.nextInt(kept.length);
            Item earlier = kept[place];
            kept[place] = item;
            check(weak.get() == item && soft.get() == item, "a reference to a live object was cleared");
            check(earlier == null || names.get(earlier) == ("name " + rounds + " " + earlier.id).intern(),
                    "a live key or an interned string was dropped");
        }
    }

    private void loadClasses(SplittableRandom random) throws ReflectiveOperationException {
        for (int step = 0; step < 10; step++) {
            int id = random.nextInt(ITEMS);
            IntFunction<?> loaded = (IntFunction<?>) new PluginLoader().define(plugin).getConstructor().newInstance();
            check(loaded.apply(id).equals("plugin " + id), "a class has lost its statics");
        }
    }

    /** Holds an item and its monitor in each of many frames, while exceptions are thrown above them. */
    private static void descend(int depth, Item item) {
        synchronized (item) {
            if (depth > 0) {
                descend(depth - 1, new Item(depth));
            }
            try {
                item.contents[depth + 3] = null;
            } catch (ArrayIndexOutOfBoundsException expected) {
                check(Thread.holdsLock(item.verified()), "a monitor was lost");
            }
        }
    }
}
