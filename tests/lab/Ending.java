/** Ends in the way that its first argument names. */
public class Ending {
    static void spin() {
        long end = System.nanoTime() + 400_000_000;
        for (int i = 0; i < 3; i++) {
            new Thread(() -> {
                while (System.nanoTime() < end) Thread.onSpinWait();
            }).start();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        System.out.println("first line");
        System.err.println("a harmless remark");
        switch (args[0]) {
            case "print" -> System.out.print(args[1] + "\r\n\n");
            case "property" -> System.out.println(System.getProperty("row") + " " + Runtime.getRuntime().maxMemory());
            case "throw" -> throw new IllegalStateException("out of stock");
            case "spin" -> spin();
            default -> Thread.sleep(Long.MAX_VALUE);
        }
    }
}
