// flags: -XX:SoftRefLRUPolicyMSPerMB=0
// Each of the things that keep a class loaded does so alone, and the class is unloaded when that lets go.
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

public class ClassLifetimes {
    public static Object held;
    public static Runnable callback;
    public static final Semaphore FINALIZED = new Semaphore(0);
    static WeakReference<Class<?>> watched;

    public static class Plugin implements Supplier<String> {
        static int calls;

        @Override
        public String get() { return "call " + ++calls; }

        public static Supplier<String> lambda() {
            Plugin plugin = new Plugin();
            return () -> plugin.get() + " from a lambda";
        }

        public static Throwable trace() { return new Throwable(); }

        public static Throwable traceThrough(Method next) throws Exception { return (Throwable) next.invoke(null); }

        public static String viaHandle() throws Throwable {
            MethodType type = MethodType.methodType(String.class, int.class);
            return (String) MethodHandles.lookup().findStatic(String.class, "valueOf", type).invokeExact(42);
        }
    }

    public static class Runner {
        public static Runnable task() { return Runner::run; }

        public static void run() {
            held = null;
            callback.run();
        }
    }

    public static class Broken {
        static final int VALUE = Integer.parseInt("broken");
    }

    public static class Lonely {
        public static Object make() { return new Absent(); }
    }

    public static class Absent {}

    public static class Mortal {
        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {
            held = this;
            FINALIZED.release();
        }
    }

    public static class Hidden implements Supplier<String> {
        int calls;

        @Override
        public String get() { return "hidden call " + ++calls; }
    }

    static byte[] bytesOf(String name) {
        try (InputStream in = ClassLoader.getSystemResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Defines its own copy of each nested class, or has another loader do so. */
    static final class Isolated extends ClassLoader {
        Isolated delegate;

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("ClassLifetimes$")) return super.loadClass(name, resolve);
            if (name.endsWith("Absent")) throw new ClassNotFoundException(name);
            if (delegate != null) return delegate.loadClass(name);
            byte[] bytes = bytesOf(name);
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    static Class<?> watch(Class<?> c) {
        watched = new WeakReference<>(c);
        return c;
    }

    static Class<?> load(String name) throws Exception {
        return watch(Class.forName("ClassLifetimes$" + name, false, new Isolated()));
    }

    static Class<?> hidden(ClassOption... options) throws Exception {
        return watch(MethodHandles.lookup().defineHiddenClass(bytesOf("ClassLifetimes$Hidden"), true, options).lookupClass());
    }

    static Object create(Class<?> c) throws Exception { return c.getConstructor().newInstance(); }

    /** The JDK's caches hold some classes softly. The first collection moves their clock, and the second clears them. */
    static boolean isLoaded() {
        for (int i = 0; i < 2; i++) {
            LockSupport.parkNanos(2_000_000);
            System.gc();
        }
        return !watched.refersTo(null);
    }

    interface Step {
        Object run() throws Throwable;
    }

    static void hold(Step step) throws Throwable { held = step.run(); }

    static void check(String what, Step make, Step use) throws Throwable {
        hold(make);
        System.out.print(what + ": kept " + isLoaded() + ", " + use.run());
        held = null;
        System.out.println(", then unloaded " + !isLoaded());
    }

    static Object get() { return ((Supplier<?>) held).get(); }

    static Object callOften(Method method) throws Exception {
        for (int i = 0; i < 20; i++) method.invoke(null);
        return method;
    }

    static Object failTwice(Step step) {
        String errors = "";
        for (int i = 0; i < 2; i++) {
            try {
                step.run();
            } catch (Throwable e) {
                errors += (e instanceof LinkageError ? e : e.getCause()).getClass().getSimpleName() + " ";
            }
            System.gc();
        }
        return errors.strip();
    }

    public static void main(String[] args) throws Throwable {
        check("instance", () -> create(load("Plugin")), ClassLifetimes::get);
        check("loader", () -> load("Plugin").getClassLoader(), () -> watched.get().getName());
        check("empty array", () -> Array.newInstance(load("Plugin"), 0, 0), () -> held.getClass().getName());
        check("lambda", () -> load("Plugin").getMethod("lambda").invoke(null), ClassLifetimes::get);
        check("method", () -> callOften(load("Plugin").getMethod("viaHandle")), () -> ((Method) held).invoke(null));
        check("method handle", () -> MethodHandles.publicLookup().unreflect(load("Plugin").getMethod("viaHandle")),
                () -> ((MethodHandle) held).type());
        check("stack trace", () -> load("Plugin").getMethod("trace").invoke(null),
                () -> watched.get().getName());
        check("trace through two loaders", () -> {
            Method inner = load("Plugin").getMethod("trace");
            return load("Plugin").getMethod("traceThrough", Method.class).invoke(null, inner);
        }, () -> ((Throwable) held).getStackTrace()[0].getMethodName());
        check("loader that was handed the class", () -> {
            Isolated asker = new Isolated();
            asker.delegate = new Isolated();
            watch(Class.forName("ClassLifetimes$Plugin", false, asker));
            asker.delegate = null;
            return asker;
        }, () -> Class.forName("ClassLifetimes$Plugin", false, (ClassLoader) held) == watched.get());
        check("proxy", () -> {
            Object proxy = Proxy.newProxyInstance(new Isolated(), new Class<?>[] {Supplier.class}, (p, m, a) -> m.getName());
            watch(proxy.getClass());
            return proxy;
        }, () -> get() + " in a named module " + held.getClass().getModule().isNamed());
        check("failed initializer", () -> load("Broken").getClassLoader(),
                () -> failTwice(() -> Class.forName("ClassLifetimes$Broken", true, (ClassLoader) held)));
        check("failed resolution", () -> load("Lonely").getMethod("make"), () -> failTwice(() -> ((Method) held).invoke(null)));
        check("weak hidden class", () -> create(hidden()), ClassLifetimes::get);
        check("array of a weak hidden class", () -> Array.newInstance(hidden(), 1), () -> watched.get().isHidden());
        check("strong hidden class", () -> create(hidden(ClassOption.STRONG)), ClassLifetimes::get);

        callback = () -> System.out.print("running frame: kept " + isLoaded());
        hold(() -> load("Runner").getMethod("task").invoke(null));
        ((Runnable) held).run();
        System.out.println(", then unloaded " + !isLoaded());

        hold(() -> create(load("Mortal")));
        held = null;
        System.gc();
        FINALIZED.acquire();
        System.gc();
        System.out.println("resurrected: " + held.getClass().getName() + " " + held.getClass().getDeclaredMethods().length);
    }
}
