import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;

/**
 * A server that gets requests at a fixed rate, and prints the response times that its clients would see.
 *
 * <p>A response time counts from when the request was due, and not from when the server got round to it. Clients do
 * not stop sending during a pause, so one pause of 100 ms delays every request of those 100 ms, and those that queue
 * behind them. A stall delays them just as much, though no log counts it as a pause.
 *
 * <p>The arguments are the requests a second (10000) and the seconds to run (5). Run it with {@code -Xmx512m}. With
 * {@code -Dtail=true} it also prints the 99.9th percentile.
 */
public class FixedRateServer {
    private static final long NANOS_PER_SECOND = 1_000_000_000L;
    private static final int MOST_REQUESTS = 10_000_000;
    private static final int SESSIONS = 20_000;
    private static final int ITEMS_PER_CART = 20;
    private static final int ITEM_BYTES = 200;
    private static final int RESPONSE_BYTES = 16 * 1024;

    /** A cart lives until its session's next request, which is seconds away. A response dies at once. */
    record Item(byte[] description, Item next) {}

    private final Item[] carts = new Item[SESSIONS];
    private byte[] lastResponse;

    void serve(int session) {
        byte[] response = new byte[RESPONSE_BYTES];
        int length = 0;
        for (Item item = carts[session]; item != null; item = item.next()) {
            System.arraycopy(item.description(), 0, response, length, ITEM_BYTES);
            length += ITEM_BYTES;
        }
        lastResponse = response;

        Item cart = null;
        for (int i = 0; i < ITEMS_PER_CART; i++) {
            cart = new Item(new byte[ITEM_BYTES], cart);
        }
        carts[session] = cart;
    }

    /** Returns each request's response time. */
    long[] run(int rate, int requests) {
        long[] times = new long[requests];
        long start = System.nanoTime();
        for (int request = 0; request < requests; request++) {
            long due = start + request * NANOS_PER_SECOND / rate;
            for (long early; (early = due - System.nanoTime()) > 0; ) {
                LockSupport.parkNanos(early);
            }
            serve(request % SESSIONS);
            times[request] = System.nanoTime() - due;
        }
        return times;
    }

    static double millis(long[] sorted, int perMille) {
        return sorted[(int) ((sorted.length * (long) perMille + 999) / 1000) - 1] / 1e6;
    }

    static int argument(String[] args, int index, int usual) {
        return index >= args.length ? usual : args[index].matches("[0-9]{1,8}") ? Integer.parseInt(args[index]) : 0;
    }

    public static void main(String[] args) {
        int rate = argument(args, 0, 10_000);
        long requests = (long) rate * argument(args, 1, 5);
        if (requests < 1 || requests > MOST_REQUESTS) {
            System.err.println("Usage: FixedRateServer [REQUESTS-A-SECOND [SECONDS]], for 1 to " + MOST_REQUESTS
                    + " requests in all");
            System.exit(1);
        }
        long[] times = new FixedRateServer().run(rate, (int) requests);
        Arrays.sort(times);
        System.out.printf(Locale.ROOT, "response p50 %.2f ms, p99 %.2f ms, max %.2f ms%n", millis(times, 500),
                millis(times, 990), millis(times, 1000));
        if (Boolean.getBoolean("tail")) {
            System.out.printf(Locale.ROOT, "%.3f ms at p99.9%n", millis(times, 999));
        }
    }
}
