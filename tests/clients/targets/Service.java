import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Holds some objects and locks, and does what the lines of its input say. */
public class Service {
    record Order(long number) {}

    static final List<Object> KEPT = new ArrayList<>();
    static final Object DOOR = new Object();
    static final ReentrantLock LOCK = new ReentrantLock();
    static Object garbage;

    static void hold() {
        LOCK.lock();
        synchronized (DOOR) {
            while (true) LockSupport.park();
        }
    }

    static void knock() {
        synchronized (DOOR) { throw new AssertionError(); } // HotSpot would name the next line, if there were one.
    }

    static void startUntil(String name, Runnable work, Thread.State state) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
        while (thread.getState() != state) Thread.yield();
    }

    static void fill() {
        try {
            while (true) garbage = new Object[] {garbage, new byte[1000]};
        } catch (OutOfMemoryError full) {
            System.out.write('!');
            System.out.write('\n');
        }
        while (true) LockSupport.park();
    }

    static String greet() {
        return "hello";
    }

    public static void main(String[] args) throws IOException {
        for (int i = 0; i < 12345; i++) KEPT.add(new Order(i));
        KEPT.add(new long[2 << 20]);
        startUntil("holder", Service::hold, Thread.State.WAITING);
        startUntil("knocker", Service::knock, Thread.State.BLOCKED);
        System.out.println("ready");
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = in.readLine()) != null;) {
            if (line.equals("fill")) fill();
            if (line.equals("collect")) System.gc();
            for (int i = 0; line.equals("churn") && i < 300_000; i++) garbage = new byte[1000];
            System.out.println(line.equals("greet") ? greet() : "done");
        }
    }
}
