// The platform MBeanServer has the VM's beans, and each attribute of the memory and thread beans can be read.
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryUsage;
import java.util.List;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.RuntimeMBeanException;
import javax.management.openmbean.CompositeData;

public class PlatformServer {
    public static void main(String[] args) throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        System.gc();
        for (String type : List.of("Memory", "MemoryPool", "MemoryManager", "GarbageCollector", "Threading", "ClassLoading")) {
            int read = 0;
            for (ObjectName name : server.queryNames(new ObjectName("java.lang:type=" + type + ",*"), null)) {
                for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                    try {
                        server.getAttribute(name, attribute.getName());
                        read++;
                    } catch (RuntimeMBeanException e) {
                        if (!(e.getCause() instanceof UnsupportedOperationException)) throw e;
                    }
                }
            }
            System.out.println(type + ": " + (read >= 4));
        }
        Object heap = server.getAttribute(new ObjectName(ManagementFactory.MEMORY_MXBEAN_NAME), "HeapMemoryUsage");
        System.out.println("the heap is in use: " + (MemoryUsage.from((CompositeData) heap).getUsed() > 0));
        System.out.println("diagnostics: " + server.isRegistered(new ObjectName("com.sun.management:type=HotSpotDiagnostic")));
    }
}
