// The thread bean shows platform threads only.
// release: 21
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.concurrent.Semaphore;

public class VirtualThreadBeans {
    public static void main(String[] args) throws InterruptedException {
        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        Semaphore done = new Semaphore(0);
        Thread virtual = Thread.ofVirtual().name("virtual").start(done::acquireUninterruptibly);
        while (virtual.getState() != Thread.State.WAITING) Thread.sleep(1);
        System.out.println(bean.getThreadInfo(virtual.threadId()) + " " + bean.getThreadCpuTime(virtual.threadId()));
        System.out.println("dumped: " + Arrays.stream(bean.dumpAllThreads(false, false)).anyMatch(info -> info.getThreadName().equals("virtual")));
        System.out.println("the count agrees with the IDs: " + (bean.getThreadCount() == bean.getAllThreadIds().length));
        done.release();
        virtual.join();
    }
}
