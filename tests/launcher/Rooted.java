import java.util.concurrent.CountDownLatch;

/** For traces.sh: a root of each kind, and stores that a collector must learn of. */
public class Rooted {
    static class Node {
        Node next;
    }

    static class Lost extends Node {}

    static Node shared = new Node();
    static Object[] shelf = new Object[4];

    static void hold(CountDownLatch started) {
        long[] theirs = new long[5];
        started.countDown();
        while (theirs.length > 0) java.util.concurrent.locks.LockSupport.park();
    }

    static void roots() throws InterruptedException {
        CountDownLatch started = new CountDownLatch(1);
        Thread worker = new Thread(() -> hold(started), "worker");
        worker.setDaemon(true);
        worker.start();
        started.await();
        Node kept = new Node();
        Node dropped = new Node();
        dropped = null;
        synchronized (kept) {
            System.gc();
        }
    }

    /** Keeps the only reference to each of many objects moving, so that a marking without a barrier misses one. */
    static void shuffle() {
        Node[] nodes = new Node[200_000];
        for (int i = 0; i < nodes.length; i++) (nodes[i] = new Node()).next = new Lost();
        for (int i = 0; true; i = (i + 7919) % nodes.length) {
            Node one = nodes[i], other = nodes[nodes.length - 1 - i], moved = one.next;
            one.next = other.next;
            other.next = moved;
            shelf[0] = new byte[16];
        }
    }

    public static void main(String[] args) throws InterruptedException {
        if (args[0].equals("roots")) roots();
        if (args[0].equals("shuffle")) shuffle();
        boolean inField = args[0].equals("field"), inStatic = args[0].equals("static");
        boolean inElement = args[0].equals("element");
        new Lost();
        // ZGC remembers all fields of a promoted object, and takes some collections to forget them. The others get only
        // one, or the next could find a store by the JDK's cleaner first.
        for (int i = gari.Heap.spaceOf(new Node()).equals("young") ? 3 : 1; i > 0; i--) System.gc();
        if (inField) shared.next = new Lost();
        if (inStatic) shared = new Lost();
        if (inElement) shelf[2] = new Lost();
        for (int i = 0; i < 200; i++) shelf[0] = new byte[100_000].length == 0 ? shelf : null;
        System.gc();
    }
}
