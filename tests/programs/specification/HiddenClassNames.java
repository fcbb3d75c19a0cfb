import java.io.InputStream;
import java.lang.invoke.MethodHandles;

// In a hidden class, the constant pool's this_class is the hidden class, and the same name in a descriptor is the
// ordinary one. Neither may pass for the other, in any direction.
public class HiddenClassNames {
    static class StoresItself implements Runnable {
        static StoresItself last;

        @Override public void run() { last = this; }
    }

    static class ReturnsItself implements Runnable {
        ReturnsItself self() { return this; }

        @Override public void run() { self(); }
    }

    static class ReadsAnother implements Runnable {
        int weight;

        static int weigh(ReadsAnother other) { return other == null ? 0 : other.weight; }

        @Override public void run() { weigh(null); }
    }

    static class PassesItsArray implements Runnable {
        static void take(PassesItsArray[] all) {}

        @Override public void run() { take(new PassesItsArray[1]); }
    }

    static class PassesItsCast implements Runnable {
        static void take(PassesItsCast one) {}

        @Override public void run() {
            Object object = this;
            take((PassesItsCast) object);
        }
    }

    static class KeepsToItself implements Runnable {
        private int count;

        @Override public void run() {
            Object fresh = new KeepsToItself();
            KeepsToItself chosen = count == 0 ? (KeepsToItself) fresh : this;
            for (int i = 0; i < 3; i++) chosen.count++;
            System.out.println("counted " + chosen.count + " in a hidden class: " + chosen.getClass().isHidden());
        }
    }

    public static void main(String[] args) throws Exception {
        for (Class<?> original : new Class<?>[] {StoresItself.class, ReturnsItself.class, ReadsAnother.class,
                 PassesItsArray.class, PassesItsCast.class, KeepsToItself.class}) {
            try (InputStream in = original.getResourceAsStream(original.getName() + ".class")) {
                Class<?> copy = MethodHandles.lookup().defineHiddenClass(in.readAllBytes(), true).lookupClass();
                ((Runnable) copy.getDeclaredConstructor().newInstance()).run();
                System.out.println(original.getSimpleName() + " ran");
            } catch (LinkageError e) {
                System.out.println(original.getSimpleName() + ": " + e.getClass().getName());
            }
        }
    }
}
