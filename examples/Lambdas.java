import java.util.function.IntUnaryOperator;

/** Evaluates one lambda expression twice. See docs/lessons/19-lambdas.md. */
public class Lambdas {
    static IntUnaryOperator adder(int amount) {
        return x -> x + amount;
    }

    public static void main(String[] args) {
        System.out.println("Before the first");
        IntUnaryOperator first = adder(1);
        System.out.println("Before the second");
        IntUnaryOperator second = adder(2);
        System.out.println(first.getClass() == second.getClass() ? "One class" : "Two classes");
        System.out.println(first == second ? "One object" : "Two objects");
    }
}
