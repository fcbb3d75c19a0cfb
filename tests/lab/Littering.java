import java.util.ArrayList;
import java.util.List;

/** Holds a text, keeps as many objects as its second argument says, and collects as often as its third says. */
public class Littering {
    static class Note {
        String text;
    }

    public static void main(String[] args) {
        Note note = new Note();
        note.text = args[0];
        List<Object> kept = new ArrayList<>();
        for (int i = 0; i < Integer.parseInt(args[1]); i++) kept.add(new Object());
        for (int i = 0; i < 1000; i++) new Note();
        for (int i = 0; i < Integer.parseInt(args[2]); i++) gari.Heap.collectYoung();
        System.out.println("done");
    }
}
