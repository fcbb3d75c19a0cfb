// jars: asm.jar
// The verifier lets any object pass for an interface, so every invokeinterface must check its receiver against the
// interface that it names: whatever the method, and whichever receivers the call has seen before.
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.*;
import org.objectweb.asm.*;

public class InterfaceReceivers {
    public interface Base { default String inherited() { return "inherited"; } }
    public interface Named extends Base {
        default String own() { return "own"; }
        private String secret() { return "secret"; }
    }
    static class First implements Named { @Override public String toString() { return "first"; } }
    static class Second implements Named { @Override public String inherited() { return "overridden"; } @Override public String toString() { return "second"; } }
    static class OnlyBase implements Base { }

    // A nestmate with one call of Named's method.
    static MethodHandle caller(String name, String descriptor) throws Exception {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(V17, ACC_PUBLIC, "Caller", null, "java/lang/Object", null);
        MethodVisitor m = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "call", "(Ljava/lang/Object;)Ljava/lang/Object;", null, null);
        m.visitVarInsn(ALOAD, 0);
        m.visitMethodInsn(INVOKEINTERFACE, "InterfaceReceivers$Named", name, descriptor, true);
        m.visitInsn(ARETURN);
        m.visitMaxs(1, 1);
        var lookup = MethodHandles.lookup().defineHiddenClass(writer.toByteArray(), true, MethodHandles.Lookup.ClassOption.NESTMATE);
        return lookup.findStatic(lookup.lookupClass(), "call", MethodType.genericMethodType(1));
    }

    static void run(String name, String descriptor, Object... receivers) throws Exception {
        MethodHandle call = caller(name, descriptor);
        StringBuilder line = new StringBuilder(name).append(":");
        for (Object receiver : receivers) {
            line.append(" ");
            try {
                line.append((Object) call.invokeExact(receiver));
            } catch (Throwable e) {
                line.append(e.getClass().getSimpleName());
            }
        }
        System.out.println(line);
    }

    public static void main(String[] args) throws Exception {
        Base stranger = new OnlyBase();
        for (Base base : new Base[] {new First(), stranger}) base.inherited();
        for (String name : new String[] {"own", "inherited", "secret", "toString", "getClass"}) {
            String descriptor = name.equals("getClass") ? "()Ljava/lang/Class;" : "()Ljava/lang/String;";
            run(name, descriptor, new First(), new Second(), stranger, null, new Second(), "text");
            run(name, descriptor, stranger, new First());
        }
    }
}
