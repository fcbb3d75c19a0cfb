import gari.Heap;
import java.util.ArrayList;
import java.util.List;

/** After each collection, prints a line with what gari.Heap says of each live node. */
public class Replayed {
    static class Node {
        final String name;
        Node next;

        Node(String name, Node next) {
            this.name = name;
            this.next = next;
        }
    }

    static final List<Node> LISTED = new ArrayList<>();

    public static void main(String[] args) {
        Node chain = new Node("a", new Node("b", new Node("c", null)));
        LISTED.add(new Node("listed", null));
        new Node("dropped", chain);
        for (int round = 0; round < 4; round++) {
            if (round == 2) chain.next = new Node("late", chain.next.next);
            if (round < 3) Heap.collectYoung();
            else Heap.collectFull();
            for (Node node = chain; node != null; node = node.next) print(node);
            print(LISTED.get(0));
            System.out.println();
        }
    }

    static void print(Node node) {
        System.out.print(node.name + " " + Heap.sizeOf(node) + " " + Long.toHexString(Heap.addressOf(node)) + " "
                + Heap.spaceOf(node) + " " + Heap.ageOf(node) + ";");
    }
}
