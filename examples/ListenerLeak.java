import java.util.ArrayList;
import java.util.List;

/**
 * Each window listens for changes of the theme, and does not stop when it is closed. The listener is a tiny object, but
 * it points to its window, so the theme keeps every window that was ever opened.
 *
 * <p>Run it with {@code -Xmx128m -XX:+ExplainOutOfMemory}. The cure is for {@code close} to remove the listener.
 */
public class ListenerLeak {
    static final class Theme {
        private final List<Runnable> listeners = new ArrayList<>();

        void addListener(Runnable listener) {
            listeners.add(listener);
        }
    }

    static final class Window {
        private final int[] pixels = new int[64 * 64];
        private boolean open = true;

        void show(Theme theme) {
            theme.addListener(this::repaint);
        }

        void repaint() {
            if (open) pixels[0]++;
        }

        void close() {
            open = false;
        }
    }

    public static void main(String[] args) {
        Theme theme = new Theme();
        while (true) {
            Window window = new Window();
            window.show(theme);
            window.close();
        }
    }
}
