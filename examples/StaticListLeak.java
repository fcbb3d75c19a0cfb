import java.util.ArrayList;
import java.util.List;

/**
 * The plainest leak: a server keeps something of each request in a static list, and nothing ever takes it out.
 *
 * <p>Run it with {@code -Xmx128m -XX:+ExplainOutOfMemory}. It dies after about 13,000 requests. The cure is a limit on
 * the list.
 */
public class StaticListLeak {
    private static final List<byte[]> RESPONSES = new ArrayList<>();

    static void handleRequest() {
        byte[] response = new byte[10_000];
        RESPONSES.add(response);
    }

    public static void main(String[] args) {
        for (int request = 1; ; request++) {
            handleRequest();
            if (request % 1000 == 0) System.out.println(request + " requests");
        }
    }
}
