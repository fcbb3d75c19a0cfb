// Calls two small functions of the C library through the foreign linker, again and again.
// release: 25
// flags: --enable-native-access=ALL-UNNAMED
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;

public class HotDowncall {
    private static final int ROUNDS = 500, CALLS = 100_000;
    private static final MethodHandle ABS = libc("abs", FunctionDescriptor.of(JAVA_INT, JAVA_INT));
    private static final MethodHandle STRLEN = libc("strlen", FunctionDescriptor.of(JAVA_LONG, ADDRESS));

    @SuppressWarnings("restricted")
    private static MethodHandle libc(String name, FunctionDescriptor type) {
        return Linker.nativeLinker().downcallHandle(Linker.nativeLinker().defaultLookup().findOrThrow(name), type);
    }

    private static long round(MemorySegment text) throws Throwable {
        long sum = 0;
        for (int i = 0; i < CALLS; i++) {
            sum += (int) ABS.invokeExact(CALLS / 2 - i) + (long) STRLEN.invokeExact(text);
        }
        return sum;
    }

    public static void main(String[] args) throws Throwable {
        long sum = 0;
        for (int round = 0; round < ROUNDS; round++) {
            try (Arena arena = Arena.ofConfined()) {
                sum += round(arena.allocateFrom("round " + round));
            }
        }
        System.out.println(sum);
    }
}
