import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Prints the resident megabytes: at the peak, and after the data is dropped. Arguments: MODE [SIZE]. */
public class Footprint {
    static List<byte[]> data = new ArrayList<>();
    static Object sink;

    static long megabytes(String key) throws Exception {
        for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
            if (line.startsWith(key)) return Long.parseLong(line.replaceAll("\\D", "")) / 1024;
        }
        throw new IllegalStateException("no " + key);
    }

    public static void main(String[] args) throws Exception {
        int size = args.length > 1 ? Integer.parseInt(args[1]) : 600;
        if (args[0].equals("garbage")) {
            for (long i = 0; i < size * 100_000L; i++) sink = new byte[100];
        } else {
            for (int i = 0; i < size * 1024; i++) data.add(new byte[1000]);
            data = null;
        }
        if (args[0].equals("collect")) {
            System.gc();
            Thread.sleep(1000); // HotSpot gives memory back in the background.
        }
        if (args[0].equals("idle")) {
            for (int i = 0; i < 3 && megabytes("VmRSS") > size / 2; i++) Thread.sleep(7000);
        }
        System.out.println(megabytes("VmHWM") + " MB at the peak, " + megabytes("VmRSS") + " MB at the end");
    }
}
