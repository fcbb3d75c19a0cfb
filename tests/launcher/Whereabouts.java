import gari.Heap;

/** Asks gari.Heap about objects. */
public class Whereabouts {
    static Whereabouts kept;
    Object next;

    public static void main(String[] args) {
        Heap.collectFull();
        Object object = new long[3];
        long address = Heap.addressOf(object);
        String places = place(object);
        Heap.collectYoung();
        places += ", " + place(object) + (Heap.addressOf(object) == address ? " stayed, " : " moved, ");
        Heap.collectFull();
        System.out.println(Heap.sizeOf(object) + " bytes: " + places + place(object));

        kept = new Whereabouts();
        kept.next = object;
        System.out.println(Heap.pathTo(object));
        Whereabouts local = kept;
        kept = null;
        object = null;
        System.out.println(Heap.pathTo(local.next));
        System.out.println(Heap.pathTo(new Object()));
        try {
            Heap.spaceOf(null);
        } catch (NullPointerException e) {
            System.out.println("null is refused");
        }
    }

    static String place(Object object) {
        return Heap.spaceOf(object) + " " + Heap.ageOf(object);
    }
}
