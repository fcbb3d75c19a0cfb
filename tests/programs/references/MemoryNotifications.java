// Listeners hear of each collection and of exceeded thresholds, on a daemon thread.
// flags: -Xms64m -Xmx64m -Xmn16m
// only: Serial
import com.sun.management.GarbageCollectionNotificationInfo;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryNotificationInfo;
import java.lang.management.MemoryPoolMXBean;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.NotificationListener;
import javax.management.openmbean.CompositeData;

public class MemoryNotifications {
    static final int MB = 1 << 20;
    static final BlockingQueue<Notification> heard = new LinkedBlockingQueue<>();
    static volatile Thread messenger;
    static byte[] held;

    static void hear(Notification notification, Object handback) {
        messenger = Thread.currentThread();
        heard.add(notification);
    }

    static GarbageCollectionNotificationInfo nextCollection() throws InterruptedException {
        return GarbageCollectionNotificationInfo.from((CompositeData) heard.poll(30, TimeUnit.SECONDS).getUserData());
    }

    static void printNextExcess() throws InterruptedException {
        Notification notification = heard.poll(30, TimeUnit.SECONDS);
        MemoryNotificationInfo info = MemoryNotificationInfo.from((CompositeData) notification.getUserData());
        System.out.println(notification.getType() + " " + info.getPoolName() + " #" + info.getCount() + " " + (info.getUsage().getUsed() >= 20 * MB));
    }

    public static void main(String[] args) throws Exception {
        NotificationListener listener = MemoryNotifications::hear;
        System.gc();
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            ((NotificationEmitter) collector).addNotificationListener(listener, null, null);
        }
        for (int i = 0; i < 3; i++) System.gc();
        for (int i = 0; i < 3; i++) {
            GarbageCollectionNotificationInfo info = nextCollection();
            System.out.println(info.getGcName() + " #" + info.getGcInfo().getId() + ", " + info.getGcAction() + ", " + info.getGcCause());
        }
        for (int i = 0; i < 240; i++) held = new byte[MB / 16];
        GarbageCollectionNotificationInfo young = nextCollection();
        System.out.println(young.getGcName() + ", " + young.getGcAction() + ", " + young.getGcCause());
        System.out.println("eden was full: " + (young.getGcInfo().getMemoryUsageBeforeGc().get("Eden Space").getUsed() > 12 * MB));
        System.out.println(messenger.getName() + " is a daemon: " + messenger.isDaemon());
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            ((NotificationEmitter) collector).removeNotificationListener(listener);
        }

        ((NotificationEmitter) ManagementFactory.getMemoryMXBean()).addNotificationListener(listener, null, null);
        MemoryPoolMXBean old = ManagementFactory.getMemoryPoolMXBeans().stream().filter(p -> p.getName().equals("Tenured Gen")).findAny().get();
        old.setUsageThreshold(20 * MB);
        System.out.println("exceeded: " + old.isUsageThresholdExceeded());
        held = new byte[20 * MB];
        System.gc();
        printNextExcess();
        System.out.println("exceeded: " + old.isUsageThresholdExceeded());
        old.setCollectionUsageThreshold(20 * MB);
        for (int i = 0; i < 2; i++) {
            System.gc();
            printNextExcess();
        }
        System.out.println("crossed " + old.getUsageThresholdCount() + " time");
    }
}
