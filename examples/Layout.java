import gari.Heap;

/** Asks what some small objects cost. See docs/lessons/15-layout.md. */
public class Layout {
    static class Parcel {
        boolean fragile;
        long weight;
        String address;
        short floor;
    }

    public static void main(String[] args) {
        System.out.println("Object: " + Heap.sizeOf(new Object()));
        System.out.println("Parcel: " + Heap.sizeOf(new Parcel()));
        System.out.println("Integer: " + Heap.sizeOf(1000));
        System.out.println("int[1000]: " + Heap.sizeOf(new int[1000]));
    }
}
