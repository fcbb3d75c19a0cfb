import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Seeded damage to a class file. Most of it is slight and lies in the methods, so that some passes the verifier. */
final class Alteration {
    private static final int VERSION_AT = 7;
    private static final int POOL_COUNT_AT = 8;
    private static final int[] CONSTANT_SIZES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

    private Alteration() {}

    static byte[] of(byte[] sound, Dice dice) {
        if (dice.oneIn(10)) {
            return Arrays.copyOf(sound, dice.below(sound.length));
        }
        byte[] bytes = sound.clone();
        if (dice.oneIn(8)) {
            bytes[VERSION_AT] = (byte) dice.between(45, 55);
        }
        List<Integer> code = codeOffsets(sound);
        do {
            change(bytes, code.isEmpty() || dice.oneIn(3) ? dice.below(bytes.length - 1) : dice.pick(code), dice);
        } while (dice.oneIn(4) || Arrays.equals(bytes, sound));
        return bytes;
    }

    private static void change(byte[] bytes, int at, Dice dice) {
        int length = Math.min(dice.between(1, 8), bytes.length - at);
        switch (dice.below(16)) {
            case 0, 1, 2, 9, 10, 11, 12 -> bytes[at] += (byte) (dice.oneIn(2) ? 1 : -1);
            case 3, 4, 13, 14 -> bytes[at] ^= (byte) (1 << dice.below(8));
            case 5 -> bytes[at] = (byte) dice.below(256);
            case 6 -> ByteBuffer.wrap(bytes).putShort(at, Integer.decode(dice.word("0 1 0x7fff 0x8000 -1"))
                    .shortValue());
            case 7 -> Arrays.fill(bytes, at, at + length, (byte) 0);
            case 8 -> System.arraycopy(bytes, dice.below(bytes.length - length), bytes, at, length);
            default -> System.arraycopy(bytes, at + length, bytes, at, bytes.length - at - length);
        }
    }

    /** The offsets of each byte of the methods' limits, bytecode and exception tables. */
    private static List<Integer> codeOffsets(byte[] sound) {
        ByteBuffer in = ByteBuffer.wrap(sound).position(POOL_COUNT_AT);
        int codeName = 0;
        for (int count = in.getChar(), index = 1; index < count; index++) {
            int tag = in.get();
            int size = tag == 1 ? in.getChar() : CONSTANT_SIZES[tag];
            if (tag == 1 && new String(sound, in.position(), size, StandardCharsets.UTF_8).equals("Code")) {
                codeName = index;
            }
            index += tag != 1 && size == 8 ? 1 : 0;
            skip(in, size);
        }
        skip(in, 6);
        skip(in, 2 * in.getChar());
        List<Integer> offsets = new ArrayList<>();
        for (int kind = 0; kind < 2; kind++) {
            for (int members = in.getChar(); members > 0; members--) {
                skip(in, 6);
                for (int attributes = in.getChar(); attributes > 0; attributes--) {
                    int name = in.getChar();
                    int length = in.getInt();
                    if (name == codeName) {
                        int code = in.position() + 8;
                        int table = code + in.getInt(code - 4) + 2;
                        IntStream.range(code - 8, code - 4).forEach(offsets::add);
                        IntStream.range(code, table - 2).forEach(offsets::add);
                        IntStream.range(table, table + 8 * in.getChar(table - 2)).forEach(offsets::add);
                    }
                    skip(in, length);
                }
            }
        }
        return offsets;
    }

    private static void skip(ByteBuffer in, int count) {
        in.position(in.position() + count);
    }
}
