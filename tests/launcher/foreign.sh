# shellcheck shell=bash disable=SC2154 # The variables are those of ./run.
# Uses of the foreign linker that HotSpot cannot be compared on, since it crashes.

# Portable code may ask to capture no state at all. That call works, and one of the same type still captures errno.
write CapturesNothing.java 'import static java.lang.foreign.ValueLayout.*;
import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
public class CapturesNothing {
    static MethodHandle close(String... captured) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow("close"), FunctionDescriptor.of(JAVA_INT, JAVA_INT),
            Linker.Option.captureCallState(captured));
    }
    static final MethodHandle QUIET = close(), CAPTURING = close("errno");
    static String run(boolean captures) throws Throwable {
        MemorySegment state = Arena.ofAuto().allocate(Linker.Option.captureStateLayout());
        int sum = 0;
        for (int i = 0; i < 50_000; i++) sum += captures ? (int) CAPTURING.invokeExact(state, -1) : (int) QUIET.invokeExact(state, -1);
        return sum + ", errno " + state.get(JAVA_INT, 0);
    }
    public static void main(String[] args) throws Throwable {
        System.out.println("nothing: " + run(false));
        System.out.println("errno: " + run(true));
    }
}'
javac -d foreign CapturesNothing.java
prints $'nothing: -50000, errno 0\nerrno: -50000, errno 9' -Xbatch --enable-native-access=ALL-UNNAMED -cp foreign CapturesNothing
