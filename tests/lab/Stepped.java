import java.util.ArrayList;
import java.util.List;

/** Calls for the stepper's tests. The first argument chooses one. */
public class Stepped {
    static final class Node {
        static int made = 10;
        int value;
        Node next;

        Node(int value) {
            this.value = value;
            made++;
        }

        int value() {
            return value;
        }
    }

    static int divide(int a, int b) {
        return a / b;
    }

    // It has a bytecode for each of the page's sentences.
    static long tour(int[] values, String text) {
        Node node = new Node(7);
        node.next = node;
        int sum = 0;
        for (int i = 0; i < values.length; i++) sum += values[i];
        values[0] = -sum * 3 % 4;
        long wide = sum - 2L;
        double half = wide / 2.0;
        if (half > 1 && node.next != null) wide <<= 1;
        Object any = text;
        if (any instanceof String) sum = Math.max(((String) any).length(), node.value());
        switch (sum) {
            case 1: return 0;
            default: break;
        }
        try {
            divide(sum, 0);
        } catch (ArithmeticException e) {
            sum++;
        }
        try {
            Integer.parseInt(text);
        } catch (NumberFormatException e) {
            sum--;
        }
        try {
            throw new IllegalStateException();
        } catch (IllegalStateException e) {
            synchronized (node) {
                node.next = null;
            }
        }
        List<Node> list = new ArrayList<>();
        list.add(node);
        list.forEach(each -> each.value++);
        String joined = text + new int[2].length;
        return wide + joined.length();
    }

    static int collect(Node kept) {
        kept.next = new Node(2);
        System.gc();
        return kept.next.value;
    }

    static int spin(int rounds) throws InterruptedException {
        Thread other = new Thread(() -> divide(4, 2));
        other.start();
        other.join();
        int sum = 0;
        for (int i = 0; i < rounds; i++) sum += i;
        return sum;
    }

    static void leave() {
        System.exit(0);
    }

    static final class Broken {
        static int value = divide(1, 0);
    }

    // Its sentences claim what no line of a trace shows.
    static void corners(String text, double nothing, Node absent) {
        Object type = int[].class;
        if (text == "x" || nothing < 1) return;
        try {
            absent.value();
        } catch (NullPointerException e) {
            Broken.value++;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        switch (args[0]) {
            case "tour" -> System.out.println(tour(new int[] {3, 4}, args[1]));
            case "collect" -> System.out.println(collect(new Node(1)));
            case "spin" -> System.out.println(spin(1000));
            case "throw" -> divide(1, 0);
            case "corners" -> corners(args[1], Double.NaN, null);
            default -> leave();
        }
    }
}
