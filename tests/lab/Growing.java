import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;

/** Dumps its heap to args[0], adds 4,000 orders and as many notes, and dumps it to args[1]. Its stock stays as it is. */
public class Growing {
    static final class Order {
        byte[] lines = new byte[496];
    }

    static final class Shop {
        Map<Integer, Order> orders = new HashMap<>();
        List<long[]> notes = new LinkedList<>();
        List<int[]> stock = new ArrayList<>();
    }

    static final Shop SHOP = new Shop();

    static void add(int count) {
        for (int i = 0; i < count; i++) {
            SHOP.orders.put(SHOP.orders.size() + 1000, new Order());
            SHOP.notes.add(new long[10]);
        }
    }

    public static void main(String[] args) throws Exception {
        HotSpotDiagnosticMXBean bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        for (int i = 0; i < 400; i++) SHOP.stock.add(new int[4000]);
        add(1000);
        bean.dumpHeap(args[0], true);
        add(4000);
        bean.dumpHeap(args[1], true);
    }
}
