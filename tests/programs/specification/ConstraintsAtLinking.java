import java.io.IOException;
import java.io.InputStream;
import java.util.Set;

// The loader constraints between a method and those that it overrides or implements are imposed when its class is
// linked: not when it is loaded, and not as late as the call. They bind loaders that never met, and outlast those in
// between.
public class ConstraintsAtLinking {
    public static class Ticket {}

    public interface Desk {
        Ticket issue();
    }

    public static class Counter {
        public Ticket issue() { return null; }
    }

    public interface Machine {
        default Ticket issue() { return null; }
    }

    public static class Overrides extends Counter {
        @Override public Ticket issue() { return null; }
    }

    public static class Implements implements Desk {
        @Override public Ticket issue() { return null; }
    }

    public static class Inherits extends Counter implements Desk {}

    public static class Defaults implements Machine {}

    static class Plugin extends ClassLoader {
        final Set<String> own;

        Plugin(ClassLoader parent, String... own) {
            super(parent);
            this.own = Set.of(own);
        }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!own.contains(name.substring(name.indexOf('$') + 1))) return super.loadClass(name, resolve);
            Class<?> known = findLoadedClass(name);
            if (known != null) return known;
            try (InputStream in = getSystemResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    static String outcome(ClassLoader loader, String name, boolean link) throws ClassNotFoundException {
        try {
            Class.forName("ConstraintsAtLinking$" + name, link, loader);
            return "accepted";
        } catch (LinkageError e) {
            return e.getClass().getSimpleName();
        }
    }

    static void withOwnTicket(String name, String... own) throws ClassNotFoundException {
        ClassLoader plugin = new Plugin(Ticket.class.getClassLoader(), own);
        outcome(plugin, "Ticket", false);
        System.out.println(name + ": loading " + outcome(plugin, name, false) + ", linking " + outcome(plugin, name, true));
    }

    public static void main(String[] args) throws Exception {
        withOwnTicket("Overrides", "Ticket", "Overrides");
        withOwnTicket("Implements", "Ticket", "Implements");
        withOwnTicket("Inherits", "Ticket", "Inherits", "Desk");
        withOwnTicket("Defaults", "Ticket", "Defaults");

        ClassLoader host = new Plugin(null, "Desk"), last = null, first = new Plugin(host, "Ticket", "Implements");
        outcome(first, "Implements", true);
        for (int i = 0; i < 50; i++) outcome(last = new Plugin(host, "Ticket", "Implements"), "Implements", true);
        System.gc();
        System.out.println("the first sibling's Ticket: " + outcome(first, "Ticket", false));
        System.gc();
        System.out.println("the last sibling's Ticket: " + outcome(last, "Ticket", false));
        java.lang.ref.Reference.reachabilityFence(first);
    }
}
