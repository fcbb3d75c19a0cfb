/**
 * How many arrays of a size fit in the heap? Under G1, an array of 1 MiB and its header need two regions of 1 MB, so
 * half of the heap is lost. A slightly smaller array needs one. In regions of 4 MB it is an ordinary object, and three
 * share a region. Serial has no regions.
 *
 * <p>Compile it first, or the compiler takes a share of the heap.
 *
 * <pre>
 * gari -Xmx64m ArraysThatFit 1048576
 * gari -Xmx64m ArraysThatFit 1000000
 * gari -Xmx64m -XX:G1HeapRegionSize=4m ArraysThatFit 1048576
 * gari -Xmx64m -XX:+UseSerialGC ArraysThatFit 1048576
 * </pre>
 */
public class ArraysThatFit {
    record Link(byte[] array, Link next) {}

    public static void main(String[] args) {
        int bytes = args.length > 0 ? Integer.parseInt(args[0]) : 1 << 20;
        System.out.println(count(bytes) + " arrays of " + bytes + " bytes fit");
    }

    static int count(int bytes) {
        int count = 0;
        try {
            for (Link kept = null; ; count++) kept = new Link(new byte[bytes], kept);
        } catch (OutOfMemoryError full) {
            return count;
        }
    }
}
