import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Counts the bytes that a method allocates, before and after it is compiled. See docs/lessons/23-escape.md. */
public class Escape {
    record Point(int x, int y) {
        Point plus(Point other) {
            return new Point(x + other.x, y + other.y);
        }
    }

    static int walk(int steps) {
        Point end = new Point(steps, 0).plus(new Point(1, 2));
        return end.x + end.y;
    }

    public static void main(String[] args) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        walk(0); // Loads Point, which allocates too.
        for (int round = 1; round <= 3; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 1000; i++) walk(i);
            long bytes = threads.getCurrentThreadAllocatedBytes() - before;
            System.out.println("Round " + round + ": " + bytes / 1000 + " bytes for each call");
        }
    }
}
