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
        System.out.println("shelf: " + Heap.spaceOf(shelf) + ", book: " + Heap.spaceOf(shelf.book));
        Heap.collectYoung();
        System.out.println("The book has " + shelf.book.pages + " pages");
    }
}
