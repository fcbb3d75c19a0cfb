import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the Java program of a seed: a small class hierarchy, methods of growing size, and tests that call them. */
final class ProgramWriter {
    static final int DEEPEST = 4;
    private static final int KERNELS = 5;
    private static final int HOT_ROUNDS = 40;
    private static final List<String> CLASSES = List.of("Node", "Left", "Right", "Leaf", "Pair", "Colour");

    // Each $NAME takes the members that were written for that class.
    private static final String FRAME = """
            public class $Name implements java.util.function.Supplier<Trace> {
            static final Trace T = new Trace();
            interface Shape {
            $Shape}
            static class Node implements Shape, Cloneable {
            final int id;
            Node(int id, Node next) { this.id = id; this.f_Node = next; }
            Node() { id = -1; }
            Node copy() { try { return (Node) clone(); } catch (CloneNotSupportedException e) { throw new Error(e); } }
            public String toString() { return getClass().getName() + id + "/" + f_int + "/" + f_long + "/" + f_double; }
            $Node}
            static class Left extends Node {
            Left(int id, Node next) { super(id, next); f_int = id; }
            Left() {}
            $Left}
            static class Right extends Node {
            Right(int id, Node next) { this.f_int = id; this.f_Node = next; }
            $Right}
            static final class Leaf extends Left {
            Leaf(int id, Node next) { super(id + 1, next); fill(); }
            Leaf(long value) { f_long = value; }
            $Leaf}
            record Pair(int number, Node node) implements Shape {
            $Pair}
            enum Colour implements Shape { RED, GREEN, BLUE, GREY;
            $Colour}
            static final class Cell { int value; Cell next; Cell(int v, Cell n) { value = v; next = n; } }
            static class Fault extends RuntimeException { Fault(String message) { super(message); } }
            record Resource(int id) implements AutoCloseable {
            public void close() { T.see(0, 100 / (id & 7)); }
            }
            static class Lazy { static final int CONSTANT = s_int; static int value = 7; static { T.see(0, "Lazy"); } }
            static class Failing { static final int CONSTANT = 1 / (s_int & 1); static int value = CONSTANT; }
            static int descend(int depth, Node node) {
            return depth == 0 || node == null ? Trace.churn(depth) : descend(depth - 1, node.f_Node) * 31 + node.id;
            }
            static long contend(int rounds) {
            Node shared = new Node(0, null);
            long sum = Trace.inParallel(3, id -> {
            for (int i = 0; i < rounds; i++) {
            Node mine = new Right(Trace.churn(i * id), null);
            synchronized (shared) { mine.f_Node = shared.f_Node; shared.f_Node = mine; shared.f_long += i; }
            }
            return id;
            });
            for (Node node = shared.f_Node; node != null; node = node.f_Node) sum += node.f_int;
            return sum + shared.f_long;
            }
            $Main}
            """;

    final Dice dice;
    final List<Body.Callee> callees = new ArrayList<>();
    boolean mayStartThreads;
    private String source;
    private int lastNumber;

    private ProgramWriter(long seed) {
        dice = new Dice(seed);
        source = FRAME.replace("$Name", name(seed));
    }

    static String name(long seed) {
        return "P" + seed;
    }

    static String write(long seed) {
        ProgramWriter writer = new ProgramWriter(seed);
        writer.fields();
        for (int i = 0; i < 14; i++) {
            writer.method(i < 10 ? 0 : 2);
        }
        writer.sweeps();
        writer.tests();
        return writer.source.replaceAll("\\$[A-Z]\\w+", "");
    }

    int nextNumber() {
        return ++lastNumber;
    }

    private void add(String owner, String member) {
        source = source.replace("$" + owner, member + "$" + owner);
    }

    /** A static and an instance field of each type, the latter with accessors. */
    private void fields() {
        StringBuilder fill = new StringBuilder();
        StringBuilder reset = new StringBuilder();
        for (String type : Grammar.TYPES) {
            String name = Grammar.nameOf(type);
            String accessors = "%1$s get%2$s() { return f%2$s; }\nvoid set%2$s(%1$s value) { f%2$s = value; }\n";
            add("Node", (dice.oneIn(8) ? "volatile " : "") + type + " f" + name + ";\n"
                    + accessors.formatted(type, name));
            if (dice.oneIn(6)) {
                add(dice.word("Left Right Leaf"), "%1$s get%2$s() { return s%2$s; }\n".formatted(type, name));
            }
            add("Main", (dice.oneIn(8) ? "static volatile " : "static ") + type + " s" + name + ";\n");
            fill.append("f" + name + " = s" + name + ";\n");
            reset.append("s" + name + " = " + Grammar.literal(type, dice) + ";\n");
        }
        add("Node", "Node fill() {\n" + fill + "return this;\n}\n");
        add("Main", "static void reset() {\n" + reset + "}\n");
    }

    /** A static, final, virtual or interface method. With a depth of 0 it is small enough to be inlined. */
    private void method(int depth) {
        String result = dice.oneIn(6) ? "boolean" : Grammar.anyType(dice);
        String name = "m" + nextNumber();
        List<Body.Variable> parameters = new ArrayList<>();
        for (int i = dice.below(4); i > 0; i--) {
            parameters.add(new Body.Variable(Grammar.anyType(dice), "p" + i, true));
        }
        String head = result + " " + name + parameters.stream()
                .map(parameter -> parameter.type() + " " + parameter.name())
                .collect(Collectors.joining(", ", "(", ")"));

        String receiver = dice.pick(List.of("", "", "{Node}.", "{Node}.", "{Shape}."));
        List<String> owners = new ArrayList<>(List.of(receiver.isEmpty() ? "Main" : receiver.replaceAll("\\W", "")));
        int overriders = receiver.isEmpty() || dice.oneIn(3) ? 0 : owners.contains("Node") ? 4 : CLASSES.size();
        CLASSES.subList(0, overriders).stream().filter(owner -> !owners.contains(owner) && dice.oneIn(2)).toList()
                .forEach(owners::add);

        int cost = 0;
        for (String owner : owners) {
            String modifiers = owner.equals("Shape") ? "default " : (dice.oneIn(8) ? "synchronized " : "")
                    + (owner.equals("Main") ? "static " : owners.size() == 1 ? dice.word("final private public") + " "
                            : "public ");
            Body body = new Body(this, result, variablesOf(owner, parameters));
            String code = body.statements(depth == 0 ? dice.below(3) / 2 : dice.between(2, 4), depth);
            if (owner.matches("Left|Right|Leaf") && dice.oneIn(3)) {
                code += "super." + name + parameters.stream().map(Body.Variable::name)
                        .collect(Collectors.joining(", ", "(", ");\n"));
            }
            add(owner, modifiers + head + " {\n" + code + "return " + body.expression(result, dice.between(1, 2))
                    + ";\n}\n");
            cost += body.cost();
        }
        callees.add(new Body.Callee(result, receiver, name, parameters.stream().map(Body.Variable::type).toList(),
                cost));
    }

    private List<Body.Variable> variablesOf(String owner, List<Body.Variable> parameters) {
        List<Body.Variable> variables = new ArrayList<>(parameters);
        if (owner.matches("Node|Left|Right|Leaf")) {
            variables.add(new Body.Variable("Node", "((Node) this)", false));
            Grammar.TYPES.forEach(type -> variables.add(new Body.Variable(type, "f" + Grammar.nameOf(type), true)));
        }
        return variables;
    }

    private void sweeps() {
        for (String type : new TreeSet<>(Grammar.EDGES.keySet())) {
            add("Main", "static final %1$s[] EDGES_%1$s = {%2$s};\n".formatted(type,
                    Grammar.EDGES.get(type).replace(" ", ", ")));
        }
        Body body = new Body(this, null, List.of());
        add("Main", "static void sweep() {\n" + Stream.generate(body::sweep).limit(40).collect(Collectors.joining())
                + "}\n");
    }

    /**
     * Each test runs many times. An instruction is linked by its first run and may change at its second, and later
     * rounds are compiled if the thresholds are low.
     */
    private void tests() {
        mayStartThreads = true;
        StringBuilder calls = new StringBuilder();
        for (int test = 0; test < 4; test++) {
            Body body = new Body(this, null, List.of(new Body.Variable("int", "round", false)));
            StringBuilder code = new StringBuilder();
            for (String type : List.of("int", "int", "long", "double", "float", "Node", "int[]",
                    Grammar.anyType(dice))) {
                code.append(body.declaration(type, 0));
            }
            for (int i = 0; i < 6; i++) {
                code.append(body.guarded(dice.between(1, DEEPEST)));
            }
            add("Main", "static void test" + test + "(int round) {\n" + code + body.seeVariables() + "}\n");
            calls.append("if (round % 4 != 2) reset();\ntest" + test + "(round);\n");
            calls.append("T.see(0, new Object[] {s_int, s_long, s_double, s_Node, s_ints, s_String});\n");
        }
        StringBuilder kernels = new StringBuilder();
        for (int i = 0; i < KERNELS; i++) {
            add("Main", Kernel.write(dice, "Kernel" + i));
            kernels.append("T.see(0, runKernel" + i + "(round));\n");
        }
        add("Main", """
                public Trace get() {
                sweep();
                reset();
                for (int round = 0; round < %d; round++) {
                if (round >= 4) T.abridge();
                %s%s}
                T.see(0, contend(%d));
                T.abridge();
                return T;
                }
                """.formatted(HOT_ROUNDS, calls, kernels, dice.below(40)));
    }
}
