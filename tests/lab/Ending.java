/** Ends in the way that its first argument names. */
public class Ending {
    public static void main(String[] args) throws InterruptedException {
        System.out.println("first line");
        System.err.println("a harmless remark");
        switch (args[0]) {
            case "print" -> System.out.print(args[1] + "\r\n\n");
            case "property" -> System.out.println(System.getProperty("row") + " " + Runtime.getRuntime().maxMemory());
            case "throw" -> throw new IllegalStateException("out of stock");
            default -> Thread.sleep(Long.MAX_VALUE);
        }
    }
}
