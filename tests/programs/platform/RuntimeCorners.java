import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Rare uses of reflection, method handles, threads and pipes, each with its result or the class of its exception. */
public class RuntimeCorners {
    interface Action {
        Object run() throws Throwable;
    }

    interface Named {
        default String name() { return secret(); }

        private String secret() { return "secret"; }
    }

    static class Plain implements Named {}

    static class Failing {
        static int value = Integer.parseInt("x");

        static void use() {}
    }

    static void show(String label, Action action) {
        Object result;
        try {
            result = action.run();
        } catch (Throwable e) {
            result = e.getClass().getSimpleName();
        }
        System.out.println(label + ": " + result);
    }

    record Holder(Object part) {}

    /** Whether a record reaches its component's toString through the methods that this JDK's own linker uses. */
    static boolean recordFramesAreTheJdks() {
        String frames = new Holder(new Object() {
            @Override
            public String toString() { return Arrays.toString(new Throwable().getStackTrace()); }
        }).toString();
        return frames.contains("Objects.toString") == (Runtime.version().feature() == 17);
    }

    static long widen(long a, double b, char c) { return a + (long) b + c; }

    static int recurse(int depth) { return recurse(depth + 1) + 1; }

    static Object caller() {
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass();
    }

    static Thread.State stateDuring(Action wait) throws InterruptedException {
        FutureTask<Object> task = new FutureTask<>(() -> {
            try {
                while (!Thread.interrupted()) wait.run();
            } catch (Throwable e) {
                return e;
            }
            return null;
        });
        Thread thread = new Thread(task);
        thread.start();
        Thread.State state;
        do {
            Thread.sleep(1);
            state = thread.getState();
        } while (state == Thread.State.RUNNABLE || state == Thread.State.BLOCKED);
        thread.interrupt();
        thread.join();
        return state;
    }

    static void reflection() throws ReflectiveOperationException {
        Method widen = RuntimeCorners.class.getDeclaredMethod("widen", long.class, double.class, char.class);
        show("widening", () -> widen.invoke(null, 1, 2f, 'c'));
        show("narrowing", () -> widen.invoke(null, 1, 2f, 3));
        show("null primitive", () -> widen.invoke(null, 1, null, 'c'));
        show("no arguments", () -> widen.invoke(null));
        show("wrong receiver", () -> Named.class.getMethod("name").invoke("text"));
        show("failing class", () -> Failing.class.getDeclaredMethod("use").invoke(null));
        show("failed class", () -> Failing.class.getDeclaredField("value").get(null));
        show("caller", () -> RuntimeCorners.class.getDeclaredMethod("caller").invoke(null));
        show("signature polymorphic", () -> {
            Method get = VarHandle.class.getMethod("get", Object[].class);
            try {
                return get.invoke(MethodHandles.arrayElementVarHandle(int[].class), (Object) new Object[0]);
            } catch (InvocationTargetException e) {
                // HotSpot 17 and 21 fail to link it, against the specification.
                return e.getCause() instanceof UnsupportedOperationException || Runtime.version().feature() < 25;
            }
        });
        show("void array", () -> Array.newInstance(void.class, 1));
        show("negative inner length", () -> Array.newInstance(int.class, 0, -1));
        for (String name : List.of("", "[I", "[V", "[L;", "java/lang/String", "Ljava.lang.String;", "a..b"))
            show("forName " + name, () -> Class.forName(name));
    }

    static void handles() {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        show("private interface method",
            () -> lookup.findVirtual(Named.class, "secret", methodType(String.class)).invoke(new Plain()));
        show("default method",
            () -> lookup.revealDirect(lookup.findVirtual(Plain.class, "name", methodType(String.class))));
        show("static as virtual", () -> lookup.findVirtual(RuntimeCorners.class, "caller", methodType(Object.class)));
        show("caller", () -> lookup.findStatic(RuntimeCorners.class, "caller", methodType(Object.class)).invoke());
        show("interface proxy",
            () -> MethodHandleProxies.asInterfaceInstance(Supplier.class, MethodHandles.constant(int.class, 7)).get());
        show("record frames", RuntimeCorners::recordFramesAreTheJdks);
        show("most arguments", () -> lookup.findStatic(Arrays.class, "hashCode", methodType(int.class, long[].class))
            .asCollector(long[].class, 126).invokeWithArguments(Collections.nCopies(126, 1L)));
        show("changing target", () -> {
            MutableCallSite site = new MutableCallSite(MethodHandles.constant(int.class, 1));
            MethodHandle invoker = site.dynamicInvoker();
            int sum = 0;
            for (int i = 0; i < 400; i++) {
                sum += (int) invoker.invokeExact();
                if (i == 300) site.setTarget(MethodHandles.constant(int.class, 5));
            }
            return sum;
        });
    }

    static void threads() {
        show("threads in main's group", () -> Thread.activeCount() + " " + Thread.enumerate(new Thread[4]));
        show("longest park", () -> stateDuring(() -> {
            LockSupport.parkNanos(Long.MAX_VALUE);
            return null;
        }));
        show("latest park", () -> stateDuring(() -> {
            LockSupport.parkUntil(Long.MAX_VALUE);
            return null;
        }));
        Object lock = new Object();
        show("longest wait", () -> stateDuring(() -> {
            synchronized (lock) {
                lock.wait(Long.MAX_VALUE);
            }
            return null;
        }));
        show("smallest stack", () -> {
            FutureTask<Integer> task = new FutureTask<>(() -> recurse(0));
            new Thread(null, task, "small", 1).start();
            return task.get();
        });
        show("broken pipe", () -> {
            Pipe pipe = Pipe.open();
            pipe.source().close();
            return pipe.sink().write(ByteBuffer.allocate(1));
        });
        show("killed child", () -> new ProcessBuilder("sh", "-c", "kill -9 $$").start().waitFor());
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        reflection();
        handles();
        threads();
    }
}
