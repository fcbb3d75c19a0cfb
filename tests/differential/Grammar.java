import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The forms of expression of each type. In a form, {@code {int}} is an expression of that type, {@code {=int}} a place
 * that can be assigned, {@code {index}} an index that is seldom out of bounds, and {@code {a|b}} one of the words.
 * Among the words, {@code OR} stands for the bar.
 */
final class Grammar {
    static final List<String> PRIMITIVES =
            List.of("boolean", "byte", "short", "char", "int", "long", "float", "double");
    static final List<String> ELEMENTS = join(PRIMITIVES, List.of("String", "Object", "Node", "int[]"));
    static final List<String> ARRAYS = ELEMENTS.stream().map(type -> type + "[]").toList();
    static final List<String> TYPES = join(join(PRIMITIVES, ARRAYS),
            List.of("String", "Object", "Node", "Shape", "Integer", "Long", "Double", "Character"));

    static final Map<String, String> EDGES = Map.of(
            "int", "0x80000000 0x7fffffff -1 0 1 2 31 32 63 127 128 -129 255 32767 32768 -32769 65535 65536 16777217",
            "long", "0x8000000000000000L 0x7fffffffffffffffL -1L 0L 1L 64L 0x7fffffffL 0x80000000L -2147483648L "
                    + "-2147483649L 0xffffffffL 0x100000000L 9007199254740993L",
            "float", "0f/0 1f/0 -1f/0 -0f 0f 1f -2.5f 1.4e-45f 3.4028235e38f 0.1f 16777216f 0x1p31f -0x1p63f",
            "double", "0d/0 1d/0 -1d/0 -0d 0d 1d -2.5 4.9e-324 0x1p1023 0.5 0.1 2147483647.5 0x1p63 -0x1p31");

    private static final Map<String, List<String>> FORMS = new HashMap<>();

    // Each line has the types that the form is for, how often it is picked, and the form. T is each type in turn.
    private static final String TABLE = """
            int,long,float,double 14 {T} {+|-|*|+|-} {T}
            int,long,float,double 1 {T} {/|%} {T}
            int,long 2 {T} {/|%} ({T} | 1)
            int,long 1 {T} {/|%} {2|3|-1|7|8|10|-16|1000000007}
            float,double 3 {T} {/|%} {T}
            int,long 6 {T} {&|OR|^} {T}
            int,long 3 {T} {<<|>>|>>>} {int}
            int,long 3 {T} {<<|>>|>>>} {0|1|2|5|8|16|31|32|33|63|64|-1}
            int,long 1 {T} {<<|>>|>>>} {long}
            int,long 2 {T} * {31|33|-1|0|1} + {T}
            int,long 1 ~{T}
            int,long,float,double 1 -{T}
            int,long,float,double 2 Math.{min|max}({T}, {T})
            int,long,float,double 1 Math.abs({T})
            int,long 1 Math.{floorMod|floorDiv|addExact|multiplyExact}({T}, {T})
            byte,short,char,int,long,float,double 3 (T) {int}
            byte,short,char,int,long,float,double 1 (T) {long}
            byte,short,char,int,long,float,double 1 (T) {float}
            byte,short,char,int,long,float,double 1 (T) {double}
            int,long,float,double 1 (T) {byte} + {short}
            int,long,float,double 1 (T) {char}
            byte,short,char,int,long,float,double 1 {=T}{++|--}
            byte,short,char,int,long,float,double 1 {++|--}{=T}
            byte,short,char,int,long,float,double 1 {=T} {+|-|*}= {T}
            int 2 Integer.{bitCount|numberOfLeadingZeros|numberOfTrailingZeros|reverseBytes|signum}({int})
            int 1 Integer.{rotateLeft|rotateRight|compare|compareUnsigned}({int}, {int})
            int 1 Long.{bitCount|numberOfLeadingZeros|numberOfTrailingZeros|hashCode}({long})
            int 1 Long.compare({long}, {long}) + Double.compare({double}, {double})
            int 1 Float.floatToIntBits({float})
            int 2 {String}.{length|hashCode}()
            int 1 {String}.{compareTo|indexOf}({String})
            int 1 (int) {Integer}
            int 2 Trace.churn({int})
            int 2 {Lazy|Failing}.{value|CONSTANT}
            int 1 new Pair({int}, {Node}).number()
            int 1 descend({int} & 15, {Node})
            int 1 switch ({int} & 3) { case 0 -> {int}; case 1, 2 -> {int}; default -> {int}; }
            int 1 ((java.util.function.IntUnaryOperator) {Integer::reverse|Math::abs|Trace::churn}).applyAsInt({int})
            long 1 Long.{rotateLeft|rotateRight}({long}, {int})
            long 1 Math.multiplyHigh({long}, {long})
            long 1 Double.doubleToLongBits({double})
            long 1 Math.round({double})
            long 1 (long) {Long}
            long 2 ({int} & 0xffffffffL)
            float 1 Float.intBitsToFloat({int})
            double 1 Double.longBitsToDouble({long})
            double 2 Math.{sqrt|floor|ceil|rint|signum}({double})
            double 1 (double) {Double}
            char 2 {String}.charAt({index})
            char 1 (char) {Character}
            boolean 12 {int} {<|<=|>|>=|==|!=} {int}
            boolean 4 {int} {<|<=|>|>=|==|!=} 0
            boolean 3 ({int} & {1|2|3|8}) {==|!=} 0
            boolean 4 {long} {<|<=|>|>=|==|!=} {long}
            boolean 3 {float} {<|<=|>|>=|==|!=} {float}
            boolean 3 {double} {<|<=|>|>=|==|!=} {double}
            boolean 5 {boolean} {&&|OROR|&&|OROR|&|OR|^|==} {boolean}
            boolean 3 !{boolean}
            boolean 2 {Node} {==|!=} {Node}
            boolean 2 {Node} {==|!=} null
            boolean 1 {Integer} == {Integer}
            boolean 3 {Object} instanceof {Node|Left|Right|Leaf|Shape|String|Number|Comparable|int[]|Object[]|Node[]}
            boolean 2 {Shape} instanceof {Node|Left|Right|Leaf|Pair}
            boolean 1 {String}.{equals|startsWith|endsWith|contains}({String})
            String 2 Trace.cut({String} + {int} + {char})
            String 2 Trace.cut({String} + {String})
            String 1 Trace.cut("<" + {long} + {boolean} + {Node} + {Integer} + ">")
            String 1 Trace.cut("" + {float} + {byte} + {double})
            String 1 Trace.cut(new StringBuilder({String}).append({char}).append({int}).append({String}).toString())
            String 1 {String}.substring({index})
            String 1 String.valueOf({char[]})
            String 1 {Object}.getClass().getName()
            Node 6 (Node) new {Node|Left|Right|Leaf}({int}, {Node})
            Node 1 (Node) new Leaf({long})
            Node 1 (Node) ({Left|Right|Leaf|Node|Node}) (Object) {Node}
            Node 1 {Node}.copy()
            Shape 6 (Shape) {Node}
            Shape 2 (Shape) new Pair({int}, {Node})
            Shape 1 (Shape) Colour.values()[{int} & 3]
            Node,Shape,String,Integer,int[],Object[] 1 (T) {Object}
            Object 4 (Object) {Node}
            Object 1 (Object) {Shape}
            Object 1 (Object) {String}
            Object 1 (Object) {int}
            Object 1 (Object) {double}
            Object 1 (Object) {int[]}
            Object 1 (Object) {Node[]}
            Object[] 2 (Object[]) {Node[]}
            Object[] 1 (Object[]) {String[]}
            Integer 4 (Integer) {int}
            Long 4 (Long) {long}
            Double 4 (Double) {double}
            Character 4 (Character) {char}
            int[][] 2 new int[{index} + 4][{index} + 4]
            """;

    static {
        for (String line : TABLE.split("\n")) {
            String[] columns = line.split(" ", 3);
            for (String type : columns[0].split(",")) {
                add(type, Integer.parseInt(columns[1]), columns[2].replaceAll("\\bT\\b", type));
            }
        }
        for (String type : TYPES) {
            int weight = PRIMITIVES.contains(type) ? 2 : 1;
            add(type, weight, "{boolean} ? {" + type + "} : {" + type + "}");
            add(type, 1, "{=" + type + "} = {" + type + "}");
            add(type, 2 * weight, "{=" + type + "}");
            add(type, weight, "{Node}.get" + nameOf(type) + "()");
        }
        for (String element : ELEMENTS) {
            String array = element + "[]";
            add(element, 3, "{" + array + "}[{index}]");
            add("int", 1, "{" + array + "}.length");
            add(array, 1, "new " + array + " {" + ("{" + element + "}, ").repeat(4) + "}");
            add(array, 1, "{" + array + "}.clone()");
            add(array, 1, "java.util.Arrays.copyOf({" + array + "}, {index} + 4)");
            add(array, 1, "new " + array.replaceFirst("\\[", "[({int} & 15) {+|+|+|-} 4"));
        }
    }

    private Grammar() {}

    private static void add(String type, int weight, String form) {
        for (int i = 0; i < weight; i++) {
            FORMS.computeIfAbsent(type, key -> new ArrayList<>()).add(form);
        }
    }

    private static List<String> join(List<String> first, List<String> second) {
        List<String> all = new ArrayList<>(first);
        all.addAll(second);
        return all;
    }

    static List<String> forms(String type) {
        return FORMS.get(type);
    }

    /** The type as part of a member's name. */
    static String nameOf(String type) {
        return "_" + type.replace("[]", "s");
    }

    /** A type; the common ones more often. */
    static String anyType(Dice dice) {
        return dice.oneIn(3) ? dice.pick(TYPES) : dice.word("int int int int long long double float Node Node int[]");
    }

    /** A value that names no variable and cannot throw. */
    static String literal(String type, Dice dice) {
        if (EDGES.containsKey(type) && dice.oneIn(3)) {
            return "(" + dice.word(EDGES.get(type)) + ")";
        }
        return "(" + switch (type) {
            case "boolean" -> dice.word("true false");
            case "byte", "short", "char" -> "(" + type + ") " + literal("int", dice);
            case "int" -> "" + (dice.oneIn(8) ? (int) dice.bits() : dice.between(-2, 12));
            case "long" -> (dice.oneIn(6) ? dice.bits() : dice.between(-2, 12)) + "L";
            case "float" -> dice.between(-40, 40) / 8.0 + "f";
            case "double" -> dice.between(-400, 400) / 10.0 + "d";
            case "String" ->
                '"' + dice.word("gari abcd Aa-BB BB-Aa a\\u00e7\\u00e3o \\u4e16\\u754c!? \\0\\1\\2\\3") + '"';
            case "Integer" -> "(Integer) " + literal("int", dice);
            case "Long", "Double" -> "(" + type + ") " + literal(type.toLowerCase(), dice);
            case "Character" -> "(Character) " + literal("char", dice);
            case "Node", "Shape", "Object" ->
                "(" + type + ") new " + dice.word("Node Left Right Leaf") + "(" + dice.below(100) + ", null).fill()";
            default -> arrayLiteral(type, dice);
        } + ")";
    }

    private static String arrayLiteral(String type, Dice dice) {
        StringBuilder text = new StringBuilder("new " + type + " {");
        for (int i = dice.between(4, 5); i > 0; i--) {
            text.append(literal(type.substring(0, type.length() - 2), dice)).append(", ");
        }
        return text + "}";
    }
}
