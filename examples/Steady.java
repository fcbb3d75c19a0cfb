/** Keeps 8 MB alive while it allocates 256 MB. See docs/lessons/28-time-and-space.md. */
public class Steady {
    static final int LIVE_MB = 8;
    static final int ALLOCATED_MB = 256;
    static final int BLOCKS_IN_A_MB = 4096;

    public static void main(String[] args) {
        byte[][] kept = new byte[LIVE_MB * BLOCKS_IN_A_MB][];
        // With its header, a block has 256 bytes.
        for (int i = 0; i < ALLOCATED_MB * BLOCKS_IN_A_MB; i++) kept[i % kept.length] = new byte[240];
        System.out.println("done");
    }
}
