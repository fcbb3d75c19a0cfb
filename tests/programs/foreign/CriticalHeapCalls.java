// A critical downcall works in place on Java arrays and their slices, while another thread keeps the collector moving them.
// release: 25
// flags: --enable-native-access=ALL-UNNAMED -Xmx32m
import static java.lang.foreign.MemorySegment.ofArray;
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

@SuppressWarnings("restricted")
public class CriticalHeapCalls {
    static { System.loadLibrary("CriticalHeapCalls"); }

    static final Linker.Option ON_HEAP = Linker.Option.critical(true);
    static final FunctionDescriptor TWO_POINTERS = FunctionDescriptor.of(JAVA_LONG, ADDRESS, ADDRESS);
    static final MethodHandle ADD_EACH = function("add_each", FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, JAVA_LONG), ON_HEAP);
    static final MethodHandle DISTANCE = function("distance", TWO_POINTERS, ON_HEAP);
    static final MethodHandle GATHER = function("gather",
        FunctionDescriptor.of(JAVA_DOUBLE, ADDRESS, ADDRESS, ADDRESS, ADDRESS, ADDRESS, ADDRESS, ADDRESS, ADDRESS), ON_HEAP);
    static final MethodHandle FAIL_WITH = function("fail_with", FunctionDescriptor.of(JAVA_INT, ADDRESS), ON_HEAP,
        Linker.Option.captureCallState("errno"));
    static volatile boolean done;
    static Object sink;

    static MethodHandle function(String name, FunctionDescriptor type, Linker.Option... options) {
        return Linker.nativeLinker().downcallHandle(SymbolLookup.loaderLookup().findOrThrow(name), type, options);
    }

    public static void main(String[] args) throws Throwable {
        int[] ones = {1, 1, 1, 1, 1, 1};
        ADD_EACH.invokeExact(ofArray(ones).asSlice(4), ofArray(ones), 5L);
        System.out.println("two views of one array: " + Arrays.toString(ones) + ", "
            + (long) DISTANCE.invokeExact(ofArray(ones).asSlice(4), ofArray(ones).asSlice(24)) + " bytes apart");
        System.out.println("small native addresses: " + (long) DISTANCE.invokeExact(MemorySegment.NULL, MemorySegment.ofAddress(1)));

        Thread litterer = Thread.ofPlatform().start(() -> { while (!done) sink = new byte[5000]; });
        MemorySegment offHeap = Arena.global().allocateFrom(JAVA_INT, java.util.stream.IntStream.range(0, 500).toArray());
        int wrongArrays = 0, wrongSums = 0, wrongErrno = 0;
        for (int i = 0; i < 100_000; i++) {
            int[] fresh = new int[502];
            fresh[500] = i;
            ADD_EACH.invokeExact(ofArray(fresh).asSlice(4), offHeap, 500L);
            if (fresh[0] != 0 || fresh[2] != 1 || fresh[500] != i + 499 || fresh[501] != 0) wrongArrays++;

            double[] result = {-1};
            double sum = (double) GATHER.invokeExact(ofArray(new byte[] {0, -1}).asSlice(1), ofArray(new short[] {-2}),
                ofArray(new char[] {0xffff}), ofArray(new int[] {i}), ofArray(new long[] {4}), ofArray(new float[] {0.5f}),
                ofArray(new double[] {0.25}), ofArray(result));
            if (sum != 65536.75 + i || result[0] != sum) wrongSums++;

            int[] state = new int[(int) Linker.Option.captureStateLayout().byteSize() / 4];
            if ((int) FAIL_WITH.invokeExact(ofArray(state), ofArray(new int[] {1 + i % 90})) != -1 || state[0] != 1 + i % 90) wrongErrno++;
        }
        done = true;
        litterer.join();
        System.out.println("wrong: " + wrongArrays + " arrays, " + wrongSums + " sums, " + wrongErrno + " errno values");

        for (MethodHandle handle : new MethodHandle[] {function("distance", TWO_POINTERS), function("distance", TWO_POINTERS, Linker.Option.critical(false))}) {
            try {
                System.out.println((long) handle.invokeExact(ofArray(ones), offHeap));
            } catch (IllegalArgumentException e) {
                System.out.println("refused without heap access");
            }
        }
    }
}
