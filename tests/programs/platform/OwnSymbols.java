// A JNI library that calls its own exported functions gets them, even if they are named like those of a well-known
// library, as when it bundles its own copy of OpenSSL or libffi. The VM's own dependencies must not stand in for them.
// A jar on the boot class path makes the VM load its library for jars first.
// flags: -Xbootclasspath/a:/usr/share/java/guava.jar
@SuppressWarnings("restricted")
public class OwnSymbols {
    static native String answers();

    public static void main(String[] args) {
        System.loadLibrary("OwnSymbols");
        System.out.print(answers());
    }
}
