import java.util.ArrayDeque;
import java.util.Arrays;

/**
 * A shop that takes orders (pedidos) for five seconds and remembers the latest 200,000.
 *
 * <p>Every order lives long enough to be copied, and then dies, which is hard on a generational collector. Run it
 * with {@code -Xmx512m -Xlog:gc}.
 */
public class Pedidos {
    private static final long DURATION_NANOS = 5_000_000_000L;
    private static final int KEPT = 200_000;
    private static final int PAYLOAD_BYTES = 512;

    record Pedido(long id, String cliente, double valor, byte[] dados) {}

    static String cliente(long id) {
        return "cliente-" + id % 1000;
    }

    static double valor(long id) {
        return id * 1.5;
    }

    public static void main(String[] args) {
        ArrayDeque<Pedido> pedidos = new ArrayDeque<>();
        long made = 0;
        long start = System.nanoTime();
        while (System.nanoTime() - start < DURATION_NANOS) {
            pedidos.addLast(new Pedido(made, cliente(made), valor(made), new byte[PAYLOAD_BYTES]));
            made++;
            if (pedidos.size() > KEPT) {
                pedidos.removeFirst();
            }
        }
        check(pedidos, made);
        System.out.println(made + " orders made; the " + pedidos.size() + " kept are intact");
    }

    /** The collector has moved the kept orders many times. Each must still be what was made, and in its place. */
    static void check(ArrayDeque<Pedido> pedidos, long made) {
        long id = Math.max(0, made - KEPT);
        byte[] blank = new byte[PAYLOAD_BYTES];
        for (Pedido pedido : pedidos) {
            if (pedido.id() != id || !pedido.cliente().equals(cliente(id)) || pedido.valor() != valor(id)
                    || !Arrays.equals(pedido.dados(), blank)) {
                throw new IllegalStateException("order " + id + " is damaged: " + pedido);
            }
            id++;
        }
        if (id != made) {
            throw new IllegalStateException("the orders from " + id + " on are missing");
        }
    }
}
