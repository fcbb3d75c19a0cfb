import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Writes the code of one method. It always ends: loops count with variables that nothing else assigns, and a method
 * calls only those written before it, as long as its estimated cost allows.
 */
final class Body {
    record Variable(String type, String name, boolean assignable) {}

    /** {@code receiver} is a form for what stands before the name. */
    record Callee(String result, String receiver, String name, List<String> parameters, int cost) {}

    private static final Pattern HOLE = Pattern.compile("\\{([^{} ]+)}");
    private static final int MOST_COST = 4000;
    private static final int MOST_TURNS = 100;

    private final ProgramWriter program;
    private final Dice dice;
    private final List<Variable> variables;
    private final List<String> loops = new ArrayList<>();
    private final String result;
    private int turns = 1;
    private int cost = 1;

    /** The result is null for code that must not return. */
    Body(ProgramWriter program, String result, List<Variable> variables) {
        this.program = program;
        this.dice = program.dice;
        this.result = result;
        this.variables = new ArrayList<>(variables);
    }

    int cost() {
        return cost;
    }

    // ---- Expressions ----

    String expression(String type, int depth) {
        cost += turns;
        if (depth <= 0 || dice.oneIn(5)) {
            return leaf(type);
        }
        String call = dice.oneIn(4) ? call(type) : null;
        // Line breaks inside an expression give its parts lines of their own in stack traces.
        return "(" + fill(call != null ? call : dice.pick(Grammar.forms(type)), depth - 1)
                + (dice.oneIn(8) ? "\n)" : ")");
    }

    private String fill(String form, int depth) {
        return HOLE.matcher(form).replaceAll(hole -> Matcher.quoteReplacement(fillHole(hole.group(1), depth)));
    }

    private String fill(String form) {
        return fill(form, dice.below(3));
    }

    private String fillHole(String hole, int depth) {
        if (hole.contains("|")) {
            return dice.word(hole.replace('|', ' ')).replace("OR", "|");
        } else if (hole.startsWith("=")) {
            return place(hole.substring(1), depth);
        } else if (hole.equals("index")) {
            return fill(dice.oneIn(25) ? "({int} % 9)" : dice.oneIn(3) ? "{0|1|2|3}" : "({int} & 3)", depth);
        }
        return expression(hole, depth);
    }

    private String variable(String type, boolean toAssign) {
        List<Variable> fitting = variables.stream()
                .filter(variable -> variable.type.equals(type) && (variable.assignable || !toAssign)).toList();
        return fitting.isEmpty() ? null : dice.pick(fitting).name;
    }

    private String leaf(String type) {
        boolean primitive = Grammar.PRIMITIVES.contains(type);
        if (!primitive && dice.oneIn(80)) {
            return "((" + type + ") null)";
        } else if (dice.oneIn(primitive ? 4 : 12)) {
            return Grammar.literal(type, dice);
        }
        String variable = dice.oneIn(8) ? null : variable(type, false);
        return variable != null ? variable : "s" + Grammar.nameOf(type);
    }

    private String place(String type, int depth) {
        String variable = dice.oneIn(2) ? null : variable(type, true);
        if (variable != null) {
            return variable;
        } else if (Grammar.ELEMENTS.contains(type) && dice.oneIn(2)) {
            return fill("{" + type + "[]}[{index}]", depth);
        }
        return (dice.oneIn(3) ? "s" : expression("Node", depth) + ".f") + Grammar.nameOf(type);
    }

    /** The form of a call with that result, or with any if it is null. Null if the method can afford none. */
    private String call(String type) {
        List<Callee> fitting = program.callees.stream().filter(callee -> type == null || callee.result.equals(type))
                .filter(callee -> cost + callee.cost * turns < MOST_COST).toList();
        if (fitting.isEmpty()) {
            return null;
        }
        Callee callee = dice.pick(fitting);
        cost += callee.cost * turns;
        return callee.receiver + callee.name
                + callee.parameters.stream().map(name -> "{" + name + "}").collect(Collectors.joining(", ", "(", ")"));
    }

    // ---- Statements ----

    /** Statements whose variables stay in scope. */
    String statements(int count, int depth) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < count; i++) {
            text.append(dice.oneIn(5) ? declaration(Grammar.anyType(dice), dice.below(3)) : statement(depth));
        }
        return text.toString();
    }

    String declaration(String type, int depth) {
        String value = expression(type, depth);
        return type + " " + declare(type, true) + " = " + value + ";\n";
    }

    private String declare(String type, boolean assignable) {
        String name = "v" + program.nextNumber();
        variables.add(new Variable(type, name, assignable));
        return name;
    }

    String seeVariables() {
        return variables.stream().map(variable -> see(variable.name)).collect(Collectors.joining());
    }

    private String see(String value) {
        cost += 10 * turns;
        return "T.see(" + program.nextNumber() + ", " + value + ");\n";
    }

    private String scoped(Supplier<String> code) {
        int known = variables.size();
        String text = code.get();
        variables.subList(known, variables.size()).clear();
        return text;
    }

    private String block(int depth) {
        return scoped(() -> "{\n" + statements(dice.between(1, 3), depth - 1) + "}\n");
    }

    /** A statement after which the method goes on, whatever it throws. */
    String guarded(int depth) {
        return "try {\n" + statement(depth) + "} " + handler("RuntimeException | LinkageError", "");
    }

    /** Applies one operation to every pair of edge values, which random expressions would seldom meet. */
    String sweep() {
        String type = dice.word("int int long long float double boolean");
        String form = dice.pick(Grammar.forms(type).stream().filter(Body::isOverNumbers).distinct().toList());
        StringBuilder heads = new StringBuilder();
        int[] operands = {0};
        String operation = HOLE.matcher(form).replaceAll(hole -> {
            String operand = hole.group(1);
            if (!Grammar.EDGES.containsKey(operand)) {
                return fillHole(operand, 0);
            } else if (++operands[0] > 2 || dice.oneIn(6)) {
                return Grammar.literal(operand, dice);
            }
            heads.append("for (%1$s x%2$d : EDGES_%1$s) ".formatted(operand, operands[0]));
            return "x" + operands[0];
        });
        return "{\nlong hash = 0;\n" + heads + "try {\nhash = hash * 31 + Trace.bits(" + operation
                + ");\n} catch (ArithmeticException e) { hash++; }\n" + see("hash") + "}\n";
    }

    private static boolean isOverNumbers(String form) {
        List<String> operands =
                HOLE.matcher(form).results().map(hole -> hole.group(1)).filter(hole -> !hole.contains("|")).toList();
        return !operands.isEmpty() && Grammar.EDGES.keySet().containsAll(operands) && !form.contains("Trace.");
    }

    private String handler(String caught, String code) {
        String name = "e" + program.nextNumber();
        return "catch (" + caught + " " + name + ") {\n" + see(name) + code + "}\n";
    }

    private String statement(int depth) {
        if (depth <= 0 || dice.oneIn(4)) {
            return simpleStatement();
        }
        return switch (dice.below(13)) {
            case 0, 1 -> fill("if ({boolean}) ") + block(depth);
            case 2 -> fill("if ({boolean}) ") + block(depth) + "else " + block(depth);
            case 3, 4, 5, 6 -> turns * 8 > MOST_TURNS ? simpleStatement() : scoped(() -> loop(depth));
            case 7 -> switchStatement(depth);
            case 8, 9 -> tryStatement(depth);
            case 10 -> fill("synchronized ({Node}) ") + block(depth);
            case 11 -> guarded(depth);
            default -> scoped(() -> lambda(depth));
        };
    }

    private String simpleStatement() {
        String type = Grammar.anyType(dice);
        String number = dice.word("int int int int long long double float byte short char");
        String array = dice.pick(Grammar.ARRAYS);
        return switch (dice.below(20)) {
            case 0, 1, 2, 3, 4 -> fill("{=" + type + "} = ") + expression(type, dice.between(1, 3)) + ";\n";
            case 5, 6, 7 -> fill("{=" + number + "} {+|-|*|+}= {" + number + "};\n");
            case 8 -> fill("{=" + dice.word("int long byte char") + "} {&|OR|^|<<|>>|>>>}= {int};\n");
            case 9 -> fill("{=" + number + "}" + dice.word("++ -- +=200 -=40000") + ";\n");
            case 10 -> fill("{Node}.set" + Grammar.nameOf(type) + "({" + type + "});\n");
            case 11, 12 -> {
                String call = call(null);
                yield call == null ? ";\n" : fill(call) + ";\n";
            }
            case 13 -> fill("((Object[]) {" + dice.word("Node String Object") + "[]})[{index}] = {Object};\n");
            case 14 -> fill(dice.oneIn(2) ? "{Node}.f_Node = {Node};\n"
                    : "System.arraycopy({" + array + "}, {index}, {" + array + "}, {index}, {0|1|2});\n");
            case 15, 16 -> fill("if ({boolean}) ") + jump();
            default -> see(expression(type, dice.between(1, 3)));
        };
    }

    private String jump() {
        if (!loops.isEmpty() && !dice.oneIn(4)) {
            return dice.word("break continue") + " " + dice.pick(loops) + ";\n";
        } else if (result != null && dice.oneIn(2)) {
            return fill("return {" + result + "};\n");
        }
        return fill("throw new {Fault|IllegalStateException|ArithmeticException}({String});\n");
    }

    private String loop(int depth) {
        String label = "l" + program.nextNumber();
        String element = dice.pick(Grammar.ELEMENTS);
        String array = "a" + program.nextNumber();
        String start = element + "[] " + array + " = " + expression(element + "[]", 1) + ";\n";
        variables.add(new Variable(element + "[]", array, false));
        // In the head, # is the counter and @ the array. What follows ~ stands behind the body.
        String form = dice.pick(List.of(
                "int:for (int # = 0; # < @.length; #++)", "int:for (int # = 0; # < @.length; #++)",
                "int:for (int # = @.length - 1; # >= 0; #--)", "int:for (int # = 0; # {<|<=|!=} {0|1|3|4|6}; #++)",
                "int:for (int # = {int} & 7, n# = {int} & 15; # {<|<=} n#; # += {1|1|2|3})",
                "int:for (int # = 0x7ffffffd; # > 0; #++)", "int:for (int # = 0x80000002; # < 0; #--)",
                "long:for (long # = 0xfffffffeL; # < 0x100000003L; #++)",
                        "int:for (int # = {int} & 63; # != 0; # >>= 1)",
                "double:for (double # = 0; # < 2; # += 0.4)", "byte:for (byte # = 125; # > 0; #++)",
                "int:while (n#-- > 0 && {boolean})", "int:do~while (--n# > 0);", element + ":for (" + element
                        + " # : @)",
                "Node:for (Node # = {Node}; # != null && n#-- > 0; # = #.{f_Node|get_Node()})"));
        String[] parts = form.split(":", 2);
        String head = fill(parts[1].replace("#", "i" + label).replace("@", array), 1);
        if (!form.contains(", n#")) {
            start += "int ni" + label + " = " + dice.between(1, 6) + ";\n";
        }
        variables.add(new Variable(parts[0], (form.contains(":for") ? "i" : "ni") + label, false));

        loops.add(label);
        turns *= 6;
        String body = block(depth);
        if (form.contains("@.length")) {
            String slot = array + "[i" + label + "]";
            body = "{\n" + fill(dice.oneIn(2) ? slot + " = {" + element + "};\n"
                    : "{=" + element + "} " + (element.matches("int|long|double") ? "+= " : "= ") + slot + ";\n")
                            + body + "}\n";
        }
        turns /= 6;
        loops.remove(label);
        return "{\n" + start + label + ": " + (head.startsWith("do~") ? "do " + body + head.substring(3) + "\n" : head
                + " " + body) + "}\n";
    }

    private String switchStatement(int depth) {
        String[] kind = dice.pick(List.of("{int} & 7:0 1 2 3 4 6", "{int} % 4:-3 -2 -1 0 1 2", "{char}:0 1 5 127 65535",
                "{int}:0x80000000 -1 0 1 7 1000 0x7fffffff", "{String}:\"gari\" \"Aa-BB\" \"BB-Aa\" \"\"",
                "Colour.values()[{index}]:RED GREEN BLUE")).split(":");
        StringBuilder text = new StringBuilder(fill("switch (" + kind[0] + ") ") + "{\n");
        for (String label : (kind[1] + " default").split(" ")) {
            if (!dice.oneIn(4)) {
                text.append(label.equals("default") ? label : "case " + label).append(":\n");
                text.append(statement(depth - 2)).append(dice.oneIn(3) ? "" : "break;\n");
            }
        }
        return text + "}\n";
    }

    private String tryStatement(int depth) {
        String text = "try " + (dice.oneIn(6) ? fill("(Resource r" + program.nextNumber() + " = new Resource({int})) ")
                : "")
                + block(depth);
        boolean catches = !dice.oneIn(3);
        if (catches && dice.oneIn(2)) {
            text += handler(dice.word("Fault ArithmeticException NullPointerException IndexOutOfBoundsException "
                    + "ClassCastException|ArrayStoreException"), statement(depth - 2));
        } else if (catches) {
            text += handler("RuntimeException", statement(depth - 2));
        }
        // javac copies a finally block to each way out, so it is kept short.
        return catches && dice.oneIn(2) ? text : text + "finally " + block(Math.min(depth - 1, 2));
    }

    /** Code that captures copies of some variables, and runs at once or on other threads. */
    private String lambda(int depth) {
        StringBuilder text = new StringBuilder("{\n");
        List<Variable> captured = new ArrayList<>();
        for (int i = dice.below(4); i > 0; i--) {
            String type = Grammar.anyType(dice);
            Variable copy = new Variable(type, "c" + program.nextNumber(), false);
            text.append(type + " " + copy.name + " = " + expression(type, 1) + ";\n");
            captured.add(copy);
        }
        Body inner = new Body(program, null, captured);
        inner.turns = turns;
        inner.cost = cost;
        // A thread that waits for others must hold no monitor that they need,
        // so only a test's outermost code starts any.
        boolean threads = program.mayStartThreads && depth == ProgramWriter.DEEPEST;
        text.append(threads ? "T.relay(" + program.nextNumber() + ", () -> " + inner.block(depth) + ", () -> "
                + inner.block(depth) + ");\n" : "((Runnable) () -> " + inner.block(depth) + ").run();\n");
        cost = inner.cost;
        return text + "}\n";
    }
}
