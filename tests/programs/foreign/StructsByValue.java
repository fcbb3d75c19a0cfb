// Structs of each register class, and more arguments than there are registers, reach C by value and come back whole.
// release: 25
// flags: --enable-native-access=ALL-UNNAMED
import static java.lang.foreign.MemoryLayout.*;
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

@SuppressWarnings("restricted")
public class StructsByValue {
    static final GroupLayout FLOATS = structLayout(JAVA_FLOAT, structLayout(JAVA_FLOAT, JAVA_FLOAT));
    static final GroupLayout REAL_FIRST = structLayout(JAVA_DOUBLE, JAVA_LONG), LONGS = structLayout(JAVA_LONG, JAVA_LONG);
    static final Arena ARENA = Arena.global();

    static MethodHandle function(String name, MemoryLayout result, MemoryLayout... parameters) {
        return Linker.nativeLinker().downcallHandle(SymbolLookup.loaderLookup().findOrThrow(name), FunctionDescriptor.of(result, parameters));
    }

    /** Lists the numbers in a struct, after replacing them if there are new ones. A union counts as its first member. */
    static List<Object> members(MemoryLayout layout, MemorySegment at, Iterator<?> replacements) {
        List<Object> found = new ArrayList<>();
        List<MemoryLayout> parts = switch (layout) {
            case UnionLayout union -> union.memberLayouts().subList(0, 1);
            case StructLayout struct -> struct.memberLayouts();
            case SequenceLayout array -> java.util.Collections.nCopies((int) array.elementCount(), array.elementLayout());
            case PaddingLayout padding -> List.of();
            case ValueLayout value -> {
                if (replacements != null) value.varHandle().set(at, 0L, replacements.next());
                found.add(value.varHandle().get(at, 0L));
                yield List.of();
            }
        };
        for (MemoryLayout part : parts) {
            found.addAll(members(part, at, replacements));
            at = at.asSlice(part.byteSize());
        }
        return found;
    }

    static MemorySegment struct(MemoryLayout layout, Object... values) {
        MemorySegment segment = ARENA.allocate(layout);
        members(layout, segment, List.of(values).iterator());
        return segment;
    }

    static void roundTrip(String name, MemoryLayout layout, Object... values) throws Throwable {
        MethodHandle handle = function(name, layout, layout, JAVA_INT);
        MemorySegment in = struct(layout, values), room = ARENA.allocate(layout.byteSize() + 8, 8).fill((byte) 0x55), out = null;
        SegmentAllocator allocator = SegmentAllocator.prefixAllocator(room);
        List<Object> first = members(layout, (MemorySegment) handle.invokeExact(allocator, in, 100), null);
        for (int i = 0; i < 50_000; i++) out = (MemorySegment) handle.invokeExact(allocator, in, 100);
        System.out.println(name + ": " + first + (first.equals(members(layout, out, null)) ? "" : " but later differs")
            + (members(layout, in, null).equals(List.of(values)) ? "" : ", argument changed")
            + (room.get(JAVA_LONG_UNALIGNED, layout.byteSize()) == 0x5555555555555555L ? "" : ", wrote past the result"));
    }

    public static void main(String[] args) throws Throwable {
        System.loadLibrary("StructsByValue");
        roundTrip("bytes", structLayout(JAVA_BYTE, JAVA_BYTE, JAVA_BYTE), (byte) -1, (byte) 2, (byte) -128);
        roundTrip("shared", structLayout(JAVA_INT, JAVA_FLOAT), -7, 1.25f);
        roundTrip("floats", FLOATS, 1.5f, -2.5f, 3.5f);
        roundTrip("real_first", REAL_FIRST, -0.75, 1L << 40);
        roundTrip("whole_first", structLayout(JAVA_INT, JAVA_INT, JAVA_FLOAT, JAVA_FLOAT), -1, 2, 3.5f, 4.5f);
        roundTrip("either", unionLayout(JAVA_DOUBLE, JAVA_LONG), 0.5);
        roundTrip("large", structLayout(JAVA_LONG, JAVA_DOUBLE, sequenceLayout(3, JAVA_SHORT), paddingLayout(2)),
                  -1L << 40, 2.25, (short) 3, (short) -4, (short) 5);

        MethodHandle tight = function("one_register_short", JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, LONGS, JAVA_LONG);
        System.out.println("one register short: " + (long) tight.invokeExact(1L, 2L, 3L, 4L, 5L, struct(LONGS, 6L, 7L), 8L));

        MethodHandle crowd = function("crowd", JAVA_DOUBLE, JAVA_BYTE, JAVA_FLOAT, JAVA_SHORT, JAVA_DOUBLE, JAVA_INT, JAVA_FLOAT,
            JAVA_LONG, JAVA_DOUBLE, JAVA_CHAR, JAVA_FLOAT, JAVA_BOOLEAN, JAVA_DOUBLE, JAVA_BYTE, JAVA_FLOAT, REAL_FIRST, JAVA_DOUBLE,
            JAVA_SHORT, JAVA_FLOAT, FLOATS, JAVA_DOUBLE);
        MemorySegment mixed = struct(REAL_FIRST, 15.0, -16L), three = struct(FLOATS, 20f, 21f, 22f);
        double sum = 0;
        for (int i = 0; i < 100_000; i++) {
            sum += (double) crowd.invokeExact((byte) i, 2f, (short) -3, 4.0, i, 6f, -7L, 8.0, (char) 0xfff0, 10f, i % 2 == 0, 12.0,
                (byte) -13, 14f, mixed, 17.0, (short) -i, 19f, three, i + 0.5);
        }
        System.out.println("twenty arguments: " + (long) sum);
    }
}
