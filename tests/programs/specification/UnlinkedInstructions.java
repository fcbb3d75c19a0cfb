import java.io.IOException;
import java.io.InputStream;
import java.util.function.Function;

// Some instructions run many times before they can be linked. They must still do what linking does when its time comes.
public class UnlinkedInstructions extends ClassLoader {
    public static class Missing {}

    public static class Tester implements Function<Object, String> {
        @Override public String apply(Object value) {
            if (value instanceof Integer) return "a string: " + ((Object) value.toString() instanceof String);
            return (value instanceof Missing) + " " + (Missing) value;
        }
    }

    static String text(Object value) { return value instanceof CharSequence ? "text" : (String) value; }

    UnlinkedInstructions() { super(null); }

    @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (name.endsWith("$Missing")) {
            System.out.println("asked for Missing");
            throw new ClassNotFoundException(name);
        }
        try (InputStream in = getSystemResourceAsStream(name + ".class")) {
            byte[] bytes = in.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    // Its code is shared by the thread that initializes Table and one that must wait for that.
    static long addRow(int row) {
        Table.sum += Table.square(row) + new Table().one;
        return Table.sum;
    }

    static final Thread waiter = new Thread(() -> System.out.println("the other thread sees " + addRow(0)));

    static void startWaiter() {
        waiter.start();
        try {
            waiter.join(100);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    static class Table {
        static long sum;
        int one = 1;

        static long square(int n) { return (long) n * n; }

        static {
            for (int row = 0; row < 1000; row++) addRow(row);
            startWaiter();
            for (int row = 0; row < 1000; row++) addRow(row);
        }
    }

    static int touchBroken() { return ++Broken.count; }

    static class Broken {
        static int count;

        static {
            while (touchBroken() < 1000) continue;
            if (count > 0) throw new IllegalStateException();
        }
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Exception {
        var tester = (Function<Object, String>) new UnlinkedInstructions().loadClass("UnlinkedInstructions$Tester")
            .getConstructor().newInstance();
        for (Object value : new Object[] {null, null, 1, "text", null}) {
            try {
                System.out.println(tester.apply(value));
            } catch (NoClassDefFoundError e) {
                System.out.println("NoClassDefFoundError");
            }
        }
        for (Object value : new Object[] {null, null, "text", 1, null}) {
            try {
                System.out.println(text(value));
            } catch (ClassCastException e) {
                System.out.println("ClassCastException");
            }
        }
        new Table();
        waiter.join();
        for (int i = 0; i < 2; i++) {
            try {
                System.out.println(touchBroken());
            } catch (LinkageError e) {
                System.out.println(e.getClass().getSimpleName());
            }
        }
    }
}
