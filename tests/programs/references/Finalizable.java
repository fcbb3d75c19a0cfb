// An object becomes finalizable when Object's constructor has run on it, however that constructor is reached.
import java.util.Set;
import java.util.TreeSet;

public class Finalizable {
    static final Set<String> FINALIZED = new TreeSet<>();

    static class Empty {}
    static class Holder { final int value; Holder(int value) { this.value = value; } }
    static class Busy { Busy() { FINALIZED.size(); } }

    static void note(Object object) { synchronized (FINALIZED) { FINALIZED.add(object.getClass().getSimpleName()); } }
    static int refuse() { throw new IllegalArgumentException(); }

    @SuppressWarnings({"deprecation", "removal"})
    static void makeGarbage() throws Exception {
        class OnEmpty extends Empty { @Override protected void finalize() { note(this); } }
        class OnHolder extends Holder { OnHolder() { super(1); } @Override protected void finalize() { note(this); } }
        class OnBusy extends Busy { @Override protected void finalize() { note(this); } }
        class Reflected { @Override protected void finalize() { note(this); } }
        class Early extends Holder { Early() { super(refuse()); } @Override protected void finalize() { note(this); } }
        class Late { Late() { refuse(); } @Override protected void finalize() { note(this); } }
        for (Runnable maker : new Runnable[] {Early::new, Late::new, OnEmpty::new, OnHolder::new, OnBusy::new})
            try {
                maker.run();
            } catch (IllegalArgumentException expected) {
                System.out.println("refused");
            }
        Reflected.class.getDeclaredConstructor().newInstance();
    }

    static int finalized() { synchronized (FINALIZED) { return FINALIZED.size(); } }

    @SuppressWarnings("removal")
    public static void main(String[] args) throws Exception {
        makeGarbage();
        for (int round = 0; round < 2 || (finalized() < 5 && round < 500); round++) {
            System.gc();
            System.runFinalization();
        }
        synchronized (FINALIZED) { System.out.println(FINALIZED); }
    }
}
