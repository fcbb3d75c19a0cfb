// Java's arithmetic keeps its subnormal numbers after loading a library that turns flush-to-zero on as it is loaded,
// as one linked with -ffast-math does. So it does when a native method turns it on, which HotSpot does not guard against.
@SuppressWarnings("restricted")
public class SubnormalsAfterLoad {
    static volatile double smallestDouble = Double.MIN_VALUE, normalDouble = Double.MIN_NORMAL;
    static volatile float normalFloat = Float.MIN_NORMAL;

    static void show(String when) {
        System.out.printf("%s: %x %x %x %b%n", when, Double.doubleToRawLongBits(normalDouble / 4),
                Double.doubleToRawLongBits(smallestDouble + smallestDouble), Float.floatToRawIntBits(normalFloat / 4),
                smallestDouble > 0);
    }

    static class Late {
        static {
            show("in an initializer");
        }
    }

    static native boolean callBackInFastMode();

    static void calledBack() {
        show("called back");
    }

    public static void main(String[] args) throws InterruptedException {
        show("before");
        System.loadLibrary("SubnormalsAfterLoad");
        show("after");
        System.out.println("native code keeps its own mode: " + callBackInFastMode());
        show("after a native method");
        Thread thread = new Thread(() -> show("in a new thread"));
        thread.start();
        thread.join();
    }
}
