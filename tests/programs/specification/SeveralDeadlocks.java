import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Phaser;
import java.util.concurrent.locks.ReentrantLock;

// Two cycles, one of monitors and one that also has a ReentrantLock; and a chain of blocked threads that is no cycle.
public class SeveralDeadlocks {
    static final List<Thread> threads = new ArrayList<>();
    static final Phaser holding = new Phaser(7);
    static final ThreadMXBean bean = ManagementFactory.getThreadMXBean();

    static void hold(Object lock, Runnable work) {
        if (lock instanceof ReentrantLock reentrant) {
            reentrant.lock();
            work.run();
        } else {
            synchronized (lock) { work.run(); }
        }
    }

    static void start(String name, Object first, Object second) {
        Thread thread = new Thread(() -> hold(first, () -> {
            holding.arriveAndAwaitAdvance();
            hold(second, () -> {});
        }), name);
        thread.setDaemon(true);
        thread.start();
        threads.add(thread);
    }

    static List<String> names(long[] ids) {
        return Arrays.stream(bean.getThreadInfo(ids)).map(ThreadInfo::getThreadName).sorted().toList();
    }

    public static void main(String[] args) throws InterruptedException {
        Object a = new Object(), b = new Object(), c = new Object(), d = new Object(), e = new Object(), f = new Object();
        ReentrantLock lock = new ReentrantLock();
        synchronized (f) {
            start("a", a, b);
            start("b", b, c);
            start("c", c, a);
            start("d", d, lock);
            start("lock", lock, d);
            start("e", e, f);
            start("behind e", new Object(), e);
            long[] ids = threads.stream().mapToLong(SeveralDeadlocks::idOf).toArray();
            while (Arrays.stream(bean.getThreadInfo(ids)).anyMatch(info -> info.getLockOwnerName() == null)) Thread.sleep(1);
            for (ThreadInfo info : bean.getThreadInfo(ids))
                System.out.println(info.getThreadName() + " waits for " + info.getLockOwnerName());
            System.out.println("monitors: " + names(bean.findMonitorDeadlockedThreads()));
            System.out.println("all: " + names(bean.findDeadlockedThreads()));
            for (ThreadInfo info : bean.getThreadInfo(new long[] {ids[4], ids[0]}, true, true)) {
                System.out.println(info.getThreadName() + " holds " + info.getLockedMonitors().length + " and "
                    + info.getLockedSynchronizers().length);
            }
        }
    }

    @SuppressWarnings("deprecation")
    static long idOf(Thread thread) { return thread.getId(); }
}
