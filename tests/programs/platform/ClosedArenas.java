// release: 25
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** A shared arena is closed under its readers. It is large, so the C library unmaps it, and a late access would crash. */
public class ClosedArenas {
    static final int ROUNDS = 30, READERS = 3, SIZE = 40 << 20;

    public static void main(String[] arguments) throws InterruptedException {
        AtomicInteger refused = new AtomicInteger();
        for (int round = 0; round < ROUNDS; round++) {
            Arena arena = Arena.ofShared();
            MemorySegment segment = arena.allocate(SIZE);
            CountDownLatch reading = new CountDownLatch(READERS);
            Thread[] readers = new Thread[READERS];
            for (int i = 0; i < READERS; i++) {
                readers[i] = Thread.ofPlatform().start(() -> {
                    reading.countDown();
                    try {
                        for (long at = 0; segment.get(ValueLayout.JAVA_BYTE, at) == 0; ) at = (at + 4099) % SIZE;
                    } catch (IllegalStateException closed) {
                        refused.incrementAndGet();
                    }
                });
            }
            reading.await();
            arena.close();
            for (Thread reader : readers) reader.join();
        }
        System.out.println(refused + " readers were refused");
    }
}
