/** Lets the compiler make two guesses, and then proves each wrong. See docs/lessons/22-speculation.md. */
public class Speculation {
    static class Tax {
        int on(int amount) {
            return amount / 4;
        }
    }

    static class NoTax extends Tax {
        @Override
        int on(int amount) {
            return 0;
        }
    }

    static int price(int amount, Tax tax) {
        if (amount < 0) return 0;
        return amount + tax.on(amount);
    }

    /** In a class of its own, so that verifying {@code main} does not load {@code NoTax}. */
    static class Airport {
        static Tax tax() {
            return new NoTax();
        }
    }

    public static void main(String[] args) {
        Tax usual = new Tax();
        for (int i = 0; i < 2000; i++) price(i, usual);
        System.out.println("A refund costs " + price(-100, usual));
        System.out.println("Duty free costs " + price(100, Airport.tax()));
    }
}
