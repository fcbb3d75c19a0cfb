// flags: -Xmx32m
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/** Threads ask about each other, one at a time, while collections move what they hold and other threads end. */
public class AskedThreads {
    static final int ROUNDS = 150;
    static final ThreadMXBean BEAN = ManagementFactory.getThreadMXBean();
    static final Thread[] ASKERS = new Thread[3];
    static final CountDownLatch READY = new CountDownLatch(ASKERS.length), DONE = new CountDownLatch(ASKERS.length);
    static final ReentrantLock HELD_BY_MAIN = new ReentrantLock();
    static volatile Object garbage;
    static volatile boolean failed;

    static final class Token {}

    static void check(boolean holds, String what) {
        if (!holds) System.out.println("wrong: " + what);
        failed |= !holds;
    }

    static long count(StackTraceElement[] stack, String method) {
        return Arrays.stream(stack).filter(frame -> frame.getMethodName().equals(method)).count();
    }

    static void descend(int depth, Runnable work) {
        if (depth == 1) work.run();
        else descend(depth - 1, work);
    }

    static void await(CountDownLatch latch) {
        latch.countDown();
        while (latch.getCount() > 0) Thread.yield();
    }

    @SuppressWarnings("deprecation")
    static void ask(int partner, Thread parked) {
        await(READY);
        for (int round = 0; round < ROUNDS; round++) {
            garbage = new byte[100_000];
            check(count(ASKERS[partner].getStackTrace(), "descend") == 5 + partner, "a running thread's stack");
            ThreadInfo info = BEAN.getThreadInfo(new long[] {ASKERS[partner].getId()}, true, false)[0];
            check(Arrays.stream(info.getLockedMonitors()).anyMatch(lock -> lock.getClassName().endsWith("Token")),
                    "its monitor");
            check("main".equals(BEAN.getThreadInfo(parked.getId()).getLockOwnerName()), "the owner of a lock");

            Thread brief = new Thread(() -> {});
            brief.start();
            check(count(brief.getStackTrace(), "descend") == 0, "the stack of a thread that is ending");
            info = BEAN.getThreadInfo(brief.getId());
            check(info == null || info.getThreadId() == brief.getId(), "its description");
            check(BEAN.getThreadCpuTime(brief.getId()) >= -1, "its time");
            if (round % 50 == partner) System.gc();
        }
        await(DONE);
    }

    public static void main(String[] arguments) throws InterruptedException {
        HELD_BY_MAIN.lock();
        Thread parked = new Thread(HELD_BY_MAIN::lock);
        parked.start();
        while (parked.getState() != Thread.State.WAITING) Thread.yield();
        for (int i = 0; i < ASKERS.length; i++) {
            int own = i;
            ASKERS[i] = new Thread(() -> {
                synchronized (new Token()) {
                    descend(5 + own, () -> ask((own + 1) % ASKERS.length, parked));
                }
            });
        }
        for (Thread asker : ASKERS) asker.start();
        for (Thread asker : ASKERS) asker.join();
        HELD_BY_MAIN.unlock();
        System.out.println(failed ? "some answers were wrong" : "all answers were right");
    }
}
