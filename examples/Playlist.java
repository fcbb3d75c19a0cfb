import gari.Heap;
import java.lang.ref.WeakReference;

/**
 * A few objects that live through four collections, for a heap replay. Run it with -XX:MaxTenuringThreshold=1, so that
 * they grow old soon.
 */
public class Playlist {
    static class Song {
        final String title;
        Song next;

        Song(String title, Song next) {
            this.title = title;
            this.next = next;
        }
    }

    static Song favourite;

    public static void main(String[] args) {
        Song first = new Song("Intro", new Song("Samba", new Song("Fado", null)));
        favourite = new Song("Choro", null);

        // Two songs that only refer to each other are garbage.
        Song loop = new Song("Echo", null);
        loop.next = new Song("Reply", loop);
        loop = null;
        WeakReference<Song> recent = new WeakReference<>(new Song("Jingle", null));
        Heap.collectYoung();

        // The survivors are promoted, and a newer song is not.
        first = new Song("Bossa", first);
        Heap.collectYoung();

        // An old song now holds a young one, and another old one dies.
        favourite.next = new Song("Encore", null);
        first.next.next = first.next.next.next;
        Heap.collectYoung();

        Heap.collectFull();
        for (Song song = first; song != null; song = song.next) {
            System.out.println(song.title + " is in " + Heap.spaceOf(song));
        }
        System.out.println("The jingle is " + (recent.get() == null ? "gone" : "still there"));
    }
}
