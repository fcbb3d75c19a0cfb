// A lambda, a record and String.format: what makes a small program load java.lang.invoke and java.util.Formatter.
import java.util.function.Function;

public class Modern {
    record Point(int x, double y) {}

    public static void main(String[] args) {
        Function<Point, String> describe = point -> String.format("%s is %d across and %.2f up", point, point.x(), point.y());
        System.out.println(describe.apply(new Point(3, 4.5)) + ", from " + args.length + " arguments");
    }
}
