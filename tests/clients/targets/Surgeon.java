import java.lang.instrument.ClassDefinition;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A Java agent, and programs that use it. */
public class Surgeon {
    static Instrumentation instrumentation;

    static class Sign {
        static String text() {
            return "aaaa";
        }
    }

    /** Replaces one text in a class file by another of the same length. */
    record Swap(String className, String from, String to) implements ClassFileTransformer {
        @Override
        public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
            if (!className.equals(name)) return null;
            return new String(bytes, StandardCharsets.ISO_8859_1).replace(from, to)
                .getBytes(StandardCharsets.ISO_8859_1);
        }
    }

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
        System.out.println("premain " + options);
    }

    public static void agentmain(String options, Instrumentation given) throws Exception {
        instrumentation = given;
        System.out.println("agentmain " + options);
        given.addTransformer(new Swap("Service", "hello", "howdy"), true);
        given.retransformClasses(Class.forName("Service"));
    }

    static void transform() throws Exception {
        Swap second = new Swap("Surgeon$Sign", "bbbb", "bbcc");
        instrumentation.addTransformer(second, true);
        instrumentation.addTransformer(new Swap("Surgeon$Sign", "aaaa", "bbbb"), false);
        System.out.println(Sign.text());
        instrumentation.removeTransformer(second);
        instrumentation.retransformClasses(Sign.class);
        System.out.println(Sign.text());

        instrumentation.addTransformer(new Swap("java/util/Optional", "Optional.empty", "Optional.blank"), true);
        System.out.println(java.util.Optional.empty());
        instrumentation.retransformClasses(java.util.Optional.class);
        System.out.println(java.util.Optional.empty());

        Supplier<String> lambda = () -> "";
        for (Class<?> type : new Class<?>[] {int.class, int[].class, lambda.getClass(), String.class})
            System.out.println(instrumentation.isModifiableClass(type));
        System.out.println(instrumentation.getObjectSize(new long[100]));
        System.out.println(Arrays.asList(instrumentation.getAllLoadedClasses()).contains(Sign.class));
        System.out.println(Arrays.asList(instrumentation.getInitiatedClasses(Sign.class.getClassLoader()))
            .contains(String.class));
    }

    static void retransformAll() throws Exception {
        instrumentation.addTransformer(new Swap("java/lang/String", "String.java", "Strung.java"), true);
        instrumentation.retransformClasses(Arrays.stream(instrumentation.getAllLoadedClasses())
            .filter(instrumentation::isModifiableClass).toArray(Class<?>[]::new));
        try {
            "".repeat(-1);
        } catch (IllegalArgumentException e) {
            System.out.println(e.getStackTrace()[0].getFileName());
        }
    }

    static void redefine(Class<?> type, String file) throws Exception {
        instrumentation.redefineClasses(new ClassDefinition(type, Files.readAllBytes(Path.of(file))));
    }

    static long sum(Shop shop) {
        long sum = 0;
        for (int i = 0; i < 3_000_000; i++) sum += Shop.hot(shop);
        return sum;
    }

    static void redefine() throws Throwable {
        Shop shop = new Shop();
        Method fails = Shop.class.getDeclaredMethod("fails", Shop.class);
        MethodHandle tax = MethodHandles.lookup().findStatic(Shop.class, "tax", MethodType.methodType(int.class));
        CompletableFuture<Integer> waiting = CompletableFuture.supplyAsync(Shop::waits,
            work -> new Thread(work).start());
        CompletableFuture<String> unchanged = CompletableFuture.supplyAsync(Shop::same,
            work -> new Thread(work).start());
        CompletableFuture<Integer> spinning = CompletableFuture.supplyAsync(() -> {
            int total;
            do total = Shop.hot(shop);
            while (total == 11);
            return Shop.hot(shop);
        }, work -> new Thread(work).start());
        Shop.ARRIVED.acquire(2);
        Exception before = Shop.fails(null);
        for (String file : new String[] {"second/Shop.class", "first/Shop.class", "second/Shop.class", null}) {
            System.out.println(sum(shop) + " " + new Shop.Branch().price + " " + (int) tax.invokeExact() + " "
                + Shop.class.getDeclaredMethod(fails.getName(), Shop.class).isAnnotationPresent(Deprecated.class));
            if (file != null) redefine(Shop.class, file);
            System.out.println(spinning.get());
        }
        Shop.GATE.release(3);
        System.out.println(waiting.get() + " " + unchanged.get() + " " + Shop.waits());
        System.out.println(before.getClass() + " " + Shop.fails(null).getStackTrace()[0]);
    }

    static void refusals(String[] files) throws Exception {
        for (String file : files) {
            try {
                redefine(Shop.class, file);
            } catch (UnsupportedOperationException | LinkageError e) {
                System.out.println(file + ": " + e.getClass() + (e instanceof LinkageError ? "" : e.getMessage()));
            }
            System.out.println(Shop.hot(new Shop()));
        }
    }

    public static void main(String[] args) throws Throwable {
        switch (args[0]) {
            case "transform" -> transform();
            case "all" -> retransformAll();
            case "redefine" -> redefine();
            default -> refusals(args);
        }
    }
}
