// Loops over memory outside the heap, of a confined and of a shared arena: fills it, sums it, and updates structs in it.
// release: 25
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.foreign.MemoryLayout.PathElement;
import java.lang.invoke.VarHandle;

public class SegmentLoop {
    private static final int ROUNDS = 4000, COUNT = 1 << 16;
    private static final StructLayout POINT = MemoryLayout.structLayout(JAVA_INT.withName("x"), JAVA_INT.withName("y"));
    private static final VarHandle X = POINT.arrayElementVarHandle(PathElement.groupElement("x"));
    private static final VarHandle Y = POINT.arrayElementVarHandle(PathElement.groupElement("y"));

    private static void fill(MemorySegment ints, int seed) {
        for (int i = 0; i < COUNT; i++) {
            ints.setAtIndex(JAVA_INT, i, i ^ seed);
        }
    }

    private static void shear(MemorySegment points) {
        for (long i = 0; i < points.byteSize() / POINT.byteSize(); i++) {
            X.set(points, 0L, i, (int) X.get(points, 0L, i) + 3 * (int) Y.get(points, 0L, i));
        }
    }

    private static long sum(MemorySegment ints) {
        long sum = 0;
        for (long offset = 0; offset < ints.byteSize(); offset += Integer.BYTES) {
            sum += ints.get(JAVA_INT, offset);
        }
        return sum;
    }

    public static void main(String[] args) {
        long total = 0;
        for (boolean shared : new boolean[] {false, true}) {
            try (Arena arena = shared ? Arena.ofShared() : Arena.ofConfined()) {
                MemorySegment ints = arena.allocate(JAVA_INT, COUNT);
                for (int round = 0; round < ROUNDS; round++) {
                    fill(ints, round);
                    shear(ints);
                    total += sum(ints);
                }
            }
        }
        System.out.println(total);
    }
}
