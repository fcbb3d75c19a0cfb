// Method handles find, adapt and combine methods; call sites can be retargeted.
import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.util.*;

@SuppressWarnings("overrides") public class Handles {
    static class Tank { long litres; Tank(long litres) { this.litres = litres; } private long fill(int more) { return litres += more; } }
    static int level = 4;

    static String mix(byte b, long l, float f, Object o, double d, char c) { return b + "," + l + "," + f + "," + o + "," + d + "," + c; }
    static boolean negative(int n) { return n < 0; }
    static int recover(ArithmeticException e, int a) { return -a; }
    static long step(long product, int index) { return product * (index + 1); }
    @Override public String toString() { return "handles"; }
    @Override public boolean equals(Object other) { return true; }

    interface Attempt { Object run() throws Throwable; }

    static void show(String what, Attempt attempt) {
        try {
            System.out.println(what + ": " + attempt.run());
        } catch (Throwable t) {
            System.out.println(what + ": " + t.getClass().getSimpleName());
        }
    }

    public static void main(String[] args) throws Throwable {
        Lookup lookup = lookup();
        MethodType binary = methodType(int.class, int.class, int.class), unary = methodType(int.class, int.class);
        MethodHandle divide = lookup.findStatic(Math.class, "floorDiv", binary), negate = lookup.findStatic(Math.class, "negateExact", unary);
        MethodHandle mix = lookup.findStatic(Handles.class, "mix", methodType(String.class, byte.class, long.class, float.class, Object.class, double.class, char.class));
        MethodHandle fill = lookup.findVirtual(Tank.class, "fill", methodType(long.class, int.class));
        Tank tank = (Tank) lookup.findConstructor(Tank.class, methodType(void.class, long.class)).invokeExact(1L << 33);

        show("exact " + mix.type(), () -> (String) mix.invokeExact((byte) -1, 1L << 40, 0.5f, (Object) "o", -0.0, 'c'));
        show("converted", () -> mix.invoke(Byte.valueOf((byte) 2), 3, 4L, 5, 6f, Character.valueOf('7')));
        show("inexact", () -> (long) divide.invokeExact(7, 2));
        show("bad cast", () -> fill.invoke((Object) "tank", 1));
        show("null receiver", () -> fill.invoke(null, 1));
        show("bound", () -> fill.bindTo(tank).invokeWithArguments(8) + " " + lookup.findGetter(Tank.class, "litres", long.class).invoke(tank));
        show("static field", () -> { lookup.findStaticSetter(Handles.class, "level", int.class).invokeExact(9); return level; });
        show("interface", () -> lookup.findVirtual(CharSequence.class, "length", methodType(int.class)).invoke(new StringBuilder("seven")));
        show("special", () -> lookup.findSpecial(Object.class, "equals", methodType(boolean.class, Object.class), Handles.class).invoke(new Handles(), "x"));
        show("varargs", () -> lookup.findStatic(Arrays.class, "asList", methodType(List.class, Object[].class)).invoke(1, 2L, new Handles()));
        show("spread", () -> divide.asSpreader(int[].class, 2).invoke(new int[] {-7, 2}));
        show("permuted", () -> permuteArguments(divide, binary, 1, 0).invoke(3, 100));
        show("filtered", () -> filterArguments(insertArguments(divide, 1, 4), 0, negate).invoke(9));
        show("folded", () -> foldArguments(divide, negate).invoke(6));
        show("explicit cast", () -> (byte) explicitCastArguments(negate, methodType(byte.class, double.class)).invokeExact(200.9));
        MethodHandle abs = guardWithTest(lookup.findStatic(Handles.class, "negative", methodType(boolean.class, int.class)), negate, identity(int.class));
        show("guarded often", () -> { int sum = 0; for (int n = -300; n < 300; n++) sum += (int) abs.invokeExact(n); return sum; });
        MethodHandle recover = lookup.findStatic(Handles.class, "recover", methodType(int.class, ArithmeticException.class, int.class));
        show("caught", () -> catchException(divide, ArithmeticException.class, recover).invoke(5, 0));
        MethodHandle step = lookup.findStatic(Handles.class, "step", methodType(long.class, long.class, int.class));
        show("loop", () -> countedLoop(constant(int.class, 20), constant(long.class, 1L), step).invoke());
        MutableCallSite site = new MutableCallSite(negate);
        MethodHandle current = site.dynamicInvoker();
        show("call site", () -> (int) current.invokeExact(12));
        site.setTarget(abs);
        show("retargeted", () -> (int) current.invokeExact(12));
        show("revealed", () -> lookup.revealDirect(divide));
        show("missing", () -> lookup.findStatic(Math.class, "floorDiv", unary));
        show("forbidden", () -> publicLookup().findVirtual(Tank.class, "fill", methodType(long.class, int.class)));
    }
}
