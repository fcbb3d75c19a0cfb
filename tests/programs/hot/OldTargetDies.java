// Code that was discarded while it ran must not keep a call site's earlier target alive.
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.ref.WeakReference;

public class OldTargetDies {
    static final MutableCallSite SITE = new MutableCallSite(MethodType.methodType(Object.class));
    static final MethodHandle CALL = SITE.dynamicInvoker();
    static volatile Object seen;
    static boolean isDue;

    static WeakReference<Object> retarget() {
        Object value = new Object();
        SITE.setTarget(MethodHandles.constant(Object.class, value));
        return new WeakReference<>(value);
    }

    static void run(int rounds, Runnable last) throws Throwable {
        for (int i = 0; i < rounds; i++) seen = (Object) CALL.invokeExact();
        seen = null;
        last.run();
    }

    public static void main(String[] args) throws Throwable {
        Runnable[] lasts = {() -> {}, () -> {}, () -> {}, () -> {}, () -> { if (isDue) retarget(); }};
        WeakReference<Object> first = retarget();
        for (int i = 0; i < 100_000; i++) run(3, lasts[i % 5]);
        isDue = true;
        run(3, lasts[4]);
        for (int i = 0; i < 10 && !first.refersTo(null); i++) System.gc();
        System.out.println("collected: " + first.refersTo(null));
    }
}
