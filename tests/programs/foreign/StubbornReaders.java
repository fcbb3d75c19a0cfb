// A shared arena closes even while many threads go on trying to read it.
// release: 25
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

public class StubbornReaders {
    static volatile boolean isClosed;
    static volatile int seen;

    public static void main(String[] args) throws Exception {
        Arena arena = Arena.ofShared();
        MemorySegment segment = arena.allocateFrom(JAVA_INT, 7);
        CountDownLatch running = new CountDownLatch(24);
        List<Thread> readers = new ArrayList<>();
        for (long i = running.getCount(); i > 0; i--) readers.add(Thread.ofPlatform().start(() -> {
            for (seen = segment.get(JAVA_INT, 0), running.countDown(); !isClosed;) {
                try {
                    seen = segment.get(JAVA_INT, 0);
                } catch (IllegalStateException e) {
                    // It tries again.
                }
            }
        }));
        running.await();
        arena.close();
        isClosed = true;
        for (Thread reader : readers) reader.join();
        System.out.println("closed, and last saw " + seen);
    }
}
