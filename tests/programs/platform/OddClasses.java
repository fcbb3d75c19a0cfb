// jars: asm.jar
// A class that is legal but that javac would not write, and one that only claims to come from the JDK.
import static org.objectweb.asm.Opcodes.*;

import java.security.ProtectionDomain;
import org.objectweb.asm.*;

public class OddClasses {
    static class Definer extends ClassLoader {
        Class<?> define(ClassWriter writer, ProtectionDomain domain) {
            byte[] bytes = writer.toByteArray();
            return defineClass(null, bytes, 0, bytes.length, domain);
        }
    }

    static ClassWriter start(int version, String name, String parent) {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(version, ACC_PUBLIC, name, null, parent, null);
        return writer;
    }

    // Before Java 9, any method of a class may assign its final fields.
    static void reassignedFinal() throws Exception {
        ClassWriter writer = start(V1_8, "Counter", "java/lang/Object");
        writer.visitField(ACC_STATIC | ACC_FINAL, "COUNT", "I", null, 40);
        MethodVisitor m = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "next", "()I", null, null);
        m.visitFieldInsn(GETSTATIC, "Counter", "COUNT", "I");
        m.visitInsn(ICONST_1);
        m.visitInsn(IADD);
        m.visitFieldInsn(PUTSTATIC, "Counter", "COUNT", "I");
        m.visitFieldInsn(GETSTATIC, "Counter", "COUNT", "I");
        m.visitInsn(IRETURN);
        m.visitMaxs(2, 0);
        Class<?> counter = new Definer().define(writer, null);
        for (int i = 0; i < 2; i++) System.out.println("final field: " + counter.getMethod("next").invoke(null));
    }

    static void borrowedDomain() throws Exception {
        ClassWriter writer = start(V17, "Pretender", "java/lang/Object");
        MethodVisitor m = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "forge", "()Ljava/lang/Object;", null, null);
        m.visitInsn(ICONST_0);
        m.visitInsn(ARETURN);
        m.visitMaxs(1, 0);
        try {
            new Definer().define(writer, java.sql.Date.class.getProtectionDomain()).getMethod("forge").invoke(null);
            System.out.println("borrowed domain: runs");
        } catch (VerifyError e) {
            System.out.println("borrowed domain: VerifyError");
        }
    }

    public static void main(String[] args) throws Exception {
        reassignedFinal();
        borrowedDomain();
    }
}
