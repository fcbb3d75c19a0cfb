import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import javax.management.ObjectName;

/** Dumps a heap of a few shapes to args[0]. With a second argument, it prints the JVM's own histogram too. */
public class Hoard {
    static final class Coin {
        long value;
    }

    static Hoard[] items = new Hoard[2001];
    static Object[] blocks = new Object[8];

    long id;
    Hoard left, right, up;
    Coin coin = new Coin();

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < items.length; i++) items[i] = new Hoard();
        for (int i = 0; i < blocks.length; i++) blocks[i] = new float[100_001];
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(args[0], true);
        if (args.length == 1) return;
        System.out.println(ManagementFactory.getPlatformMBeanServer().invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"), "gcClassHistogram",
                new Object[] {new String[0]}, new String[] {String[].class.getName()}));
    }
}
