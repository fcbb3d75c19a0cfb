import java.util.concurrent.Semaphore;
import java.util.function.IntSupplier;

/** The tests compile a second version, in which each comment "THEN" replaces the line that it stands in. */
class Shop {
    static final Semaphore ARRIVED = new Semaphore(0), GATE = new Semaphore(0);
    int price = 10, discount = 3;

    static class Branch extends Shop {}

    Shop() {
        price = 10; // THEN price = 20;
    }

    int price() {
        return price; // THEN return price + discount;
    }

    static int tax() {
        return 1; // THEN return "four".length();
    }

    static int hot(Shop shop) {
        return shop.price() + tax();
    }

    static int waits() {
        ARRIVED.release();
        GATE.acquireUninterruptibly();
        return Long.valueOf("70").intValue() + switch (Thread.State.NEW.name()) { case "NEW" -> 7; default -> 0; }; // THEN return 88;
    }

    static String same() {
        ARRIVED.release();
        GATE.acquireUninterruptibly();
        try {
            return "same " + Integer.parseInt("x");
        } catch (NumberFormatException e) {
            IntSupplier taxed = () -> tax() + 100;
            return "caught " + taxed.getAsInt();
        }
    }

    // THEN @Deprecated
    static Exception fails(Shop none) {
        // THEN System.out.print("");
        try {
            return new Exception("" + none.price);
        } catch (NullPointerException e) {
            return e;
        }
    }
}
