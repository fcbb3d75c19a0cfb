package gari;

/**
 * Shows a program where its objects lie. Every method that takes an object throws {@link NullPointerException} for
 * null. An answer holds until the next collection, and ZGC and Shenandoah may start one at any time.
 */
public final class Heap {
    private Heap() {}

    /** The address of the object's header. */
    public static native long addressOf(Object object);

    /** The bytes of the object itself, with its header and padding, and without what it refers to. */
    public static native long sizeOf(Object object);

    /**
     * The name of the part of the heap that holds the object: "eden", "survivor" or "old" under Serial, Parallel and
     * CMS; those or "humongous" under G1; "young" or "old" under ZGC; those or "humongous" under LXR; "heap" or
     * "humongous" under Shenandoah and Pauseless; and "heap" where there is only one space.
     */
    public static native String spaceOf(Object object);

    /**
     * How many young collections the object has survived in the young generation. It is 0 for any object outside that,
     * and under a collector without generations.
     */
    public static native int ageOf(Object object);

    /**
     * A shortest chain of strong references to the object: a line for the root, and then one for each step. A static
     * field or a thread is preferred to a local variable. The result is null if nothing but this call holds the object.
     */
    public static native String pathTo(Object object);

    /** Collects the young generation, or the whole heap if the collector cannot do less, and waits for the end. */
    public static native void collectYoung();

    /** Collects the whole heap as {@link System#gc} does, even under -XX:+DisableExplicitGC. */
    public static native void collectFull();
}
