/** Moves books between shelves while the collector marks them. See docs/lessons/25-concurrent-marking.md. */
public class Shuffle {
    static class Book {
        int pages = 300;
    }

    static class Shelf {
        Book book = new Book();
    }

    static void swap(Shelf left, Shelf right) {
        Book inHand = left.book;
        left.book = right.book;
        right.book = inHand;
    }

    public static void main(String[] args) {
        int markings = Integer.parseInt(args[0]);
        Shelf[] shelves = new Shelf[100_000];
        for (int i = 0; i < shelves.length; i++) shelves[i] = new Shelf();

        Thread asker = new Thread(() -> {
            for (int i = 0; i < markings; i++) System.gc();
        });
        asker.start();
        for (int i = 0; asker.isAlive(); i = (i + 1) % shelves.length) {
            swap(shelves[i], shelves[shelves.length - 1 - i]);
        }

        int intact = 0;
        for (Shelf shelf : shelves) intact += shelf.book.pages == 300 ? 1 : 0;
        System.out.println(intact + " books are intact");
    }
}
