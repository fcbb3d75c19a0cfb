import java.util.List;

/**
 * Writes a method with one long loop over arrays, of the kind that a compiler works hardest on: it hoists the range
 * checks, vectorises, and removes the objects that do not escape. The caller lets the arrays overlap, and now and then
 * passes bounds that are wrong.
 */
final class Kernel {
    private static final List<String> HEADS = List.of("int i = from; i < to; i++", "int i = from; i < to; i++",
            "int i = from; i < to; i++", "int i = 0; i < a.length; i++", "int i = from; i <= to; i++",
            "int i = to - 1; i >= from; i--", "int i = from; i < to; i += 3", "int i = to; i > from; i -= 2",
            "int i = from; i < to; i += (k & 3) + 1", "int j = 0; j < 3; j++) for (int i = from + j; i < to; i++");

    private final Dice dice;
    private final String type;
    private final boolean real;
    /** A plain loop has only arithmetic on elements. */
    private final boolean plain;

    private Kernel(Dice dice) {
        this.dice = dice;
        type = dice.word("int int int long long double double float byte short char");
        real = type.matches("float|double");
        plain = dice.oneIn(2);
    }

    /** The method, and one named {@code run} and then the name, which takes a round's number and gives a hash. */
    static String write(Dice dice, String name) {
        return new Kernel(dice).write(name);
    }

    private String write(String name) {
        StringBuilder body = new StringBuilder();
        for (int i = dice.between(1, plain ? 2 : 4); i > 0; i--) {
            body.append(plain || dice.oneIn(2) ? arithmetic() : objects());
        }
        return """
                static long $name($T[] a, $T[] b, $T[] c, int from, int to, int k, $T x) {
                $S sum = 1, best = 0;
                Cell kept = new Cell(k, null);
                try {
                for (%s) {
                %s}
                } catch (NullPointerException e) { T.see(0, e.getStackTrace()[0].getLineNumber());
                } catch (RuntimeException e) { T.see(0, e); }
                return Trace.bits(sum) * 31 + Trace.bits(best) + kept.value;
                }
                static long run$name(int round) {
                $T[] a = new $T[40 + round * 7 %% 90], b = a.clone(), c = new $T[a.length * 2 + 3];
                for (int i = 0; i < c.length; i++) c[i] = a[i / 3] = b[i %% b.length] = ($T) (%s);
                if (round %% 5 == 4) b = a;
                long hash = $name(a, b, round == 37 ? null : round %% 7 == 6 ? a : c, round == 31 ? -1 : round %% 4 + 1,
                round > 33 ? a.length + round %% 3 : round == 20 ? 0 : a.length - 4, round * 77 - 900, c[round]);
                return (hash * 31 + java.util.Arrays.hashCode(a)) * 31 + java.util.Arrays.hashCode(b);
                }
                """.formatted(dice.pick(HEADS), body, real ? "(i * 37 % 101 - 50) / 7.0" : "(i + round) * 0x9E3779B97F4A7C15L >> i")
                .replace("$name", name).replace("$T", type).replace("$S", type.matches("byte|short|char") ? "int" : type);
    }

    private String arithmetic() {
        String value = expression(dice.between(0, 3));
        return switch (dice.below(plain ? 6 : 9)) {
            case 0, 1 -> dice.word("a a b") + index() + " = ($T) " + value + ";\n";
            case 2 -> "a" + index() + " " + operator() + "= " + value + ";\n";
            case 3, 4 -> "sum " + dice.word(real ? "+ + -" : "+ + + ^ | & * -") + "= " + value + ";\n";
            case 5 -> "best = Math." + dice.word("min max") + "(best, ($S) " + value + ");\n";
            case 6 -> "sum = sum * 31 + ($S) " + value + ";\n";
            case 7 -> "if (" + value + " > " + expression(1) + ") " + dice.word("sum++ best=i continue") + ";\n";
            default -> "if (i == k) " + dice.word("break a=c") + ";\n";
        };
    }

    private String objects() {
        String value = "(int) " + expression(1);
        return "{\n" + switch (dice.below(6)) {
            case 0 -> "kept.value += " + value + ";\n";
            case 1 -> "Cell cell = new Cell(" + value + ", kept); if (i == k + 9) s_Object = \"\" + cell.next.value;\n"
                    + "sum += cell.value + cell.next.value;\n";
            case 2 -> "Cell cell = new Cell(i, new Cell(" + value + ", null));\n"
                    + "synchronized (cell) { cell.value += c[i * 2]; if (i % 4 == 0) cell.next.value--; }\n"
                    + "sum += cell.value - cell.next.value;\n";
            case 3 -> "int[] pair = {i, " + value + "}; pair[0] += b[i]; sum += pair[0] / (pair[1] | 1);\n";
            case 4 -> "Integer boxed = " + value + "; Long other = (long) i * k; sum += boxed + other;\n"
                    + "if (boxed == (Integer) i) best++;\n";
            default -> "Cell cell = new Cell(" + value + ", null); if (i == k - 3) kept = cell; best += cell.value;\n";
        } + "}\n";
    }

    private String index() {
        return "[" + (dice.oneIn(3) ? dice.word(plain ? "i+1 i-1 i+2 i+from" : "i+1 i-1 to-i i*2 i&7 from") : "i") + "]";
    }

    private String operator() {
        return dice.word(real ? "+ - * + - * /" : "+ - * + - & | ^");
    }

    private String expression(int depth) {
        if (depth == 0) {
            return dice.oneIn(3) ? dice.word(plain ? "x x 3 7" : "x k i 3") : dice.word("a b c c") + index();
        }
        String left = expression(depth - 1);
        return "(" + switch (dice.below(8)) {
            case 0 -> real ? "($T) Math.sqrt(" + left + ")" : left + dice.word("<< >> >>>") + dice.word("1 5 9 31 33 k");
            case 1 -> "Math." + dice.word("min max") + "(" + left + ", " + expression(depth - 1) + ")";
            case 2 -> dice.word("- Math.abs") + "(" + left + ")";
            default -> left + " " + operator() + " " + expression(depth - 1);
        } + ")";
    }
}
