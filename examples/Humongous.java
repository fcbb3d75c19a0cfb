import gari.Heap;

/** Shows where G1 puts arrays of about half a region. See docs/lessons/06-humongous.md. */
public class Humongous {
    static void follow(int length) {
        byte[] array = new byte[length];
        String space = Heap.spaceOf(array);
        long address = Heap.addressOf(array);
        Heap.collectYoung();
        System.out.println(Heap.sizeOf(array) + " bytes: " + space + ", then "
                + (Heap.addressOf(array) == address ? "left in place" : "copied"));
    }

    public static void main(String[] args) {
        follow(500_000);
        follow(512 * 1024);
    }
}
