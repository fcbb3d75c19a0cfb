import gari.Heap;

/** Follows one object from eden to the old generation. See docs/lessons/03-generations.md. */
public class Generations {
    static class Order {}

    static void show(Order order) {
        System.out.println(Heap.spaceOf(order) + ", age " + Heap.ageOf(order) + ", at 0x"
                + Long.toHexString(Heap.addressOf(order)));
    }

    public static void main(String[] args) {
        Order kept = new Order();
        show(kept);
        for (int collection = 0; collection < 4; collection++) {
            new Order(); // Garbage at once.
            Heap.collectYoung();
            show(kept);
        }
    }
}
