// Two instructions that run as one keep their own lines, handlers and effects, also while other threads link them.
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

public class Neighbours {
    static class Node {
        Node next;
        Object item;
        int[] numbers;
        int count;
        long total;

        int twice() {
            return 2 * count;
        }
    }

    static Node chain(Object item, int[] numbers, Node next) {
        Node node = new Node();
        node.item = item;
        node.numbers = numbers;
        node.next = next;
        return node;
    }

    /** Each line is one instruction that can be joined with the next. */
    static String walk(Node first, Node last) {
        Node second = null, third = null;
        Object item = null;
        int[] numbers = null;
        int number = -1;
        try {
            second = first.next;
            item = second.item;
            third = (Node) item;
            numbers = third.numbers;
            number = numbers[1];
            third.count = number;
            numbers[number] = number;
            try {
                number = last.twice();
            } catch (NullPointerException e) {
                return "inner handler, line " + e.getStackTrace()[0].getLineNumber();
            }
            return "done " + number;
        } catch (RuntimeException e) {
            return "%s, line %d, after %b %b %b %b %d".formatted(e.getClass().getSimpleName(),
                    e.getStackTrace()[0].getLineNumber(), second != null, item != null, third != null, numbers != null,
                    number);
        }
    }

    static void failAtEachStep() {
        Node other = new Node() {
            @Override
            int twice() {
                return -7;
            }
        };
        Node good = holding(new int[] {0, 1});
        walk(good, good); // Links all, so that the runs below are of pairs.
        for (Node first : new Node[] {null, new Node(), chain(null, null, chain("text", null, null)),
                chain(null, null, new Node()), holding(null), holding(new int[1]), holding(new int[] {0, 5})}) {
            System.out.println(walk(first, good));
        }
        for (Node last : new Node[] {null, good, other}) {
            System.out.println(walk(good, last));
        }
    }

    static Node holding(int[] numbers) {
        return chain(null, null, chain(chain(null, numbers, null), null, null));
    }

    /** Branches lead to the second of a pair, and a loop's exit is a return, a test, and another loop's end. */
    static int enterInTheMiddle(int n) {
        int a = n, b = 1;
        if (n % 2 == 0) a += b;
        b *= a;
        for (int i = 0; i < n; i++) {
            for (int j = i; j < n; j++) a -= Integer.MIN_VALUE;
            while (b > 9) b -= 7;
        }
        if (n == 3) {
            while ((b = b - 2) > -5) a++;
        }
        return n > 4 ? a : a + b;
    }

    /** Is defined many times over, so that threads meet its instructions unlinked again and again. */
    public static class Fresh {
        public static long run(Node node) {
            Node copy = new Node();
            copy.next = node;
            copy.count = copy.next.next.count + node.numbers[1];
            copy.total = copy.total + ((Node) copy.next.item).total + copy.twice();
            return copy.total + copy.next.next.twice() + node.numbers.length;
        }
    }

    static void linkAtOnce() throws Exception {
        byte[] bytes = Neighbours.class.getResourceAsStream("Neighbours$Fresh.class").readAllBytes();
        Node inner = new Node(), node = chain(inner, new int[] {3, 4}, inner);
        inner.count = 10;
        inner.total = 1000;
        ExecutorService threads = Executors.newFixedThreadPool(3);
        CyclicBarrier start = new CyclicBarrier(3);
        long sum = 0;
        for (int round = 0; round < 100; round++) {
            Method run = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass().getMethod("run", Node.class);
            Callable<Long> task = () -> {
                start.await();
                return (Long) run.invoke(null, node) + (Long) run.invoke(null, node);
            };
            for (Future<Long> result : threads.invokeAll(List.of(task, task, task))) sum += result.get();
        }
        threads.shutdown();
        System.out.println("linked at once " + sum);
    }

    public static void main(String[] args) throws Exception {
        failAtEachStep();
        for (int n = 0; n < 7; n++) System.out.println("n = " + n + ": " + enterInTheMiddle(n));
        linkAtOnce();
    }
}
