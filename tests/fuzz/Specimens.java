import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.spi.ToolProvider;

/** {@code Specimens FOLDER SOURCE...} writes sound class files: those of the sources, and some that it generates. */
public class Specimens {
    public static void main(String[] args) throws IOException {
        Path folder = Path.of(args[0]);
        Run.deleteTree(folder);
        Files.createDirectories(folder);
        List<String> line = new ArrayList<>(List.of("-g", "-parameters", "-nowarn", "--release", "17", "-d", args[0]));
        line.addAll(List.of(args).subList(1, args.length));
        for (long seed = 1; seed <= 3; seed++) {
            Path source = folder.resolve(ProgramWriter.name(seed) + ".java");
            line.add(Files.writeString(source, ProgramWriter.write(seed)).toString());
        }
        Files.write(folder.resolve("Subroutines.class"), subroutines());
        System.exit(ToolProvider.findFirst("javac").orElseThrow()
                .run(System.out, System.out, line.toArray(String[]::new)));
    }

    /** A class of Java 1.1, whose get() has what javac no longer writes: nested jsr, wide jumps and swap. */
    private static byte[] subroutines() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        List<String> texts = List.of("Subroutines", "java/lang/Object", "java/util/function/Supplier", "<init>", "()V",
                "get", "()Ljava/lang/Object;", "Code");
        out.write(hex("cafebabe 0003 002d 000e"));
        for (String text : texts) {
            out.write(1);
            out.writeUTF(text);
        }
        out.write(hex("07 0001  07 0002  07 0003  0c 0004 0005  0a 000a 000c")); // Constants 9 to 13.
        out.write(hex("0021 0009 000a 0001 000b 0000 0002"));
        method(out, "0004 0005", "2a b7000d b1", "0000");
        method(out, "0006 0007", ""
                + "03 3c  2a 4d"                // 0: count = 0; kept = this
                + "a8000f  c90000000c  2c b0"   // 4: jsr 19; jsr_w 19; return kept
                + "4d 2c 00 00 bf"              // 14: the handler throws again
                + "4e  a80005  a903"            // 19: jsr 25; ret
                + "c43a0004  840101"            // 25: count++
                + "1b 2c 5f 57 4d"              // 32: kept passes through swap
                + "c800000005  c4a90004",       // 37: goto_w 42; ret
                "0001 0000 0004 000e 0000");
        out.writeShort(0);
        return bytes.toByteArray();
    }

    private static void method(DataOutputStream out, String nameAndType, String code, String handlers)
            throws IOException {
        out.write(hex("0001" + nameAndType + "0001 0008"));
        out.writeInt(10 + hex(code).length + hex(handlers).length);
        out.write(hex("0004 0005"));
        out.writeInt(hex(code).length);
        out.write(hex(code + handlers + "0000"));
    }

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }
}
