import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Each request notes what it did in a ThreadLocal. The notes would die with the thread, but a pool's thread serves one
 * request after another and never ends.
 *
 * <p>Run it with {@code -Xmx128m -XX:+ExplainOutOfMemory}. The cure is {@code AUDIT.remove()} at the end of a request.
 */
public class ThreadLocalLeak {
    record Note(char[] text) {}

    private static final ThreadLocal<List<Note>> AUDIT = ThreadLocal.withInitial(ArrayList::new);

    static void handleRequest() {
        AUDIT.get().add(new Note(new char[20_000]));
    }

    public static void main(String[] args) throws InterruptedException, ExecutionException {
        // As a daemon, the worker lets the VM end when main does, even with no memory left to shut the pool down.
        // With none left to report its error, the worker dies instead, and main must not wait for it.
        Thread main = Thread.currentThread();
        ExecutorService pool = Executors.newFixedThreadPool(1, work -> {
            Thread worker = new Thread(work, "worker");
            worker.setDaemon(true);
            worker.setUncaughtExceptionHandler((thread, error) -> main.interrupt());
            return worker;
        });
        while (true) pool.submit(ThreadLocalLeak::handleRequest).get();
    }
}
