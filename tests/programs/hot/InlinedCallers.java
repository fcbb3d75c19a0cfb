// A caller-sensitive method that is inlined sees its true caller: reflection allows each class only what it may access.
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;

public class InlinedCallers {
    private static int secret() {
        return 1;
    }

    public static void main(String[] args) throws Exception {
        Method secret = InlinedCallers.class.getDeclaredMethod("secret"), lookup = MethodHandles.class.getMethod("lookup");
        int allowed = 0, refused = 0, found = 0;
        for (int i = 0; i < 30_000; i++) {
            allowed += (int) secret.invoke(null);
            refused += Stranger.isRefused(i % 100 == 0 ? secret : lookup) ? 1 : 0;
            found += Stranger.self() == Stranger.class && MethodHandles.lookup().lookupClass() == InlinedCallers.class ? 1 : 0;
        }
        System.out.println(allowed + " allowed, " + refused + " refused, " + found + " found their own class");
    }
}

class Stranger {
    static boolean isRefused(Method method) throws Exception {
        try {
            method.invoke(null);
            return false;
        } catch (IllegalAccessException e) {
            return true;
        }
    }

    static Class<?> self() {
        return MethodHandles.lookup().lookupClass();
    }
}
