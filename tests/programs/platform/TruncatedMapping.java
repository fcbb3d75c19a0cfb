// Each way to use a mapped page that the file has lost throws InternalError, and the mapping works once it is back.
import java.io.File;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

public class TruncatedMapping {
    static void attempt(String label, Runnable access) throws InterruptedException {
        try {
            access.run();
            // HotSpot throws at the thread's next return from the VM.
            for (int i = 0; i < 3; i++) Thread.sleep(1);
            System.out.println(label + ": no error");
        } catch (InternalError e) {
            System.out.println(label + ": InternalError");
        }
    }

    public static void main(String[] args) throws Exception {
        File path = File.createTempFile("mapped", null);
        path.deleteOnExit();
        try (RandomAccessFile file = new RandomAccessFile(path, "rw")) {
            ByteBuffer buffer = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 1 << 16);
            for (int length : new int[] {0, buffer.capacity()}) {
                file.setLength(length);
                attempt("load", () -> buffer.get(9000));
                attempt("store", () -> buffer.putLong(9000, 1));
                attempt("copy out", () -> buffer.get(0, new byte[9000]));
                attempt("copy in", () -> buffer.put(0, new byte[9000]));
                attempt("swapping copy", () -> buffer.asIntBuffer().get(new int[900]));
                attempt("comparison", () -> buffer.mismatch(ByteBuffer.allocate(999)));
            }
            buffer.asIntBuffer().put(new int[] {1, 2, 3, 4, 5, 6, 7, 8});
            file.seek(28);
            System.out.println("read back: " + file.readInt());
        }
    }
}
