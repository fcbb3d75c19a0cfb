import java.io.ByteArrayOutputStream;
import java.io.RandomAccessFile;
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.DeflaterOutputStream;

/** Briefly uses each part of the VM that takes memory or threads from the system, and prints what it got. */
public class Errands {
    record Parcel(int number, int[] contents) {}

    static class Visitor {}

    static volatile Throwable failure;

    static int fillHeap() {
        List<Parcel> kept = new ArrayList<>();
        for (int i = 0; i < 6000; i++) {
            Parcel parcel = new Parcel(i, new int[500]);
            if (i % 10 == 0) kept.add(parcel);
        }
        return kept.stream().mapToInt(Parcel::number).sum();
    }

    static synchronized void add(int[] sum, int amount) { sum[0] += amount; }

    static int useThreads() throws Throwable {
        int[] sum = {0};
        Thread[] threads = new Thread[3];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> add(sum, fillHeap()));
            threads[i].setUncaughtExceptionHandler((thread, e) -> failure = e);
            threads[i].start();
        }
        for (Thread thread : threads) thread.join();
        if (failure != null) throw failure;
        return sum[0];
    }

    static int useNativeMemory() throws Exception {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (DeflaterOutputStream out = new DeflaterOutputStream(packed);
                RandomAccessFile file = new RandomAccessFile("mapped", "rw")) {
            out.write(new byte[1000]);
            ByteBuffer mapped = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 4096).putInt(0, 7);
            return ByteBuffer.allocateDirect(4096).put(mapped).getInt(0);
        }
    }

    static String describeNull(int[] none) {
        try {
            return "length " + none.length;
        } catch (NullPointerException e) {
            return e.getMessage().substring(0, 28);
        }
    }

    public static void main(String[] args) throws Throwable {
        byte[] bytes = Errands.class.getClassLoader().getResourceAsStream("Errands$Visitor.class").readAllBytes();
        WeakReference<?> visitor = new WeakReference<>(MethodHandles.lookup().defineHiddenClass(bytes, true));
        String result = useThreads() + " " + useNativeMemory() + " " + describeNull(null);
        System.gc();
        System.out.println(result + " " + visitor.refersTo(null));
    }
}
