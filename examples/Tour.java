/** The program that docs/tour.md follows through gari's source. It builds short lists until eden is full. */
public class Tour {
    record Node(Node next) {
        int length() {
            return next == null ? 1 : next.length() + 1;
        }
    }

    static Node prepend(Node list) {
        return new Node(list);
    }

    public static void main(String[] args) {
        Node list = null;
        for (int i = 0; i < 1_000_000; i++) list = prepend(i % 100 == 0 ? null : list);
        System.out.println(list.length());
    }
}
