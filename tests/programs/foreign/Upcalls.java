// C calls Java with values and structs of every class, from Java's threads and from its own. Variadic calls go down.
// release: 25
// flags: --enable-native-access=ALL-UNNAMED -Xmx32m
// exit: 1
// stderr: IllegalStateException: thrown into C
import static java.lang.foreign.MemoryLayout.*;
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

@SuppressWarnings("restricted")
public class Upcalls {
    static { System.loadLibrary("Upcalls"); }

    static final Linker LINKER = Linker.nativeLinker();
    static final FunctionDescriptor INT_TO_INT = FunctionDescriptor.of(JAVA_INT, JAVA_INT);
    static final MethodHandle CALL = function("call", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT));
    static MemorySegment recursion;
    static Object sink;

    static MethodHandle function(String name, FunctionDescriptor type, Linker.Option... options) {
        return LINKER.downcallHandle(SymbolLookup.loaderLookup().or(LINKER.defaultLookup()).findOrThrow(name), type, options);
    }

    static MemorySegment stub(String method, FunctionDescriptor type) throws ReflectiveOperationException {
        return LINKER.upcallStub(MethodHandles.lookup().findStatic(Upcalls.class, method, type.toMethodType()), type, Arena.global());
    }

    static MemorySegment stub(IntUnaryOperator operator, Arena arena) throws ReflectiveOperationException {
        return LINKER.upcallStub(MethodHandles.lookup().findVirtual(IntUnaryOperator.class, "applyAsInt", INT_TO_INT.toMethodType())
            .bindTo(operator), INT_TO_INT, arena);
    }

    static int call(MemorySegment stub, int argument) {
        try {
            return (int) CALL.invokeExact(stub, argument);
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    static int compare(MemorySegment a, MemorySegment b) {
        sink = new byte[500];
        return Integer.compare(a.get(JAVA_INT, 0), b.get(JAVA_INT, 0));
    }

    static MemorySegment copy(MemorySegment struct) {
        return Arena.ofAuto().allocate(struct.byteSize(), 8).copyFrom(struct);
    }

    static float crowd(byte a, float b, short c, double d, char e, double f, boolean g, double h, long i, double j, int k, double l,
                       int m, double n, byte o, double p, float q, long r) {
        System.out.println(List.<Object>of(a, b, c, d, (int) e, f, g, h, i, j, k, l, m, n, o, p, q, r));
        return -q;
    }

    static void sort() throws Throwable {
        int[] numbers = new Random(1).ints(20_000).toArray();
        MemorySegment array = Arena.global().allocateFrom(JAVA_INT, numbers);
        AddressLayout toInt = ADDRESS.withTargetLayout(JAVA_INT);
        function("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS))
            .invokeExact(array, (long) numbers.length, 4L, stub("compare", FunctionDescriptor.of(JAVA_INT, toInt, toInt)));
        Arrays.sort(numbers);
        System.out.println("qsort sorts: " + Arrays.equals(numbers, array.toArray(JAVA_INT)));
    }

    static void echo(String name, MemoryLayout... members) throws Throwable {
        MemorySegment stub = stub("copy", FunctionDescriptor.of(structLayout(members), structLayout(members)));
        System.out.println(name + ": " + (long) function(name, FunctionDescriptor.of(JAVA_LONG, ADDRESS)).invokeExact(stub));
    }

    static void nativeThreads() throws Throwable {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        AtomicLong sum = new AtomicLong();
        IntConsumer add = i -> {
            sink = new byte[20_000];
            threads.add(Thread.currentThread());
            sum.addAndGet(Thread.currentThread().isDaemon() ? i : 0);
        };
        FunctionDescriptor type = FunctionDescriptor.ofVoid(JAVA_INT);
        MethodHandle target = MethodHandles.lookup().findVirtual(IntConsumer.class, "accept", type.toMethodType()).bindTo(add);
        function("in_threads", FunctionDescriptor.ofVoid(ADDRESS)).invokeExact(LINKER.upcallStub(target, type, Arena.global()));
        System.out.println(threads.size() + " daemons added up " + sum + "; still alive: " + threads.stream().anyMatch(Thread::isAlive));
    }

    static WeakReference<Object> targetOfClosedStub() throws Throwable {
        try (Arena arena = Arena.ofConfined()) {
            int[] captured = {41};
            System.out.println("a short-lived stub: " + call(stub(i -> captured[i], arena), 0));
            return new WeakReference<>(captured);
        }
    }

    static void variadic(int pairs) throws Throwable {
        MemorySegment out = Arena.global().allocate(400);
        List<MemoryLayout> layouts = new ArrayList<>(List.of(ADDRESS, JAVA_LONG, ADDRESS));
        List<Object> arguments = new ArrayList<>(List.of(out, out.byteSize(), Arena.global().allocateFrom(" %d %.1f".repeat(pairs))));
        IntStream.range(0, pairs).forEach(i -> {
            layouts.addAll(List.of(JAVA_INT, JAVA_DOUBLE));
            arguments.addAll(List.of(-i, i + 0.5));
        });
        Object length = function("snprintf", FunctionDescriptor.of(JAVA_INT, layouts.toArray(MemoryLayout[]::new)),
            Linker.Option.firstVariadicArg(3)).invokeWithArguments(arguments);
        System.out.println("snprintf " + length + ":" + out.getString(0));
    }

    public static void main(String[] args) throws Throwable {
        sort();
        echo("longs", JAVA_LONG, JAVA_LONG);
        echo("doubles", JAVA_DOUBLE, JAVA_DOUBLE);
        echo("real_first", JAVA_DOUBLE, JAVA_LONG);
        echo("whole_first", JAVA_INT, JAVA_INT, JAVA_FLOAT);
        echo("large", JAVA_LONG, JAVA_LONG, JAVA_LONG);
        System.out.println((float) function("crowd", FunctionDescriptor.of(JAVA_FLOAT, ADDRESS)).invokeExact(stub("crowd",
            FunctionDescriptor.of(JAVA_FLOAT, JAVA_BYTE, JAVA_FLOAT, JAVA_SHORT, JAVA_DOUBLE, JAVA_CHAR, JAVA_DOUBLE, JAVA_BOOLEAN,
                JAVA_DOUBLE, JAVA_LONG, JAVA_DOUBLE, JAVA_INT, JAVA_DOUBLE, JAVA_INT, JAVA_DOUBLE, JAVA_BYTE, JAVA_DOUBLE, JAVA_FLOAT,
                JAVA_LONG))));
        for (int pairs : new int[] {0, 2, 9, 20}) variadic(pairs);

        recursion = stub(depth -> depth > 0 ? call(recursion, depth - 1) : (int) StackWalker.getInstance()
            .walk(frames -> frames.filter(frame -> frame.getMethodName().equals("call")).count()).longValue(), Arena.global());
        System.out.println("nested calls and their frames: " + IntStream.range(0, 300).map(i -> call(recursion, 20)).distinct().boxed().toList());
        nativeThreads();

        WeakReference<Object> target = targetOfClosedStub();
        System.gc();
        System.out.println("its target is freed: " + target.refersTo(null));
        call(stub(i -> { throw new IllegalStateException("thrown into C"); }, Arena.global()), 0);
        System.out.println("survived an exception in an upcall");
    }
}
