import java.util.SplittableRandom;

/**
 * Keeps 100 MB of entries and replaces them at random. Entries die in the old generation, scattered among live ones,
 * which is the case that concurrent collectors are made for. The arguments are how many megabytes to replace, and
 * how many milliseconds to rest after each.
 *
 * <ul>
 *   <li>With {@code -Xms400m -Xmx400m -Xlog:gc,gc+marking}, G1 runs mixed pauses, and neither it nor CMS needs a full
 *       one. The program's own lines appear between the start and the end of a concurrent marking.
 *   <li>With {@code -Xms1g -Xmx1g -Xlog:gc -XX:MaxGCPauseMillis=10}, G1 shrinks eden until its pauses meet the goal.
 * </ul>
 */
public class ChangingData {
    private static final int PAYLOAD_BYTES = 216;
    private static final int ENTRIES_PER_MB = 4096; // An entry with its payload takes 256 bytes.
    private static final int LIVE_MB = 100;

    record Entry(int index, long serial, byte[] payload) {
        static Entry of(int index, long serial) {
            byte[] payload = new byte[PAYLOAD_BYTES];
            payload[PAYLOAD_BYTES - 1] = (byte) serial;
            return new Entry(index, serial, payload);
        }

        boolean isIntactAt(int place) {
            return index == place && payload[PAYLOAD_BYTES - 1] == (byte) serial;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        int megabytes = args.length > 0 ? Integer.parseInt(args[0]) : 2000;
        int rest = args.length > 1 ? Integer.parseInt(args[1]) : 0;
        Entry[] entries = new Entry[LIVE_MB * ENTRIES_PER_MB];
        long serial = 0;
        for (int i = 0; i < entries.length; i++) entries[i] = Entry.of(i, serial++);

        SplittableRandom random = new SplittableRandom(1);
        for (int done = 1; done <= megabytes; done++) {
            for (int i = 0; i < ENTRIES_PER_MB; i++) {
                int index = random.nextInt(entries.length);
                entries[index] = Entry.of(index, serial++);
            }
            System.out.println(done + " MB replaced");
            if (rest > 0) Thread.sleep(rest);
        }
        for (int i = 0; i < entries.length; i++) {
            if (!entries[i].isIntactAt(i)) throw new IllegalStateException("entry " + i + " is damaged");
        }
        System.out.println("the " + entries.length + " entries are intact");
    }
}
