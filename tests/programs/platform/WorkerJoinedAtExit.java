// After main returns, the process ends although a JNI library's destructor joins a worker thread that is attached and
// detaches itself. (After System.exit, HotSpot does not let the worker detach either.)
@SuppressWarnings("restricted")
public class WorkerJoinedAtExit {
    static native void startWorker();

    static void greet() {
        System.out.println("the worker is attached, as a daemon: " + Thread.currentThread().isDaemon());
    }

    public static void main(String[] args) {
        System.loadLibrary("WorkerJoinedAtExit");
        startWorker();
        System.out.println("main ends");
    }
}
