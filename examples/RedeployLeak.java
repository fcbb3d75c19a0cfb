import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * A server deploys an application again and again, each time in a new class loader. The application registers a driver
 * with the server and never takes it back. That one object keeps its class, the class its loader, and the loader every
 * class of the old application with its static fields.
 *
 * <p>Compile it, and run it with {@code -XX:MaxMetaspaceSize=32m -XX:+ExplainOutOfMemory}; or with {@code -Xmx32m} to
 * see the heap run out first. The cure is to remove the driver when the application is undeployed.
 */
public class RedeployLeak {
    public static final List<Object> DRIVERS = new ArrayList<>();

    public static final class Application implements Runnable {
        static final long[] CACHE = new long[1000];

        public Application() {}

        @Override
        public void run() {
            DRIVERS.add(this);
        }
    }

    static final class ApplicationLoader extends ClassLoader {
        Class<?> deploy(byte[] classFile) {
            return defineClass(null, classFile, 0, classFile.length);
        }
    }

    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        byte[] classFile;
        try (InputStream in = RedeployLeak.class.getResourceAsStream("RedeployLeak$Application.class")) {
            classFile = in.readAllBytes();
        }
        while (true) {
            Class<?> application = new ApplicationLoader().deploy(classFile);
            ((Runnable) application.getConstructor().newInstance()).run();
        }
    }
}
