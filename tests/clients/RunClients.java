import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * {@code RunClients GARI TARGETS SUITE[.CASE]...} drives gari with the JDK's own tools. A case is a public method of a
 * suite. One that returns a list writes down what the client saw: it runs on HotSpot first, and gari's list must be the
 * same under each collector. Any other case is about gari alone, and makes its own checks.
 *
 * <p>Behind an argument such as {@code 1/2}, only every second case runs. JDK 17, 21 and 25 start one case apart.
 */
public final class RunClients {
    private static int passed, failed;

    private RunClients() {}

    private static Object run(Method test, Vm vm) throws Throwable {
        try (vm) {
            return test.invoke(null, vm);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    private static void compare(List<?> expected, List<?> actual) {
        Check.that(!expected.isEmpty(), "HotSpot's list is not empty");
        for (int i = 0; i < Math.max(expected.size(), actual.size()); i++) {
            Check.equal(i < expected.size() ? expected.get(i) : "the end",
                i < actual.size() ? actual.get(i) : "the end",
                "line " + (i + 1));
        }
    }

    private static void runCase(Method test, Path gari, Path targets) {
        String name = test.getDeclaringClass().getName() + "." + test.getName(), stage = "on gari";
        try {
            if (test.getReturnType() == void.class) {
                run(test, new Vm(gari, targets));
            } else {
                stage = "on HotSpot";
                List<?> expected = (List<?>) run(test, new Vm(Vm.tool("java"), targets, "-XX:+UseG1GC"));
                if (Boolean.getBoolean("verbose")) expected.forEach(System.out::println);
                for (String collector : List.of("-XX:+UseG1GC", "-XX:+UseZGC")) {
                    stage = "with " + collector;
                    compare(expected, (List<?>) run(test, new Vm(gari, targets, collector)));
                }
            }
            passed++;
        } catch (Throwable failure) {
            failed++;
            System.out.println("FAIL " + name + " " + stage);
            failure.printStackTrace(System.out);
        }
    }

    private static List<Method> casesOf(String selection) throws ClassNotFoundException {
        String[] parts = selection.split("\\.");
        return Arrays.stream(Class.forName(parts[0]).getDeclaredMethods())
            .filter(test -> Modifier.isPublic(test.getModifiers()))
            .filter(test -> parts.length == 1 || test.getName().equals(parts[1]))
            .sorted(Comparator.comparing(Method::getName))
            .toList();
    }

    public static void main(String[] args) throws ClassNotFoundException {
        Path gari = Path.of(args[0]).toAbsolutePath(), targets = Path.of(args[1]).toAbsolutePath();
        int stride = 1, turn = Vm.JDK / 4;
        for (String selection : Arrays.asList(args).subList(2, args.length)) {
            if (selection.matches("1/[1-9][0-9]*")) {
                stride = Integer.parseInt(selection.substring(2));
                continue;
            }
            for (Method test : casesOf(selection)) {
                if (turn++ % stride == 0) runCase(test, gari, targets);
            }
        }
        System.out.println("clients on JDK " + Vm.JDK + ": " + passed + " passed, " + failed + " failed");
        System.exit(failed == 0 && passed > 0 ? 0 : 1);
    }
}
