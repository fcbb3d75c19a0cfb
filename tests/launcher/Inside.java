import java.lang.reflect.Field;
import java.util.concurrent.CountDownLatch;

/** What inside.sh looks at. The argument says which part runs. */
public class Inside {
    interface Shape {
        double area();
    }

    static class Base {
        byte tag;

        void draw() {}
    }

    static class Circle extends Base implements Shape {
        static int made = Integer.parseInt("0");
        long id;
        Object label;
        short radius;

        @Override
        void draw() {}

        @Override
        public double area() {
            return radius;
        }
    }

    /** The test changes some bytes of these two. */
    static class BadOperand {
        static String pick(int[][] numbers, String text) {
            return text;
        }
    }

    static class BadFrame {
        static int pick(boolean first, int[] numbers, String[] texts) {
            int[] chosen = numbers;
            return first ? chosen.length : 0;
        }
    }

    static void layout() throws ReflectiveOperationException {
        Shape shape = new Circle();
        shape.area();
        Class<?> type = Class.forName("sun.misc.Unsafe");
        Field instance = type.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        for (String name : new String[] {"id", "label", "radius"}) {
            Field field = Circle.class.getDeclaredField(name);
            Object offset = type.getMethod("objectFieldOffset", Field.class).invoke(instance.get(null), field);
            System.out.println(name + " " + offset);
        }
    }

    static int divide(int by) {
        return 1 / by;
    }

    static void exceptions() {
        int caught = 0;
        for (int i = 0; i < 20_000; i++) {
            try {
                divide(i % 10);
            } catch (ArithmeticException e) {
                caught++;
            }
        }
        System.out.println(caught);
    }

    static void contention() throws InterruptedException {
        Base lock = new Base();
        CountDownLatch done = new CountDownLatch(1);
        Thread rival = new Thread(() -> {
            synchronized (lock) {
                done.countDown();
            }
        }, "rival");
        synchronized (lock) {
            rival.start();
            while (rival.getState() != Thread.State.BLOCKED) {
                Thread.yield();
            }
        }
        done.await();
        synchronized (lock) {
            lock.wait(1);
        }
    }

    /** Of each four arrays of 64 bytes, one lives for ever, one for the next 256 KB, and two not at all. */
    static void lifetimes() {
        Object[] forever = null;
        Object[] ring = new Object[1024];
        for (int i = 0; i < 16 * 1024; i++) {
            Object[] link = new Object[12];
            link[0] = forever;
            forever = link;
            ring[i % ring.length] = new byte[48];
            divide(new byte[48].length + new byte[48].length);
        }
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "layout" -> layout();
            case "exceptions" -> exceptions();
            case "contention" -> contention();
            case "lifetimes" -> lifetimes();
            default -> Class.forName("Inside$" + args[0]);
        }
    }
}
