// The thread bean shows what each thread waits for and holds, finds deadlocks, and counts threads and their time.
import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

@SuppressWarnings("deprecation")
public class ThreadBeans {
    static final ThreadMXBean bean = ManagementFactory.getThreadMXBean();

    static class Left {}

    static class Right {}

    static class Signal {}

    interface Task {
        void run() throws InterruptedException;
    }

    static Thread start(String name, Task task) {
        Thread thread = new Thread(() -> {
            try {
                task.run();
            } catch (InterruptedException e) {
                // That is how it is ended.
            }
        }, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void awaitState(Thread thread, Thread.State state, String lock) throws InterruptedException {
        while (true) {
            ThreadInfo info = bean.getThreadInfo(thread.getId());
            if (info.getThreadState() == state && String.valueOf(info.getLockName()).contains(lock)) return;
            Thread.sleep(1);
        }
    }

    static void show(Thread thread) {
        ThreadInfo info = bean.getThreadInfo(new long[] {thread.getId()}, true, true)[0];
        String lock = info.getLockInfo() == null ? "nothing" : info.getLockInfo().getClassName();
        System.out.println(info.getThreadName() + " " + info.getThreadState() + " on " + lock + " of " + info.getLockOwnerName());
        for (MonitorInfo monitor : info.getLockedMonitors()) {
            System.out.println("  locked " + monitor.getClassName() + " in " + monitor.getLockedStackFrame().getMethodName());
        }
        for (var synchronizer : info.getLockedSynchronizers()) System.out.println("  owns " + synchronizer.getClassName());
    }

    static String names(long[] ids) {
        return ids == null ? "none" : Arrays.stream(bean.getThreadInfo(ids)).map(ThreadInfo::getThreadName).sorted().toList().toString();
    }

    static void lockBoth(Object first, Object second, CountDownLatch both) throws InterruptedException {
        synchronized (first) {
            both.countDown();
            both.await();
            lock(second);
        }
    }

    static void lock(Object object) {
        synchronized (object) {
            object.hashCode();
        }
    }

    static synchronized void waitInside(Object outer, Object signal) throws InterruptedException {
        synchronized (outer) {
            synchronized (signal) {
                while (true) signal.wait();
            }
        }
    }

    static void states() throws InterruptedException {
        Object signal = new Signal();
        Thread waiter = start("waiter", () -> waitInside(new Left(), signal));
        Thread sleeper = start("sleeper", () -> Thread.sleep(1_000_000));
        awaitState(waiter, Thread.State.WAITING, "Signal");
        awaitState(sleeper, Thread.State.TIMED_WAITING, "null");
        show(waiter);
        show(sleeper);
        synchronized (signal) {
            signal.notify();
            awaitState(waiter, Thread.State.BLOCKED, "Signal");
            show(waiter);
            ThreadInfo info = bean.getThreadInfo(waiter.getId(), 1);
            System.out.println("frames " + info.getStackTrace().length + ", counted " + (info.getWaitedCount() > 0 && info.getBlockedCount() > 0)
                    + ", blocked time " + info.getBlockedTime());
        }
        int live = bean.getThreadCount(), daemons = bean.getDaemonThreadCount();
        for (Thread thread : new Thread[] {waiter, sleeper}) {
            thread.interrupt();
            thread.join();
        }
        System.out.println("ended " + (live - bean.getThreadCount()) + ", daemons " + (daemons - bean.getDaemonThreadCount()));
        System.out.println("an ended thread: " + bean.getThreadInfo(waiter.getId()) + " " + bean.getThreadCpuTime(waiter.getId()));
        System.out.println("the peak stays: " + (bean.getPeakThreadCount() >= live));
        bean.resetPeakThreadCount();
        System.out.println("until it is reset: " + (bean.getPeakThreadCount() == bean.getThreadCount()));
    }

    static void deadlocks() throws InterruptedException {
        System.out.println("deadlocked: " + names(bean.findDeadlockedThreads()));
        long started = bean.getTotalStartedThreadCount();
        Object left = new Left(), right = new Right(), third = new Signal();
        CountDownLatch pair = new CountDownLatch(2), mixed = new CountDownLatch(2);
        ReentrantLock lock = new ReentrantLock();
        Thread a = start("a", () -> lockBoth(left, right, pair)), b = start("b", () -> lockBoth(right, left, pair));
        Thread c = start("c", () -> {
            lock.lock();
            lockBoth(new Right(), third, mixed);
        });
        Thread d = start("d", () -> takeInside(third, lock, mixed));
        awaitState(a, Thread.State.BLOCKED, "Right");
        awaitState(b, Thread.State.BLOCKED, "Left");
        awaitState(c, Thread.State.BLOCKED, "Signal");
        awaitState(d, Thread.State.WAITING, "ReentrantLock");
        System.gc();
        for (Thread thread : new Thread[] {a, b, c, d}) show(thread);
        System.out.println("on monitors: " + names(bean.findMonitorDeadlockedThreads()));
        System.out.println("deadlocked: " + names(bean.findDeadlockedThreads()));
        System.out.println("started four: " + (bean.getTotalStartedThreadCount() - started >= 4));
        System.out.println("all are listed: " + (bean.dumpAllThreads(true, true).length == bean.getAllThreadIds().length));
    }

    static void takeInside(Object monitor, ReentrantLock lock, CountDownLatch both) throws InterruptedException {
        synchronized (monitor) {
            both.countDown();
            both.await();
            lock.lock();
        }
    }

    static void time() throws InterruptedException {
        long before = bean.getCurrentThreadCpuTime(), id = Thread.currentThread().getId();
        while (bean.getCurrentThreadCpuTime() - before < 20_000_000 || bean.getCurrentThreadUserTime() == 0) Thread.onSpinWait();
        Thread watcher = start("watcher", () -> System.out.println("another thread sees the time: " + (bean.getThreadCpuTime(id) >= before + 20_000_000)));
        watcher.join();
        bean.setThreadCpuTimeEnabled(false);
        System.out.println("switched off: " + bean.getCurrentThreadCpuTime());
    }

    public static void main(String[] args) throws InterruptedException {
        states();
        deadlocks();
        time();
        try {
            bean.getThreadInfo(new long[] {-1}, false, false);
        } catch (IllegalArgumentException e) {
            System.out.println("a negative ID is refused");
        }
    }
}
