// A loader constraint holds until the loader that it was shared with is unloaded, and is reported up to that moment.
import java.io.IOException;
import java.io.InputStream;

public class DyingConstraints {
    static final int ROUNDS = 8;
    static final String SHARED = "DyingConstraints$Shared", CALLEE = "DyingConstraints$Callee";
    static final String CALLER = "DyingConstraints$Caller";

    public static class Shared {}

    public static class Callee {
        public static void take(Shared shared) {}
    }

    public static class Caller implements Runnable {
        @Override
        public void run() { Callee.take(new Shared()); }
    }

    static byte[] bytesOf(String name) throws IOException {
        try (InputStream in = DyingConstraints.class.getResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        }
    }

    static final class Loader extends ClassLoader {
        Loader(String name, ClassLoader parent) { super(name, parent); }

        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    /** Binds `lasting` to the Shared of a new loader, and returns that loader. */
    static Loader constrain(Loader lasting) throws Exception {
        lasting.define(bytesOf(CALLEE));
        Loader dying = new Loader("dying", lasting);
        dying.define(bytesOf(SHARED));
        ((Runnable) dying.define(bytesOf(CALLER)).getConstructor().newInstance()).run();
        return dying;
    }

    static boolean isRefused(Loader lasting, byte[] shared) {
        try {
            lasting.define(shared);
            return false;
        } catch (LinkageError e) {
            if (!e.getMessage().contains("'dying'")) throw e;
            return true;
        }
    }

    static volatile Loader kept;

    public static void main(String[] args) throws Exception {
        byte[] shared = bytesOf(SHARED);
        int refused = 0, accepted = 0;
        for (int round = 0; round < ROUNDS; round++) {
            Loader lasting = new Loader("lasting", null);
            kept = constrain(lasting);
            if (isRefused(lasting, shared)) refused++;
            kept = null;
            Thread collector = new Thread(System::gc);
            collector.start();
            boolean isBound = true;
            while (isBound && collector.isAlive()) isBound = isRefused(lasting, shared);
            collector.join();
            if (isBound) System.gc();
            if (!isBound || !isRefused(lasting, shared)) accepted++;
        }
        System.out.println("refused while the other loader lived: " + refused);
        System.out.println("accepted once it was gone: " + accepted);
    }
}
