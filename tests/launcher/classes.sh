# shellcheck shell=bash disable=SC2154 # The variables are those of ./run.
# Classes are logged as they come and go, and a full Metaspace starts a collection.

write Redeploy.java 'import java.lang.invoke.MethodHandles;
public class Redeploy {
    public static void main(String[] args) throws Exception {
        byte[] bytes = Redeploy.class.getResourceAsStream("Redeploy.class").readAllBytes();
        for (int i = 0; i < Integer.parseInt(args[0]); i++) MethodHandles.lookup().defineHiddenClass(bytes, true);
    }
}'
javac -d redeploy Redeploy.java
redeploy=(-XX:+UseSerialGC -cp redeploy Redeploy)

shows '^java.lang.Object source: jrt:/java.base$' -Xlog:class+load,class+unload,gc::none "${redeploy[@]}" 1
holds has '^Redeploy source: file:.*/redeploy/$' "$out"
holds has '^Redeploy/0x[0-9a-f]{16} source: Redeploy$' "$out"
holds lacks 'Pause Full|unloading' "$out"

shows '^unloading class Redeploy/0x[0-9a-f]{16} 0x[0-9a-f]{16}$' -Xlog:class+unload,gc::none "${redeploy[@]}" 10000
holds has 'Pause Full \(Metadata GC Threshold\)' "$out"
dies 'OutOfMemoryError: Metaspace' -XX:MaxMetaspaceSize=1k "${redeploy[@]}" 1

dies 'OutOfMemoryError: Metaspace' -XX:-ClassUnloading -XX:MaxMetaspaceSize=4m -cp redeploy Redeploy 10000
prints '' -XX:MaxMetaspaceSize=4m -cp redeploy Redeploy 10000

# The class that gari makes for a concatenation belongs to the boot loader, but goes with the class that uses it.
write Joining.java 'import java.lang.invoke.MethodHandles;
import java.net.*;
public class Joining {
    static String text = "at " + System.nanoTime();
    public static void main(String[] args) throws Exception {
        byte[] bytes = Joining.class.getResourceAsStream("Joining.class").readAllBytes();
        URL[] path = {Joining.class.getProtectionDomain().getCodeSource().getLocation()};
        MethodHandles.lookup().defineHiddenClass(bytes, true);
        Class.forName("Joining", true, new URLClassLoader(path, null));
        System.gc();
    }
}'
javac -d joining Joining.java
shows '^unloading class Joining ' -XX:+UseSerialGC -Xlog:class+unload::none -cp joining Joining
holds test "$(grep -c '^unloading class .*StringConcat' <<<"$out")" -eq 2
