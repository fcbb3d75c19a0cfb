import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.charset.StandardCharsets;

// As OverDefault, through method handles, and at call sites that have already met another class.
public class OverDefaultByHandle extends ClassLoader {
    public interface Named {
        default String name() { return "the default"; }
    }

    public static class Base implements Named {}

    public static class WithProtected extends Base {
        protected String nam_() { return "the protected method"; }
    }

    interface Call {
        String run() throws Throwable;
    }

    static void show(String how, Call call) throws Throwable {
        try {
            System.out.println(how + ": " + call.run());
        } catch (IllegalAccessError e) {
            System.out.println(how + ": IllegalAccessError");
        }
    }

    public static void main(String[] args) throws Throwable {
        Base renamed;
        try (InputStream in = getSystemResourceAsStream("OverDefaultByHandle$WithProtected.class")) {
            String text = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1).replace("nam_", "name");
            byte[] bytes = text.getBytes(StandardCharsets.ISO_8859_1);
            renamed = (Base) new OverDefaultByHandle().defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
        }
        MethodHandle virtual = MethodHandles.lookup().findVirtual(Base.class, "name", MethodType.methodType(String.class));
        for (Base base : new Base[] {new Base(), renamed, renamed}) {
            show("invokevirtual", () -> base.name());
            show("invokeinterface", () -> ((Named) base).name());
            show("handle", () -> (String) virtual.invokeExact(base));
        }
    }
}
