import java.net.InetAddress;
import java.net.ServerSocket;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

/** Prints a free port of the loopback. Given that port, it asks the management agent there whose agent it is. */
public class AgentClient {
    public static void main(String[] args) throws Exception {
        if (args.length == 0) {
            try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
                System.out.println(socket.getLocalPort());
            }
            return;
        }
        JMXServiceURL url = new JMXServiceURL("service:jmx:rmi:///jndi/rmi://127.0.0.1:" + args[0] + "/jmxrmi");
        try (JMXConnector connector = JMXConnectorFactory.connect(url)) {
            ObjectName runtime = new ObjectName("java.lang:type=Runtime");
            Object pid = connector.getMBeanServerConnection().getAttribute(runtime, "Pid");
            System.out.println(pid.equals(ProcessHandle.current().pid()) ? "its own" : "another's");
        }
    }
}
