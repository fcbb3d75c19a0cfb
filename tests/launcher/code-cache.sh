# shellcheck shell=bash disable=SC2154 # The variables are those of ./run.
# A method that has met a full code cache is compiled once there is room again.

write Crowded.java 'import java.lang.invoke.MethodHandles;
import java.util.*;
import java.util.function.IntUnaryOperator;
public class Crowded {
    public static class Filler implements IntUnaryOperator {
        public int applyAsInt(int x) { return x * 31 + 7; }
    }
    static int late(int x) { return x * 37 + 5; }
    static void fill(List<Object> fillers, byte[] bytes) throws Exception {
        Class<?> copy = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
        IntUnaryOperator filler = (IntUnaryOperator) copy.getConstructor().newInstance();
        for (int i = 0; i < 3000; i++) filler.applyAsInt(i);
        fillers.add(filler);
    }
    public static void main(String[] args) throws Exception {
        byte[] bytes = Crowded.class.getResourceAsStream(Filler.class.getName() + ".class").readAllBytes();
        List<Object> fillers = new ArrayList<>();
        for (int i = 0; i < 1100; i++) fill(fillers, bytes);
        for (int i = 0; i < 100_000; i++) late(i);
        fillers.clear();
        System.gc();
        for (int i = 0; i < 100_000; i++) late(i);
    }
}'
javac -d crowded Crowded.java
shows 'Crowded::late \([0-9]+ bytes\)$' -XX:+UseSerialGC -XX:ReservedCodeCacheSize=64k -Xbatch -XX:+PrintCompilation \
    '-XX:CompileCommand=compileonly,*::applyAsInt' -XX:CompileCommand=compileonly,Crowded::late -cp crowded Crowded
holds test "$(grep -c 'Crowded::late.*the code cache is full' <<<"$out")" -eq 1
