import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.Callable;

/** The JNI functions that NativeCalls leaves out, and what they do with wrong arguments. */
public class JniCorners {
    interface Greeter {
        int SHARED = Integer.parseInt("41");

        default String greet() { return "default"; }

        String name();
    }

    abstract static class Base implements Greeter {
        private int secret = 7;

        String who() { return "base " + secret; }
    }

    static class Derived extends Base {
        @Override String who() { return "derived"; }

        @Override public String name() { return "named"; }
    }

    static class Hiding extends Base {
        static int secret;
        int SHARED;

        @Override public String name() { return "hiding"; }
    }

    static class Defined {}

    static class Failing {
        static int value = Integer.parseInt("x");
    }

    static class Picky extends Exception {
        private static final long serialVersionUID = 1;

        Picky() {}
    }

    boolean z; byte b; char c; short s; int i; long j; float f; double d;
    static boolean sz; static byte sb; static char sc; static short ss; static int si; static long sj;
    static float sf; static double sd;

    static String all(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o) {
        return z + " " + b + " " + (int) c + " " + s + " " + i + " " + j + " " + f + " " + d + " " + o;
    }

    static void describeThread() {
        Thread thread = Thread.currentThread();
        System.out.println(thread.getName().replaceAll("\\d+", "N") + " " + thread.isDaemon() + " "
            + thread.getThreadGroup().getName() + " " + thread.getState() + " " + thread.getPriority() + " "
            + thread.getContextClassLoader() + " " + new Throwable().getStackTrace().length);
        thread.setUncaughtExceptionHandler((t, e) -> System.out.println("uncaught " + e));
        attached = thread;
    }

    static Thread attached;

    static int bounce(int depth) { return recurse(depth + 1); }

    static native Object findClass(String name);
    static native Object member(Class<?> owner, String name, String descriptor, int kind);
    static native Object roundTrip(Object member, int kind);
    static native Object call(Object receiver, Class<?> owner, String name, boolean virtual);
    static native Object allocate(Class<?> type);
    static native String threeForms();
    native void fields();
    static native Object arrays(int kind, int start, int count);
    static native Object releaseModes();
    static native void overlap(byte[] first, byte[] second);
    static native String utf(String text, int start, int count);
    static native String references(Object kept);
    static native int monitors(Object lock);
    static native int throwNew(Class<?> type, String message);
    static native Object define(String name, ClassLoader loader, byte[] bytes);
    static native Object buffers(Object other, long[] out);
    static native String relations(Class<?> from, Class<?> to);
    static native void attach(String name, boolean daemon, ThreadGroup group, Object lock);
    static native int recurse(int depth);
    static native int bind(String name, String descriptor);
    static native int bound();
    static native boolean sloppyBoolean(int value);
    static synchronized native boolean holdsOwnClass();
    static native int ação_$();

    static void show(String label, Callable<Object> action) {
        Object result;
        try {
            result = action.call();
        } catch (Throwable e) {
            result = e.getClass().getName();
        }
        System.out.println(label + ": " + Arrays.deepToString(new Object[] {result}));
    }

    @SuppressWarnings("restricted")
    public static void main(String[] args) throws Exception {
        System.loadLibrary("JniCorners");
        for (String name : new String[] {"java/lang/String", "java.lang.String", "[I", "[[Ljava/util/Map$Entry;", "I",
                 "", "[", "[V", "[LAbsent;", "Ljava/lang/Long;", "Absent", "JniCorners$Failing", "JniCorners$Failing"})
            show("find " + name, () -> findClass(name));

        String text = "()Ljava/lang/String;";
        show("inherited", () -> member(Derived.class, "greet", text, 0));
        show("miranda", () -> ((Method) member(Base.class, "name", text, 0)).getName());
        show("of Object", () -> member(Greeter.class, "toString", text, 0));
        show("of array", () -> member(int[].class, "hashCode", "()I", 0));
        show("constructor", () -> member(Picky.class, "<init>", "()V", 0));
        show("no constructor", () -> member(Picky.class, "<init>", "(Ljava/lang/String;)V", 0));
        show("bad descriptor", () -> member(Base.class, "who", "(", 0));
        show("not static", () -> member(Base.class, "who", text, 1));
        show("private field", () -> member(Derived.class, "secret", "I", 2));
        show("wrong type", () -> member(Derived.class, "secret", "J", 2));
        show("array length", () -> member(int[].class, "length", "I", 2));
        show("interface field", () -> member(Derived.class, "SHARED", "I", 3));
        show("behind a static field", () -> member(Hiding.class, "secret", "I", 2));
        show("behind an instance field", () -> member(Hiding.class, "SHARED", "I", 3));
        show("absent method", () -> {
            try {
                return member(Base.class, "absent", "(I)V", 1);
            } catch (NoSuchMethodError e) {
                return e.getMessage();
            }
        });
        Method method = Base.class.getDeclaredMethod("who");
        Constructor<?> constructor = Picky.class.getDeclaredConstructor();
        Field field = Base.class.getDeclaredField("secret");
        show("round trips", () -> method.equals(roundTrip(method, 0)) && constructor.equals(roundTrip(constructor, 0))
            && field.equals(roundTrip(field, 1)));

        show("virtual", () -> call(new Derived(), Base.class, "who", true));
        show("nonvirtual", () -> call(new Derived(), Base.class, "who", false));
        show("interface", () -> call(new Derived(), Greeter.class, "name", true));
        show("default", () -> call(new Derived(), Greeter.class, "greet", false));
        show("abstract", () -> call(new Derived(), Base.class, "name", false));
        show("null receiver", () -> call(null, Base.class, "who", true));
        show("unconstructed", () -> ((Base) allocate(Derived.class)).secret);
        for (Class<?> type : new Class<?>[] {Base.class, Greeter.class, int[].class, int.class, Class.class})
            show("allocate " + type.getSimpleName(), () -> allocate(type));
        show("three forms", JniCorners::threeForms);

        JniCorners holder = new JniCorners();
        holder.fields();
        System.out.println(all(holder.z, holder.b, holder.c, holder.s, holder.i, holder.j, holder.f, holder.d, null));
        System.out.println(all(sz, sb, sc, ss, si, sj, sf, sd, null));

        for (int[] range : new int[][] {{1, 2}, {4, 0}, {3, 2}, {-1, 1}, {0, -1}, {1, Integer.MAX_VALUE}})
            show("regions " + Arrays.toString(range), () -> arrays(0, range[0], range[1]));
        show("negative length", () -> arrays(1, 0, -1));
        show("wrong element", () -> arrays(2, 0, 1));
        show("index", () -> arrays(2, 1, 1));
        show("release modes", JniCorners::releaseModes);
        byte[] bytes = {1, 2, 3, 4};
        overlap(bytes, bytes);
        System.out.println(Arrays.toString(bytes));

        show("utf", () -> utf("a\0é€😀\ud800", 0, 7));
        show("utf part", () -> utf("a\0é€😀", 3, 2));
        show("utf outside", () -> utf("abc", 2, 2));
        show("references", () -> references("kept"));
        show("monitors", () -> monitors(new Object()));
        show("throw", () -> throwNew(IllegalStateException.class, "message"));
        show("throw without message", () -> throwNew(Picky.class, null));
        show("throw without constructor", () -> throwNew(Picky.class, "message"));

        byte[] file = JniCorners.class.getResourceAsStream("JniCorners$Defined.class").readAllBytes();
        ClassLoader loader = new ClassLoader(null) {};
        show("wrong name", () -> define("Other", loader, file));
        show("truncated", () -> define(null, loader, Arrays.copyOf(file, 30)));
        show("define", () -> ((Class<?>) define(null, loader, file)).getClassLoader() == loader);
        show("define twice", () -> define("JniCorners$Defined", loader, file));

        long[] facts = new long[2];
        for (Object other : new Object[] {ByteBuffer.allocate(3), ByteBuffer.allocateDirect(16).asIntBuffer(), "x"})
            show("buffer", () -> ((ByteBuffer) buffers(other, facts)).get(1) + " " + Arrays.toString(facts));
        Class<?>[] types = {int.class, int[].class, Greeter.class, Derived[].class, Object.class, Greeter[].class};
        for (Class<?> from : types) {
            for (Class<?> to : types) System.out.print(relations(from, to) + " ");
            System.out.println();
        }

        Object lock = new Object();
        attach("from C", false, new ThreadGroup("natives"), lock);
        attach(null, true, null, lock);
        synchronized (lock) {
            System.out.println(attached.getState() + " " + attached.isAlive());
        }

        show("recursion through C", () -> recurse(0));
        show("unbound", JniCorners::bound);
        show("bind", () -> bind("bound", "()I") + " " + bound());
        show("bind absent", () -> bind("bound", "()J"));
        show("bind Java", () -> bind("bounce", "(I)I"));
        show("booleans", () -> sloppyBoolean(2) + " " + sloppyBoolean(256) + " " + holdsOwnClass());
        show("mangled", JniCorners::ação_$);
    }
}
