/** Takes a lock a million times alone, and then once against another thread. See docs/lessons/18-locks.md. */
public class Locks {
    static class Till {
        int coins;

        synchronized void pay() {
            coins++;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Till till = new Till();
        for (int i = 0; i < 1_000_000; i++) till.pay();
        System.out.println("Alone: " + till.coins + " coins");

        Thread customer = new Thread(till::pay, "customer");
        synchronized (till) {
            customer.start();
            while (customer.getState() != Thread.State.BLOCKED) Thread.sleep(1);
            till.pay();
        }
        customer.join();
        System.out.println("Together: " + till.coins + " coins");
    }
}
