// A new object can be reached in a second way at once: through a conditional, or as memory of another type.
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.function.IntUnaryOperator;

public class NewObjectAliases {
    static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    static final boolean VIEWS_ARE_ATOMIC = INTS.isAccessModeSupported(VarHandle.AccessMode.GET_VOLATILE);
    static final Cell OLD = new Cell();

    static class Cell {
        int number;
        Object reference;
    }

    static Cell clearedField(int i, Cell other) {
        Cell fresh = new Cell();
        Cell either = (i & 1) == 0 ? fresh : other;
        either.number = 5;
        either.reference = other;
        fresh.number = 0;
        fresh.reference = null;
        return fresh;
    }

    static int bytesAsInt(int i) {
        byte[] bytes = {(byte) i, 2, 3, 4};
        return (VIEWS_ARE_ATOMIC ? (int) INTS.getVolatile(bytes, 0) : (int) INTS.get(bytes, 0)) - (i & 0xff);
    }

    static void check(String name, int expected, IntUnaryOperator f) {
        int wrong = 0;
        for (int i = 0; i < 300_000; i++) if (f.applyAsInt(i) != expected) wrong++;
        System.out.println(name + ": " + wrong + " wrong");
    }

    public static void main(String[] args) {
        Cell[] cells = new Cell[64];
        check("fields", 0, i -> {
            cells[i & 63] = clearedField(i, OLD);
            Cell earlier = cells[(i + 62) & 63];
            return earlier == null ? 0 : earlier.number + (earlier.reference == null ? 0 : 1);
        });
        check("bytes as an int", 0x04030200, NewObjectAliases::bytesAsInt);
    }
}
