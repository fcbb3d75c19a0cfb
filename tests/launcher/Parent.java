import java.nio.file.Path;

/** {@code Parent N} starts N generations of JVMs as a test runner does, but with an empty environment. */
public class Parent {
    public static void main(String[] args) throws Exception {
        System.out.print(System.getProperty("java.vm.name") + " " + Runtime.version().feature() + ";");
        System.out.flush();
        int generations = Integer.parseInt(args[0]);
        if (generations > 0) {
            String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
            ProcessBuilder child = new ProcessBuilder(java, "-Xmx32m", "-cp", System.getProperty("java.class.path"),
                    "Parent", String.valueOf(generations - 1));
            child.environment().clear();
            System.exit(child.inheritIO().start().waitFor());
        }
    }
}
