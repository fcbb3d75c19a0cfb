// jars: asm.jar
// A method must release just the monitors that it took. One that does not gets an IllegalMonitorStateException, and
// leaves nothing locked behind.
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.*;
import org.objectweb.asm.*;

public class UnbalancedMonitors {
    static int serial;

    // Each letter is a step: E and X enter and exit the argument's monitor, e and x that of the method's own class.
    static Method make(int flags, String steps) throws Exception {
        String name = "Made" + serial++;
        ClassWriter writer = new ClassWriter(0);
        writer.visit(V1_5, ACC_PUBLIC, name, null, "java/lang/Object", null);
        MethodVisitor m = writer.visitMethod(ACC_PUBLIC | ACC_STATIC | flags, "run", "(Ljava/lang/Object;)Ljava/lang/Object;", null, null);
        for (char step : steps.toCharArray()) {
            if (step == 'E' || step == 'X') m.visitVarInsn(ALOAD, 0);
            if (step == 'e' || step == 'x') m.visitLdcInsn(org.objectweb.asm.Type.getObjectType(name));
            if (step == 'T') m.visitInsn(ACONST_NULL);
            m.visitInsn(switch (step) { case 'E', 'e' -> MONITORENTER; case 'X', 'x' -> MONITOREXIT; default -> ATHROW; });
        }
        m.visitLdcInsn("returns");
        m.visitInsn(ARETURN);
        m.visitMaxs(1, 1);
        return MethodHandles.lookup().defineClass(writer.toByteArray()).getMethod("run", Object.class);
    }

    static void run(String what, int flags, String steps, Object lock) throws Exception {
        Method method = make(flags, steps);
        Object outcome;
        try {
            outcome = method.invoke(null, lock);
        } catch (InvocationTargetException e) {
            outcome = e.getCause().getClass().getSimpleName();
        }
        System.out.println(what + ": " + outcome + ", holds " + Thread.holdsLock(lock) + " " + Thread.holdsLock(method.getDeclaringClass()));
    }

    public static void main(String[] args) throws Exception {
        run("balanced", 0, "EEXX", new Object());
        run("crossed", 0, "EeXx", new Object());
        run("returns holding one", 0, "E", new Object());
        run("returns holding three", 0, "EeE", new Object());
        run("throws holding one", 0, "ET", new Object());
        run("exits once too often", 0, "EXX", new Object());
        run("synchronized, balanced", ACC_SYNCHRONIZED, "eExX", new Object());
        run("synchronized, throws", ACC_SYNCHRONIZED, "T", new Object());
        run("synchronized, returns holding one", ACC_SYNCHRONIZED, "E", new Object());
        run("synchronized, throws holding one", ACC_SYNCHRONIZED, "ET", new Object());
        run("synchronized, gives up its own", ACC_SYNCHRONIZED, "x", new Object());
        run("synchronized, gives up its own and throws", ACC_SYNCHRONIZED, "xT", new Object());
        Object outer = new Object();
        synchronized (outer) {
            run("exits the caller's", 0, "X", outer);
            run("returns holding the caller's again", 0, "E", outer);
        }
        System.out.println("at the end: holds " + Thread.holdsLock(outer));
    }
}
