// A multiplication that takes very long holds up neither a collection nor the exit.
// flags: -Xint --add-opens=java.base/java.math=ALL-UNNAMED
import java.lang.reflect.Method;
import java.math.BigInteger;
import java.util.Arrays;

public class LongProduct {
    public static void main(String[] args) throws Exception {
        // modPow hands this method numbers of any length, but would first spend as long on a division.
        Method multiply = BigInteger.class.getDeclaredMethod("multiplyToLen", int[].class, int.class, int[].class,
                int.class, int[].class);
        multiply.setAccessible(true);
        int[] digits = new int[1 << 20], product = new int[2 * digits.length];
        Arrays.fill(digits, -1);
        Thread worker = new Thread(() -> {
            try {
                multiply.invoke(null, digits, digits.length, digits, digits.length, product);
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
        });
        worker.setDaemon(true);
        worker.start();
        while (product[product.length - 1] == 0 && worker.isAlive()) Thread.sleep(1);
        System.gc();
        System.out.println("still multiplying: " + worker.isAlive());
    }
}
