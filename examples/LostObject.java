import gari.Heap;

/** Stores the only reference to a young object in an old one. See docs/lessons/04-barriers.md. */
public class LostObject {
    static class Shelf {
        Book book;
    }

    static class Book {
        int pages = 300;
    }

    public static void main(String[] args) {
        Shelf shelf = new Shelf();
        Heap.collectFull();
        shelf.book = new Book();
        // Printing has to wait: the JDK's code would store references too.
        String shelfSpace = Heap.spaceOf(shelf), bookSpace = Heap.spaceOf(shelf.book);
        Heap.collectYoung();
        System.out.println("shelf: " + shelfSpace + ", book: " + bookSpace);
        System.out.println("The book has " + shelf.book.pages + " pages");
    }
}
