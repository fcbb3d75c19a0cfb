import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.IntSupplier;

// An old class file has no stack maps, so the verifier works out that a Left or a Right is a Base. That is the Base
// of their loader. If the verified class's own loader has another Base, it may not take the one for the other.
public class MergedSuperclass {
    public static class Base {
        public int weight = 7;
    }

    public static class Left extends Base {}

    public static class Right extends Base {}

    public static class Reader implements IntSupplier {
        boolean left;

        @Override public int getAsInt() { return (left ? new Left() : new Right()).weight; }
    }

    static class OldLoader extends ClassLoader {
        final List<Class<?>> own;

        OldLoader(Class<?>... own) { this.own = List.of(own); }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (own.stream().noneMatch(type -> type.getName().equals(name))) return super.loadClass(name, resolve);
            try (InputStream in = getResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                bytes[7] = 49; // The major version of Java 5.
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    static String outcome(ClassLoader loader) throws ReflectiveOperationException {
        try {
            return "read " + ((IntSupplier) loader.loadClass(Reader.class.getName()).getConstructor().newInstance()).getAsInt();
        } catch (LinkageError e) {
            return e.getClass().getName();
        }
    }

    public static void main(String[] args) throws Exception {
        System.out.println("one Base: " + outcome(new OldLoader(Reader.class)));
        System.out.println("two: " + outcome(new OldLoader(Reader.class, Base.class)));
    }
}
