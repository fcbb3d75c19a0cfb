import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Semaphore;

/** Asks for more than programs do. The arguments say of what, and how much. */
public class Outsized extends ClassLoader {
    static final int PUBLIC = 0x21, INTERFACE = 0x601;
    static final String OBJECT = "java/lang/Object";

    /** A class file's fields, each of which is a Short, an Integer, a byte[], or a String for the constant pool. */
    static byte[] bytes(Object... parts) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        for (Object part : parts) {
            if (part instanceof Short number) out.writeShort(number);
            if (part instanceof Integer number) out.writeInt(number);
            if (part instanceof byte[] array) out.write(array);
            if (part instanceof String text) {
                out.write(1);
                out.writeUTF(text);
            }
        }
        return bytes.toByteArray();
    }

    static short u2(int value) { return (short) value; }

    /** The constants 1 to 3 are "Code", "run" and "()V". `rest` is what follows the fields. */
    static byte[] classFile(int flags, byte[] rest, String... selfAndSupertypes) throws IOException {
        int count = selfAndSupertypes.length;
        byte[] file = bytes(0xCAFEBABE, 52, u2(4 + 2 * count), "Code", "run", "()V");
        for (int i = 0; i < count; i++) file = bytes(file, selfAndSupertypes[i], new byte[] {7}, u2(4 + 2 * i));
        file = bytes(file, u2(flags), u2(5), u2(7), u2(count - 2));
        for (int i = 2; i < count; i++) file = bytes(file, u2(5 + 2 * i));
        return bytes(file, u2(0), rest);
    }

    Class<?> define(String name, byte[] file) { return defineClass(name, file, 0, file.length); }

    Class<?> defineEmpty(int flags, String... names) throws IOException {
        return define(names[0], classFile(flags, bytes(u2(0), u2(0)), names));
    }

    /** Its size is that of an attribute that means nothing. */
    void defineLarge(int megabytes) throws IOException {
        byte[] start = classFile(PUBLIC, bytes(u2(0), u2(1), u2(2), megabytes << 20), "Big", OBJECT);
        define("Big", Arrays.copyOf(start, start.length + (megabytes << 20)));
        System.out.println("defined");
    }

    /** Each type is defined after its supertype, so no stack overflows while they are loaded. */
    void defineChain(boolean ofInterfaces, int depth) throws Exception {
        defineEmpty(ofInterfaces ? INTERFACE : PUBLIC, "T1", OBJECT);
        for (int i = 2; i <= depth; i++) {
            if (ofInterfaces) defineEmpty(i == depth ? PUBLIC : INTERFACE, "T" + i, OBJECT, "T" + (i - 1));
            else defineEmpty(PUBLIC, "T" + i, "T" + (i - 1));
        }
        Class.forName("T" + depth, true, this);
        System.out.println("initialized");
    }

    /** 2^depth paths lead from the class to the first interfaces. */
    void defineDiamonds(int depth) throws Exception {
        for (String side : List.of("A", "B")) defineEmpty(INTERFACE, side + 0, OBJECT);
        for (int i = 1; i <= depth; i++) {
            for (String side : List.of("A", "B")) defineEmpty(INTERFACE, side + i, OBJECT, "A" + (i - 1), "B" + (i - 1));
        }
        Class<?> heir = defineEmpty(PUBLIC, "Heir", OBJECT, "A" + depth);
        Class.forName("Heir", true, this);
        try {
            MethodHandles.publicLookup().findStaticGetter(heir, "absent", int.class);
        } catch (NoSuchFieldException e) {
            System.out.println("no such field");
        }
    }

    /** The superclass of the next, with a method of the same name. */
    public static class Task {
        public void run() {}
    }

    /** A Task whose method negates a number 20,000 times. It takes far more room translated than in the file. */
    static Task newTask() throws Exception {
        byte[] negations = new byte[20_000];
        Arrays.fill(negations, (byte) 0x74);
        byte[] code = bytes(new byte[] {0x03}, negations, new byte[] {0x57, (byte) 0xB1});
        byte[] method = bytes(u2(1), u2(2), u2(3), u2(1), u2(1), code.length + 12, u2(1), u2(1), code.length, code, 0);
        Class<?> type = new Outsized().define("Negator", classFile(PUBLIC, bytes(u2(1), method, u2(0)), "Negator", "Outsized$Task"));
        Class<?> unsafe = Class.forName("sun.misc.Unsafe");
        var field = unsafe.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        return (Task) unsafe.getMethod("allocateInstance", Class.class).invoke(field.get(null), type);
    }

    /** All the classes are defined before any of their methods is translated. */
    static void runTasks(boolean reflectively, boolean keep) throws Throwable {
        Task[] tasks = new Task[40];
        for (int i = 0; i < tasks.length; i++) tasks[i] = newTask();
        for (int i = 0; i < tasks.length; i++) {
            try {
                if (reflectively) tasks[i].getClass().getMethod("run").invoke(tasks[i]);
                else tasks[i].run();
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
            if (!keep) tasks[i] = null;
        }
        System.out.println("called");
    }

    static void exhaustThreads() throws InterruptedException {
        Semaphore permits = new Semaphore(0);
        List<Thread> threads = new ArrayList<>();
        try {
            while (true) {
                Thread thread = new Thread(permits::acquireUninterruptibly);
                thread.start();
                threads.add(thread);
            }
        } catch (OutOfMemoryError e) {
            permits.release(threads.size());
            for (Thread thread : threads) thread.join();
            new Thread(() -> System.out.println(e.getMessage().split(":")[0] + ", and then able")).start();
        }
    }

    public static void main(String[] args) throws Throwable {
        switch (args[0]) {
            case "bytes" -> new Outsized().defineLarge(Integer.parseInt(args[1]));
            case "classes", "interfaces" -> new Outsized().defineChain(args[0].equals("interfaces"), Integer.parseInt(args[1]));
            case "diamonds" -> new Outsized().defineDiamonds(Integer.parseInt(args[1]));
            case "bytecode", "reflection" -> runTasks(args[0].equals("reflection"), args[1].equals("kept"));
            case "threads" -> exhaustThreads();
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
