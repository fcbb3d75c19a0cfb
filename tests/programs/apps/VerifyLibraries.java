// Every class of java.base and of the libraries passes the verifier.
// flags: -Xverify:all -Xmx128m
// jars: guava.jar caffeine.jar h2.jar junit4.jar hamcrest.jar jna.jar js.jar
// jars: jackson-core.jar jackson-databind.jar jackson-annotations.jar
import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

public class VerifyLibraries {
    /** Returns how many classes were linked. Asking for a class's members links it, but runs none of its code. */
    static int link(List<String> files) throws ClassNotFoundException {
        int linked = 0;
        for (String file : files) {
            if (!file.endsWith(".class") || file.contains("-")) continue;
            String name = file.substring(0, file.length() - ".class".length()).replace('/', '.');
            try {
                Class.forName(name, false, ClassLoader.getSystemClassLoader()).getConstructors();
                linked++;
            } catch (NoClassDefFoundError e) {
                // It needs an optional library that is not on the class path.
            } catch (LinkageError e) {
                System.out.println(name + ": " + e);
            }
        }
        return linked;
    }

    public static void main(String[] args) throws IOException, ClassNotFoundException {
        try (ModuleReader base = ModuleFinder.ofSystem().find("java.base").orElseThrow().open()) {
            System.out.println("over 6,000 classes of java.base: " + (link(base.list().toList()) > 6000));
        }
        List<String> files = new ArrayList<>();
        for (String path : System.getProperty("java.class.path").split(File.pathSeparator)) {
            if (!path.endsWith(".jar")) continue;
            try (ZipFile jar = new ZipFile(path)) {
                jar.stream().map(ZipEntry::getName).forEach(files::add);
            }
        }
        System.out.println("over 5,000 classes of the libraries: " + (link(files) > 5000));
    }
}
