/** A method to step through: gari -Xbatch -XX:RecordSteps=Basket.total Basket. See docs/stepper.md. */
public class Basket {
    static final class Item {
        final int price;
        final Item next;

        Item(int price, Item next) {
            this.price = price;
            this.next = next;
        }

        int taxed() {
            return price + price / 5;
        }
    }

    static int total(Item item) {
        int sum = 0;
        while (item != null) {
            sum += item.taxed();
            item = item.next;
        }
        return sum;
    }

    public static void main(String[] args) {
        Item basket = new Item(30, new Item(120, null));
        long sold = 0;
        // The first call is recorded. The others make the method hot.
        for (int i = 0; i < 5000; i++) sold += total(basket);
        System.out.println(sold);
    }
}
