/** Collects while another thread is in a loop that never ends. See docs/lessons/27-safepoints.md. */
public class Safepoints {
    /** The loop calls nothing and allocates nothing. For a negative number, it never ends. */
    static void spin(int bits) {
        while (bits != 0) bits >>= 1;
    }

    public static void main(String[] args) throws InterruptedException {
        for (int i = 0; i < 2000; i++) spin(i); // Has it compiled.
        Thread spinner = new Thread(() -> spin(-1), "spinner");
        spinner.setDaemon(true);
        spinner.start();
        Thread.sleep(50);

        System.gc();
        System.out.println("The spinner is still " + spinner.getState());
    }
}
