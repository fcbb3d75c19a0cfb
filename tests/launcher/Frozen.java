import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** A parked virtual thread holds most of the heap in a local, and then the program runs out of memory. */
public class Frozen {
    static void hoard() {
        List<byte[]> hoard = new ArrayList<>();
        for (int i = 0; i < 2000; i++) hoard.add(new byte[10_000]);
        while (!hoard.isEmpty()) LockSupport.park();
    }

    public static void main(String[] args) throws Exception {
        Thread thread = (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class)
                .invoke(null, (Runnable) Frozen::hoard);
        thread.setName("sleeper");
        while (thread.getState() != Thread.State.WAITING) Thread.sleep(1);
        System.out.println(new byte[100 << 20].length);
    }
}
