import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

// The numbers by which an unloaded interface's methods were found go to later interfaces. Calls through those, and
// through the ones that have stayed, still reach the right methods.
public class InterfacesComeAndGo extends ClassLoader {
    public interface First {
        String a();

        default String b() { return "b"; }
    }

    public interface Second extends First {
        String c();
    }

    public static class Both implements Second, Supplier<String> {
        @Override public String a() { return "a"; }

        @Override public String c() { return "c"; }

        @Override public String get() {
            First first = this;
            Second second = this;
            return first.a() + first.b() + second.c() + second.a() + second.b() + b();
        }
    }

    public static class Heir extends Both {
        @Override public String b() { return "B"; }
    }

    InterfacesComeAndGo() { super(null); }

    @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
        try (InputStream in = getSystemResourceAsStream(name + ".class")) {
            byte[] bytes = in.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (java.io.IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    Supplier<?> create(String name) throws ReflectiveOperationException {
        return (Supplier<?>) loadClass("InterfacesComeAndGo$" + name).getConstructor().newInstance();
    }

    public static void main(String[] args) throws Exception {
        List<Supplier<?>> kept = new ArrayList<>();
        int right = 0;
        for (int i = 0; i < 60; i++) {
            InterfacesComeAndGo loader = new InterfacesComeAndGo();
            Supplier<?> both = loader.create("Both"), heir = loader.create("Heir");
            if (both.get().equals("abcabb") && heir.get().equals("aBcaBB")) right++;
            if (i % 7 == 0) kept.add(heir);
            if (i % 10 == 0) System.gc();
        }
        System.out.println(right + " right");
        System.out.println(kept.stream().map(Supplier::get).distinct().toList());
    }
}
