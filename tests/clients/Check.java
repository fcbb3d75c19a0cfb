import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

final class Check {
    private Check() {}

    static void that(boolean holds, String expectation) {
        if (!holds) throw new AssertionError("expected: " + expectation);
    }

    static void equal(Object expected, Object actual, String what) {
        that(Objects.equals(expected, actual), what + " to be\n    " + expected + "\nbut it is\n    " + actual);
    }

    /** Returns the first group of the first match, or the whole match if the pattern has no group. */
    static String find(String pattern, String text) {
        Matcher matcher = Pattern.compile(pattern, Pattern.MULTILINE).matcher(text);
        that(matcher.find(), pattern + " in:\n" + text.substring(0, Math.min(text.length(), 3000)));
        return matcher.group(Math.min(matcher.groupCount(), 1));
    }

    static void eventually(String expectation, Callable<Boolean> condition) throws Exception {
        for (long end = System.nanoTime() + Vm.PATIENCE.toNanos(); !condition.call(); Thread.sleep(20))
            that(System.nanoTime() < end, expectation);
    }
}
