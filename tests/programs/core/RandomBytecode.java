// jars: asm.jar
// Seeded random methods shuffle, store and branch with full operand stacks, in ways that javac never does.
import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

public class RandomBytecode {
    static final String TYPES = "IJFDA", SELF = "RandomBytecode";
    static final int COUNTERS = 20;
    static long hash;

    public static void take(int value) { hash = hash * 31 + value; }
    public static void take(long value) { hash = hash * 31 + value; }
    public static void take(float value) { take(Float.floatToIntBits(value)); }
    public static void take(double value) { take(Double.doubleToLongBits(value)); }
    public static void take(int[] value) { take(value == null ? -1 : value.length); }
    public static int[] make(int size) { return size % 7 == 0 ? null : new int[size & 3]; }

    final Random random;
    final MethodVisitor code;
    final List<Character> stack = new ArrayList<>();
    int floor, loops;

    RandomBytecode(Random random, MethodVisitor code) {
        this.random = random;
        this.code = code;
    }

    static Type type(char t) { return Type.getType(t == 'A' ? "[I" : String.valueOf(t)); }
    char anyType() { return TYPES.charAt(random.nextInt(5)); }
    int local(char t) { return TYPES.indexOf(t) * 4 + 2 * random.nextInt(2); }
    int pick(int... choices) { return choices[random.nextInt(choices.length)]; }
    char pop() { return stack.remove(stack.size() - 1); }

    void constant(char t) {
        int n = pick(0, 1, -1, 2, 7, 33, Integer.MIN_VALUE);
        switch (t) {
            case 'I' -> code.visitLdcInsn(n);
            case 'J' -> code.visitLdcInsn((long) n << pick(0, 0, 32));
            case 'F' -> code.visitLdcInsn(n == 7 ? Float.NaN : n / 2f);
            case 'D' -> code.visitLdcInsn(n == 7 ? Double.NaN : n / 2.0);
            default -> {
                code.visitLdcInsn(n);
                code.visitMethodInsn(INVOKESTATIC, SELF, "make", "(I)[I", false);
            }
        }
    }

    void push(char t) {
        if (random.nextInt(3) == 0) constant(t);
        else code.visitVarInsn(type(t).getOpcode(ILOAD), local(t));
        stack.add(t);
    }

    void consume() {
        char t = pop();
        if (random.nextBoolean()) code.visitVarInsn(type(t).getOpcode(ISTORE), local(t));
        else code.visitMethodInsn(INVOKESTATIC, SELF, "take", "(" + type(t) + ")V", false);
    }

    /** Where the top `slots` slots start, or -1 if that is inside a value or below the floor. */
    int start(int slots) {
        int at = stack.size();
        while (slots > 0 && at > floor) slots -= type(stack.get(--at)).getSize();
        return slots == 0 ? at : -1;
    }

    void shuffle() {
        int copied = pick(1, 2), under = pick(0, 1, 2), from = start(copied), to = start(copied + under);
        if (from < 0 || to < 0) return;
        boolean swap = copied == 1 && under == 1 && random.nextBoolean();
        code.visitInsn(swap ? SWAP : (copied == 1 ? DUP : DUP2) + under);
        stack.addAll(to, new ArrayList<>(stack.subList(from, stack.size())));
        if (swap) pop();
    }

    void operate() {
        char t = stack.get(stack.size() - 1);
        if (t == 'A') return;
        if (random.nextInt(4) == 0) {
            int from = TYPES.indexOf(pop()), which = random.nextInt(3);
            code.visitInsn(I2L + 3 * from + which);
            stack.add(TYPES.charAt(which < from ? which : which + 1));
            return;
        }
        push(t);
        pop();
        boolean bitwise = (t == 'I' || t == 'J') && random.nextInt(3) == 0;
        code.visitInsn(type(t).getOpcode(bitwise ? pick(IAND, IOR, IXOR) : pick(IADD, ISUB, IMUL, IADD, ISUB, IDIV, IREM)));
    }

    void branch(int depth) {
        char t = pop();
        Label skip = new Label();
        push(t);
        pop();
        if (t == 'J') code.visitInsn(LCMP);
        if (t == 'F' || t == 'D') code.visitInsn((t == 'F' ? FCMPL : DCMPL) + random.nextInt(2));
        code.visitJumpInsn(t == 'A' ? pick(IF_ACMPEQ, IF_ACMPNE) : (t == 'I' ? IF_ICMPEQ : IFEQ) + random.nextInt(6), skip);
        block(depth + 1);
        code.visitLabel(skip);
    }

    void loop(int depth) {
        int counter = COUNTERS + loops++;
        Label test = new Label(), end = new Label();
        code.visitInsn(ICONST_0);
        code.visitVarInsn(ISTORE, counter);
        code.visitLabel(test);
        code.visitVarInsn(ILOAD, counter);
        if (random.nextInt(3) == 0) {
            code.visitVarInsn(ALOAD, local('A'));
            code.visitInsn(ARRAYLENGTH);
        } else {
            code.visitInsn(ICONST_3);
        }
        code.visitJumpInsn(IF_ICMPGE, end);
        block(depth + 1);
        code.visitIincInsn(counter, 1);
        code.visitJumpInsn(GOTO, test);
        code.visitLabel(end);
    }

    /** Leaves the stack as it found it. */
    void block(int depth) {
        int outer = floor;
        floor = stack.size();
        for (int steps = depth == 0 ? 60 : random.nextInt(12); steps > 0; steps--) {
            switch (stack.size() == floor ? 0 : random.nextInt(depth < 2 ? 13 : 11)) {
                case 0, 1, 2 -> push(anyType());
                case 3, 4 -> consume();
                case 5, 6, 7 -> shuffle();
                case 8, 9 -> operate();
                case 10 -> code.visitIincInsn(local('I'), pick(1, -3));
                case 11 -> branch(depth);
                default -> loop(depth);
            }
        }
        while (stack.size() > floor) consume();
        floor = outer;
    }

    void method() {
        for (int local = 0; local < COUNTERS; local += 2) {
            char t = TYPES.charAt(local / 4);
            constant(t);
            code.visitVarInsn(type(t).getOpcode(ISTORE), local);
        }
        Label from = new Label(), to = new Label(), handler = new Label(), end = new Label();
        code.visitTryCatchBlock(from, to, handler, "java/lang/RuntimeException");
        code.visitLabel(from);
        block(0);
        code.visitLabel(to);
        code.visitJumpInsn(GOTO, end);
        code.visitLabel(handler);
        code.visitInsn(POP);
        code.visitLabel(end);
        for (int local = 0; local < COUNTERS; local += 2) {
            Type type = type(TYPES.charAt(local / 4));
            code.visitVarInsn(type.getOpcode(ILOAD), local);
            code.visitMethodInsn(INVOKESTATIC, SELF, "take", "(" + type + ")V", false);
        }
        code.visitInsn(RETURN);
        code.visitMaxs(0, 0);
    }

    public static void main(String[] args) throws Exception {
        int classes = args.length > 0 ? Integer.parseInt(args[0]) : 8;
        for (int seed = 0; seed < classes; seed++) {
            Random random = new Random(seed);
            ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            writer.visit(V1_5, ACC_PUBLIC, "Made" + seed, null, "java/lang/Object", null);
            for (int i = 0; i < 100; i++)
                new RandomBytecode(random, writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "run" + i, "()V", null, null)).method();
            Class<?> made = java.lang.invoke.MethodHandles.lookup().defineClass(writer.toByteArray());
            for (int i = 0; i < 100; i++) made.getMethod("run" + i).invoke(null);
            System.out.println(seed + ": " + hash);
        }
    }
}
