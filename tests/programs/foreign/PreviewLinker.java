// The part of the linker that is the same in JDK 21's preview: downcalls, structs, errno, variadic calls and upcalls.
// release: 21
// flags: --enable-preview --enable-native-access=ALL-UNNAMED
import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;

@SuppressWarnings({"preview", "restricted"})
public class PreviewLinker {
    static MethodHandle libc(String name, FunctionDescriptor type, Linker.Option... options) {
        return Linker.nativeLinker().downcallHandle(Linker.nativeLinker().defaultLookup().find(name).orElseThrow(), type, options);
    }

    static int compare(MemorySegment a, MemorySegment b) {
        return a.reinterpret(1).get(ValueLayout.JAVA_BYTE, 0) - b.reinterpret(1).get(ValueLayout.JAVA_BYTE, 0);
    }

    public static void main(String[] args) throws Throwable {
        Arena arena = Arena.ofAuto();
        MethodHandle labs = libc("labs", FunctionDescriptor.of(ValueLayout.JAVA_LONG, ValueLayout.JAVA_LONG));
        long sum = 0;
        for (long i = 0; i < 100_000; i++) sum += (long) labs.invokeExact(-i);
        System.out.println("labs: " + sum);

        MemorySegment quotient = (MemorySegment) libc("ldiv", FunctionDescriptor.of(MemoryLayout.structLayout(ValueLayout.JAVA_LONG, ValueLayout.JAVA_LONG),
            ValueLayout.JAVA_LONG, ValueLayout.JAVA_LONG)).invoke(arena, 47L, 5L);
        System.out.println("ldiv: " + Arrays.toString(quotient.toArray(ValueLayout.JAVA_LONG)));

        MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
        Object closed = libc("close", FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.JAVA_INT), Linker.Option.captureCallState("errno")).invoke(state, -1);
        System.out.println("close: " + closed + ", errno " + state.get(ValueLayout.JAVA_INT, 0));

        MemorySegment text = arena.allocate(8), format = arena.allocate(8).copyFrom(MemorySegment.ofArray("%d%.1f".getBytes()));
        libc("sprintf", FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.ADDRESS, ValueLayout.ADDRESS, ValueLayout.JAVA_INT, ValueLayout.JAVA_DOUBLE), Linker.Option.firstVariadicArg(2))
            .invoke(text, format, 9731, 2.5);
        FunctionDescriptor order = FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.ADDRESS, ValueLayout.ADDRESS);
        MethodHandle compare = MethodHandles.lookup().findStatic(PreviewLinker.class, "compare", order.toMethodType());
        libc("qsort", FunctionDescriptor.ofVoid(ValueLayout.ADDRESS, ValueLayout.JAVA_LONG, ValueLayout.JAVA_LONG, ValueLayout.ADDRESS))
            .invoke(text, 7L, 1L, Linker.nativeLinker().upcallStub(compare, order, arena));
        System.out.println("sprintf and qsort: " + new String(text.asSlice(0, 7).toArray(ValueLayout.JAVA_BYTE)));
    }
}
