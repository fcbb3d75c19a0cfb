import java.io.IOException;
import java.nio.file.Path;

/** {@code LintPrograms FOLDER...} compiles each {@link Program} that this JDK can, with all of javac's warnings. */
public class LintPrograms {
    // Debian's jars name optional jars and annotations that need not be installed. No annotation can silence the
    // warning about sun.misc.Unsafe, so the last option does.
    private static final String[] OPTIONS = {"-Xlint:all,-path,-classfile", "-Werror", "-XDignore.symbol.file"};

    public static void main(String[] args) throws IOException {
        boolean clean = true;
        for (String folder : args) {
            for (Program program : Program.find(Path.of(folder))) {
                String complaints = program.suitsThisJdk() ? program.javac(OPTIONS) : null;
                if (complaints != null) {
                    System.out.print(complaints);
                    clean = false;
                }
            }
        }
        System.exit(clean ? 0 : 1);
    }
}
