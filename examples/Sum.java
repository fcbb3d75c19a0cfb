/** A loop that is small enough to follow bytecode by bytecode. See docs/lessons/10-bytecode.md. */
public class Sum {
    static int total(int[] values) {
        int sum = 0;
        for (int i = 0; i < values.length; i++) sum += values[i];
        return sum;
    }

    public static void main(String[] args) {
        System.out.println(total(new int[] {3, 4}));
    }
}
