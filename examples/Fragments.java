import gari.Heap;

/** Frees every second block of a full heap, and then asks for a large one. See docs/lessons/05-fragmentation.md. */
public class Fragments {
    private static final int BLOCK_BYTES = 2 << 10;
    private static final int LARGE_BYTES = 1 << 20;

    static int fill(byte[][] blocks) {
        int count = 0;
        try {
            for (; count < blocks.length; count++) blocks[count] = new byte[BLOCK_BYTES];
        } catch (OutOfMemoryError full) {
            return count;
        }
        return count;
    }

    public static void main(String[] args) {
        byte[][] blocks = new byte[20_000][];
        Heap.addressOf(blocks); // Loads that class while there is room.
        int count = fill(blocks), middle = count / 4 * 2;
        long address = Heap.addressOf(blocks[middle]);
        for (int i = 1; i < count; i += 2) blocks[i] = null;
        Heap.collectFull();

        System.out.println("The middle block " + (Heap.addressOf(blocks[middle]) == address ? "stayed" : "moved"));
        try {
            System.out.println("Got " + new byte[LARGE_BYTES].length + " bytes in one piece");
        } catch (OutOfMemoryError refused) {
            System.out.println(refused);
        }
    }
}
