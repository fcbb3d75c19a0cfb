// A thread dump shows virtual threads with their frames, whether they are parked or running, also under -esa.
// release: 21
// flags: -esa
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;

public class DumpedThreads {
    static final CountDownLatch started = new CountDownLatch(2), end = new CountDownLatch(1);

    static void parkHere() {
        started.countDown();
        try {
            end.await();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    static void spinHere() {
        started.countDown();
        while (end.getCount() > 0) Thread.onSpinWait();
    }

    public static void main(String[] args) throws Exception {
        Thread parked = Thread.ofVirtual().name("parked one").start(DumpedThreads::parkHere);
        while (parked.getState() != Thread.State.WAITING) Thread.sleep(1);
        Thread running = Thread.ofVirtual().name("running one").start(DumpedThreads::spinHere);
        started.await();
        for (HotSpotDiagnosticMXBean.ThreadDumpFormat format : HotSpotDiagnosticMXBean.ThreadDumpFormat.values()) {
            Path file = Path.of(format + ".dump").toAbsolutePath();
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpThreads(file.toString(), format);
            String text = Files.readString(file);
            for (String part : new String[] {"parked one", "running one", ".parkHere(", ".spinHere("}) {
                System.out.println(format + " has " + part + " " + (text.split(java.util.regex.Pattern.quote(part)).length - 1));
            }
        }
        end.countDown();
        parked.join();
        running.join();
    }
}
