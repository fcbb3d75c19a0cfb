import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * {@code AlteredRun SPECIMENS FIRST END} runs inside the VM under test. For each seed it alters one class, runs the
 * program that the class belongs to in a new loader, and prints the seed and the outcome. A thread cannot be stopped,
 * so the process ends after a program that does not.
 */
public class AlteredRun {
    private static final int PATIENCE_MILLIS = 2000;

    private static final class Loader extends ClassLoader {
        private final Map<String, byte[]> classes;

        Loader(Map<String, byte[]> classes) {
            super(null);
            this.classes = classes;
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] bytes = classes.get(name);
            if (bytes == null) {
                throw new ClassNotFoundException(name);
            }
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Map<String, byte[]> sound = new TreeMap<>();
        try (Stream<Path> files = Files.list(Path.of(args[0]))) {
            for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
                sound.put(file.getFileName().toString().replace(".class", ""), Files.readAllBytes(file));
            }
        }
        for (long seed = Long.parseLong(args[1]); seed < Long.parseLong(args[2]); seed++) {
            Dice dice = new Dice(seed);
            String program = dice.word("P1 P2 P3 Sample Sample Sample Sample Sample Sample Subroutines");
            String victim = dice.oneIn(4) ? program
                    : dice.pick(sound.keySet().stream().filter(name -> name.startsWith(program)).toList());
            Map<String, byte[]> classes = new TreeMap<>(sound);
            classes.put(victim, Alteration.of(sound.get(victim), dice));

            String[] outcome = {"endless"};
            Thread thread = new Thread(() -> outcome[0] = outcome(new Loader(classes), program, victim));
            thread.start();
            thread.join(PATIENCE_MILLIS);
            System.out.println(seed + " " + outcome[0] + " in " + victim);
            if (thread.isAlive()) {
                break;
            }
        }
        // This needs every thread to reach a safepoint, so a loop in the VM itself is not taken for the program's.
        System.gc();
        Runtime.getRuntime().halt(0);
    }

    private static String outcome(Loader loader, String program, String victim) {
        try {
            Class<?> altered = Class.forName(victim, true, loader);
            reflectOn(altered);
            ((Supplier<?>) loader.loadClass(program).getConstructor().newInstance()).get();
            return "result";
        } catch (Throwable thrown) {
            thrown.getMessage();
            thrown.getStackTrace();
            return thrown.getClass().getName();
        }
    }

    /** Has the VM read the attributes that it leaves alone until they are asked for. */
    private static void reflectOn(Class<?> type) {
        List<Callable<?>> questions = new ArrayList<>(List.of(type::getAnnotations, type::toGenericString,
                type::getAnnotatedSuperclass, type::getDeclaredClasses, type::getDeclaringClass, type::getSimpleName,
                type::getEnclosingMethod, type::getNestMembers, type::getPermittedSubclasses, type::getRecordComponents,
                type::getEnumConstants, type::getDeclaredConstructors));
        questions.add(() -> Stream.of(type.getDeclaredFields()).map(field -> field.getAnnotatedType()).toList());
        questions.add(() -> Stream.of(type.getDeclaredMethods()).map(method -> new Object[] {method.getParameters(),
            method.getParameterAnnotations(), method.getDefaultValue(), method.toGenericString()}).toList());
        for (Callable<?> question : questions) {
            try {
                question.call();
            } catch (Exception | Error refused) {
                // A damaged attribute need not keep the class from running.
            }
        }
    }
}
