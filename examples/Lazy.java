/** Uses a class step by step, to see when it is loaded and initialised. See docs/lessons/13-loading.md. */
public class Lazy {
    static class Vehicle {
        static int made = announce("Vehicle");
    }

    static class Bus extends Vehicle {
        static final int WHEELS = 6;
        static int routes = announce("Bus");
    }

    static int announce(String name) {
        System.out.println("  the initialiser of " + name + " runs");
        return 0;
    }

    public static void main(String[] args) {
        System.out.println("1. A constant");
        int wheels = Bus.WHEELS;
        System.out.println("2. An array");
        Bus[] depot = new Bus[wheels];
        System.out.println("3. An instance");
        depot[0] = new Bus();
        System.out.println("4. Another");
        depot[1] = new Bus();
    }
}
