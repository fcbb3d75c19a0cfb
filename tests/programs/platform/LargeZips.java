import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/** One large array goes through the zip library in thousands of steps, while another thread has it moved about. */
public class LargeZips {
    static volatile boolean done;
    static Object garbage;

    public static void main(String[] args) throws Exception {
        byte[] data = new byte[8 << 20];
        for (int i = 0, x = 1; i < 1 << 16; i++, x = x * 1103515245 + 12345) data[i] = (byte) (x >> 16);
        for (int n = 1 << 16; n < data.length; n *= 2) System.arraycopy(data, 0, data, n, n);
        Thread collector = new Thread(() -> {
            for (int i = 0; i < 20 && !done; i++) {
                garbage = new byte[1 << 16];
                System.gc();
            }
        });
        collector.start();

        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (DeflaterOutputStream out = new DeflaterOutputStream(packed, new Deflater(Deflater.BEST_SPEED))) {
            out.write(data);
        }
        byte[] unpacked = new byte[data.length];
        try (InflaterInputStream in = new InflaterInputStream(new ByteArrayInputStream(packed.toByteArray()))) {
            System.out.println(in.readNBytes(unpacked, 0, unpacked.length) + " " + Arrays.equals(data, unpacked));
        }
        CRC32 crc = new CRC32();
        Adler32 adler = new Adler32();
        for (int at = 0; at < unpacked.length; at += 512) {
            crc.update(unpacked, at, 512);
            adler.update(unpacked, at, 512);
        }
        done = true;
        collector.join();
        System.out.println(crc.getValue() + " " + adler.getValue());
    }
}
