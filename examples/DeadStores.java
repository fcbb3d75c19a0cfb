/** Some stores that nobody can see, and some that only look so. See docs/lessons/24-write-a-pass.md. */
public class DeadStores {
    int value;

    void addThrice(int amount) {
        value += amount;
        value += amount;
        value += amount;
    }

    /** The first store is seen if {@code other} is this object. */
    void readBetween(DeadStores other) {
        if (other == null) return;
        value = 1;
        value = other.value + 1;
    }

    /** The first store is seen if the division throws. */
    void throwBetween(int divisor) {
        value = 1;
        value = 100 / divisor;
    }

    public static void main(String[] args) {
        DeadStores cell = new DeadStores();
        for (int i = 1; i <= 2000; i++) {
            cell.addThrice(i);
            cell.readBetween(cell);
            cell.throwBetween(i);
        }
        cell.value = 50;
        cell.addThrice(1);
        System.out.println("addThrice leaves " + cell.value);
        cell.readBetween(cell);
        System.out.println("readBetween leaves " + cell.value);
        try {
            cell.throwBetween(0);
        } catch (ArithmeticException e) {
            System.out.println("throwBetween leaves " + cell.value);
        }
    }
}
