// Hot downcalls to the C library return values of every width, and capture each thread's errno straight after the call.
// release: 25
// flags: --enable-native-access=ALL-UNNAMED -Xmx64m
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.util.concurrent.FutureTask;

@SuppressWarnings("restricted")
public class LibcAndErrno {
    static final Linker LINKER = Linker.nativeLinker();
    static final Linker.Option CAPTURE = Linker.Option.captureCallState("errno");
    static final StructLayout STATE = Linker.Option.captureStateLayout(), QUOTIENT = MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG);
    static final VarHandle ERRNO = STATE.varHandle(MemoryLayout.PathElement.groupElement("errno"));

    static MethodHandle libc(String name, FunctionDescriptor type, Linker.Option... options) {
        return LINKER.downcallHandle(LINKER.defaultLookup().findOrThrow(name), type, options);
    }

    static final MethodHandle STRLEN = libc("strlen", FunctionDescriptor.of(JAVA_LONG, ADDRESS));
    static final MethodHandle STRCHR = libc("strchr", FunctionDescriptor.of(ADDRESS, ADDRESS, JAVA_INT));
    static final MethodHandle HTONS = libc("htons", FunctionDescriptor.of(JAVA_SHORT, JAVA_SHORT));
    static final MethodHandle LDEXP = libc("ldexp", FunctionDescriptor.of(JAVA_DOUBLE, JAVA_DOUBLE, JAVA_INT));
    static final MethodHandle FMAF = libc("fmaf", FunctionDescriptor.of(JAVA_FLOAT, JAVA_FLOAT, JAVA_FLOAT, JAVA_FLOAT));
    static final MethodHandle LDIV = libc("ldiv", FunctionDescriptor.of(QUOTIENT, JAVA_LONG, JAVA_LONG));
    static final MethodHandle CLOSE = libc("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT), CAPTURE);
    static final MethodHandle STRTOL = libc("strtol", FunctionDescriptor.of(JAVA_LONG, ADDRESS, ADDRESS, JAVA_INT), CAPTURE);
    static final MethodHandle STRTOD = libc("strtod", FunctionDescriptor.of(JAVA_DOUBLE, ADDRESS, ADDRESS), CAPTURE);
    static final MethodHandle READ = libc("read", FunctionDescriptor.of(JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG));
    static final MethodHandle WRITE = libc("write", FunctionDescriptor.of(JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG));
    static final MethodHandle PIPE = libc("pipe", FunctionDescriptor.of(JAVA_INT, ADDRESS));
    static final int EBADF = 9, ERANGE = 34;
    static Object sink;

    static int failures() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment closing = arena.allocate(STATE), parsing = arena.allocate(STATE), huge = arena.allocateFrom("9".repeat(320));
            int wrong = 0;
            for (int i = 0; i < 30_000; i++) {
                closing.fill((byte) 0);
                parsing.fill((byte) 0);
                if ((int) CLOSE.invokeExact(closing, -1) != -1) wrong++;
                if (i % 2 == 0 ? (long) STRTOL.invokeExact(parsing, huge, MemorySegment.NULL, 10) != Long.MAX_VALUE
                        : (double) STRTOD.invokeExact(parsing, huge, MemorySegment.NULL) != Double.POSITIVE_INFINITY) wrong++;
                sink = new byte[3000];
                if ((int) ERRNO.get(closing, 0L) != EBADF || (int) ERRNO.get(parsing, 0L) != ERANGE) wrong++;
            }
            return wrong;
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) throws Throwable {
        Arena arena = Arena.ofShared();
        MemorySegment text = arena.allocateFrom("se\u00f1al y ruido"), pair = arena.allocate(QUOTIENT);
        SegmentAllocator intoPair = SegmentAllocator.prefixAllocator(pair);
        int wrong = 0;
        for (int i = 0; i < 200_000; i++) {
            if ((long) STRLEN.invokeExact(text.asSlice(i % 15)) != 14 - i % 15) wrong++;
            if ((short) HTONS.invokeExact((short) i) != Short.reverseBytes((short) i)) wrong++;
            if ((double) LDEXP.invokeExact((double) i, -3) != i / 8.0 || (float) FMAF.invokeExact((float) i, 2f, -0.5f) != 2f * i - 0.5f) wrong++;
            MemorySegment result = (MemorySegment) LDIV.invokeExact(intoPair, (long) -i << 32, 7L);
            if (result.get(JAVA_LONG, 0) != ((long) -i << 32) / 7 || result.get(JAVA_LONG, 8) != ((long) -i << 32) % 7) wrong++;
        }
        System.out.println("wrong results: " + wrong);
        System.out.println("pointers: " + ((MemorySegment) STRCHR.invokeExact(text, (int) 'r')).reinterpret(6).getString(0)
            + ", null " + ((MemorySegment) STRCHR.invokeExact(text, (int) 'x')).equals(MemorySegment.NULL));

        FutureTask<Integer> platform = new FutureTask<>(LibcAndErrno::failures), virtual = new FutureTask<>(LibcAndErrno::failures);
        Thread.ofPlatform().start(platform);
        Thread.ofVirtual().start(virtual);
        System.out.println("wrong errno in three threads: " + failures() + " " + platform.get() + " " + virtual.get());

        MemorySegment ends = arena.allocate(JAVA_INT, 2), received = arena.allocate(8);
        if ((int) PIPE.invokeExact(ends) != 0) throw new AssertionError("no pipe");
        Thread reader = Thread.ofPlatform().start(() -> {
            try {
                long ignored = (long) READ.invokeExact(ends.get(JAVA_INT, 0), received, 2L);
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        });
        Thread.sleep(100);
        System.gc();
        long written = (long) WRITE.invokeExact(ends.get(JAVA_INT, 4), text, 2L);
        reader.join();
        System.out.println("collected while a thread was blocked in C, which then read " + written + ": " + received.getString(0));
        arena.close();
        try {
            long ignored = (long) STRLEN.invokeExact(text);
        } catch (IllegalStateException e) {
            System.out.println("a closed segment is refused");
        }
    }
}
