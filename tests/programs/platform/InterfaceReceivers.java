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

    // An interface whose static method calls Base's by invokespecial, on whatever it is given.
    static void runSpecial(Object... receivers) throws Exception {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(V17, ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT, "Special", null, "java/lang/Object", new String[] {"InterfaceReceivers$Base"});
        MethodVisitor m = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "call", "(Ljava/lang/Object;)Ljava/lang/Object;", null, null);
        m.visitVarInsn(ALOAD, 0);
        m.visitMethodInsn(INVOKESPECIAL, "InterfaceReceivers$Base", "inherited", "()Ljava/lang/String;", true);
        m.visitInsn(ARETURN);
        m.visitMaxs(1, 1);
        Class<?> special = MethodHandles.lookup().defineClass(writer.toByteArray());
        Object heir = java.lang.reflect.Proxy.newProxyInstance(special.getClassLoader(), new Class<?>[] {special}, (p, method, a) -> "proxied");
        MethodHandle call = MethodHandles.lookup().findStatic(special, "call", MethodType.genericMethodType(1));
        for (Object receiver : receivers) {
            try {
                System.out.println("special: " + (Object) call.invokeExact(heir));
                System.out.println("special: " + (Object) call.invokeExact(receiver));
            } catch (Throwable e) {
                System.out.println("special: " + (e instanceof LinkageError ? e : e.getClass()));
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Base stranger = new OnlyBase();
        for (Base base : new Base[] {new First(), stranger}) base.inherited();
        for (String name : new String[] {"own", "inherited", "secret", "toString", "getClass"}) {
            String descriptor = name.equals("getClass") ? "()Ljava/lang/Class;" : "()Ljava/lang/String;";
            run(name, descriptor, new First(), new Second(), stranger, null, new Second(), "text");
            run(name, descriptor, stranger, new First());
        }
        runSpecial(stranger, null, "text");
    }
}
