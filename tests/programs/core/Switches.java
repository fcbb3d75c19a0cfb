// Dense and sparse switches select the right arm for ints, chars, strings and enums.
@SuppressWarnings("fallthrough") public class Switches {
    enum Tide { LOW, RISING, HIGH { @Override public String toString() { return "peak"; } }, FALLING }

    static String dense(int n) {
        String trail = "";
        switch (n) {
            case -2: trail += "a";
            case -1: trail += "b"; break;
            default: trail += "?";
            case 1: trail += "c";
            case 2: trail += "d"; break;
            case 3: return "e";
        }
        return trail;
    }

    static int sparse(int n) {
        return switch (n) {
            case Integer.MIN_VALUE -> 1;
            case -1000, 1000 -> 2;
            case 0 -> 3;
            case 65536 -> 4;
            case Integer.MAX_VALUE -> 5;
            default -> -1;
        };
    }

    static int denseAtTheLimits(int n) {
        int high = switch (n) { case 0x7ffffffd -> 1; case 0x7ffffffe -> 2; case 0x7fffffff -> 3; default -> 0; };
        return high + switch (n) { case 0x80000000 -> 10; case 0x80000001 -> 20; case 0x80000002 -> 30; default -> 0; };
    }

    static String word(String s) {
        switch (s) {
            case "an": return "first of three equal hashes";
            case "bO": return "second of three equal hashes";
            case "": return "empty";
            case "größe": return "latin";
            default: return "other with hash " + s.hashCode();
        }
    }

    public static void main(String[] args) {
        for (int n : new int[] {Integer.MIN_VALUE, Integer.MIN_VALUE + 2, -1000, -3, -2, -1, 0, 1, 2, 3, 4, 65536, Integer.MAX_VALUE})
            System.out.println(n + ": " + dense(n) + " " + sparse(n) + " " + denseAtTheLimits(n));
        for (String s : new String[] {"an", "bO", "c0", "", "größe", null})
            try {
                System.out.println(s + ": " + word(s));
            } catch (NullPointerException e) {
                System.out.println("null selector: " + e.getClass().getName());
            }
        for (Tide tide : Tide.values()) {
            int level = Integer.sum(100, switch (tide) {
                case LOW -> 0;
                case RISING, FALLING -> tide.ordinal() * 7;
                case HIGH -> {
                    try {
                        yield Integer.parseInt(tide.name());
                    } catch (NumberFormatException e) {
                        yield -50;
                    }
                }
            });
            System.out.println(tide + " " + level);
        }
        int score = 0;
        scan:
        for (char c : "ab-c\uffffa.zz".toCharArray()) {
            switch (c) {
                case '-': continue scan;
                case '.': break scan;
                case '\uffff': score *= 2; break;
                default: score += c;
            }
            System.out.println("score " + score);
        }
    }
}
