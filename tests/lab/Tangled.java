import java.util.ArrayList;
import java.util.List;

/** Has several fields that lead to one object, a finished loop, and finalizers on and off a cycle. */
public class Tangled {
    static class Node {
        final String name;
        Node left, right;

        Node(String name) { this.name = name; }
    }

    static class Mortal extends Node {
        static boolean finalized;

        Mortal(String name) { super(name); }

        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() { finalized = true; }
    }

    static void drop(Node kid) {
        Node ring = new Mortal("ring");
        ring.left = ring;
        new Mortal("lone");
        Node head = new Node("head");
        head.left = new Node("tail");
        head.right = kid;
    }

    public static void main(String[] args) {
        Node top = new Node("top"), kid = new Node("kid");
        top.left = top.right = kid;
        Node[] many = new Node[20];
        java.util.Arrays.fill(many, kid);
        drop(kid);
        List<Node> list = new ArrayList<>(List.of(top));
        for (Node node : list) kid.left = node;
        System.gc();
    }
}
