// jars: asm.jar
// flags: -Xmx32m -XX:MaxMetaspaceSize=16m
// Classes come and go without end: new ones take the place of dead ones, and nothing of the dead ones shows or stays.
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.lang.ref.SoftReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntSupplier;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

public class ClassChurn {
    static final int BULK = 40_000;
    static final byte[] LONG_FIELD_NAME = generate("Named", "java/lang/Object", "x".repeat(BULK), 0, 1);
    static final byte[] LARGE = generate("Large", "java/lang/Object", "field", BULK, 1);

    /** A class with one field, whose getAsInt returns `value` after some nops. */
    static byte[] generate(String name, String parent, String field, int nops, int value) {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(V17, ACC_PUBLIC | ACC_SUPER, name, null, parent, new String[] {"java/util/function/IntSupplier"});
        writer.visitField(ACC_PUBLIC, field, "I", null, null);
        MethodVisitor m = writer.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
        m.visitVarInsn(ALOAD, 0);
        m.visitMethodInsn(INVOKESPECIAL, parent, "<init>", "()V", false);
        m.visitInsn(RETURN);
        m.visitMaxs(1, 1);
        m = writer.visitMethod(ACC_PUBLIC, "getAsInt", "()I", null, null);
        for (int i = 0; i < nops; i++) m.visitInsn(NOP);
        m.visitLdcInsn(value);
        m.visitInsn(IRETURN);
        m.visitMaxs(1, 1);
        return writer.toByteArray();
    }

    static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static Class<?> define(byte[] bytes, boolean hidden) throws Exception {
        return hidden ? MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass() : new Loader().define(bytes);
    }

    /** The first class fills the call's inline cache. In the next round, another is where that one was. */
    static int rightAnswers(int first, int count) throws Exception {
        List<IntSupplier> suppliers = new ArrayList<>();
        for (int number = first; number < first + count; number++) {
            Class<?> c = define(generate("Answer", "java/lang/Object", "field", 0, number), number % 2 == 0);
            suppliers.add((IntSupplier) c.getConstructor().newInstance());
        }
        int right = 0;
        for (int i = 0; i < count; i++) {
            if (suppliers.get(i).getAsInt() == first + i) right++;
        }
        return right;
    }

    static long residentMegabytes() throws Exception {
        return Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]) * 4096 >> 20;
    }

    /** Defines and drops classes that each bring a new long name. Some are cut short, and refused. */
    static void churn(int from, int to) throws Exception {
        for (int i = from; i < to; i++) {
            byte[] bytes = Arrays.copyOf(LONG_FIELD_NAME, LONG_FIELD_NAME.length - (i % 3 == 2 ? 1 : 0));
            byte[] digits = Integer.toString(i).getBytes();
            System.arraycopy(digits, 0, bytes, BULK / 2, digits.length);
            try {
                define(bytes, i % 3 == 0);
            } catch (ClassFormatError e) {
                if (i % 3 != 2) throw e;
            }
            if (i % 200 == 0) System.gc();
        }
    }

    static String fill(List<Object> keep, boolean softly) throws Exception {
        try {
            for (int i = 0; i < 800; i++) {
                Loader loader = new Loader();
                loader.define(LARGE);
                keep.add(softly ? new SoftReference<>(loader) : loader);
            }
            return "no error";
        } catch (OutOfMemoryError e) {
            keep.clear();
            return "OutOfMemoryError";
        }
    }

    static int refuseMany() {
        Loader loader = new Loader();
        loader.define(LARGE);
        byte[][] bad = {LARGE, Arrays.copyOf(LARGE, LARGE.length - 1), generate("Child", "java/lang/String", "field", BULK, 0)};
        int refused = 0;
        for (int i = 0; i < 1500; i++) {
            try {
                loader.define(bad[i % bad.length]);
            } catch (LinkageError e) {
                refused++;
            }
        }
        return refused;
    }

    public static void main(String[] args) throws Exception {
        int right = 0;
        for (int round = 0; round < 5; round++) {
            right += rightAnswers(101 * round, 20);
            System.gc();
        }
        System.out.println("right answers through one call site: " + right);

        System.out.println("refused by a live loader: " + refuseMany());

        churn(0, 600);
        long before = residentMegabytes();
        churn(600, 3600);
        // The names of each of the three kinds take 40 MB.
        System.out.println("resident memory is flat: " + (residentMegabytes() - before < 25));
        System.out.println("softly held loaders: " + fill(new ArrayList<>(), true));
        System.out.println("strongly held loaders: " + fill(new ArrayList<>(), false));
        System.out.println("right answers after the leak: " + rightAnswers(0, 20));
    }
}
