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

    public static void main(String[] args) throws ClassNotFoundException {
        for (String selection : Arrays.asList(args).subList(2, args.length)) {
            String[] parts = selection.split("\\.");
            Arrays.stream(Class.forName(parts[0]).getDeclaredMethods())
                .filter(test -> Modifier.isPublic(test.getModifiers()))
                .filter(test -> parts.length == 1 || test.getName().equals(parts[1]))
                .sorted(Comparator.comparing(Method::getName))
                .forEach(test -> runCase(test, Path.of(args[0]).toAbsolutePath(), Path.of(args[1]).toAbsolutePath()));
        }
        System.out.println("clients on JDK " + Vm.JDK + ": " + passed + " passed, " + failed + " failed");
        System.exit(failed == 0 && passed > 0 ? 0 : 1);
    }
}
