# shellcheck shell=bash disable=SC2154 # The variables are those of ./run.
# The flags that size the heap. tests/unit/gc/sizing_test.c checks what they do.

write Flags.java 'public class Flags {
    public static void main(String[] names) {
        var bean = java.lang.management.ManagementFactory.getPlatformMXBean(
            com.sun.management.HotSpotDiagnosticMXBean.class);
        for (String name : names) System.out.print(bean.getVMOption(name).getValue() + " ");
    }
}'
javac -d sizing Flags.java

prints '10 30 9 20 true 10 50 60000 true ' -Xminf0.1 -Xmaxf0.3 -XX:GCTimeRatio=9 -XX:TargetSurvivorRatio=20 \
    -XX:+ExplicitGCInvokesConcurrent -XX:G1NewSizePercent=10 -XX:G1MaxNewSizePercent=50 -XX:G1PeriodicGCInterval=60000 \
    -XX:+AlwaysPreTouch -Xmx32m -cp sizing Flags MinHeapFreeRatio MaxHeapFreeRatio GCTimeRatio TargetSurvivorRatio \
    ExplicitGCInvokesConcurrent G1NewSizePercent G1MaxNewSizePercent G1PeriodicGCInterval AlwaysPreTouch
holds test -z "$err"
prints '16777216 2.5 ' -XX:+UseZGC -XX:SoftMaxHeapSize=16m -XX:ZCollectionInterval=2.5 -cp sizing Flags SoftMaxHeapSize \
    ZCollectionInterval
holds test -z "$err"
prints 'false false ' -XX:+UseParallelGC -XX:-UseAdaptiveSizePolicy -XX:-UseGCOverheadLimit -cp sizing Flags \
    UseAdaptiveSizePolicy UseGCOverheadLimit
holds test -z "$err"

refuses 'MinHeapFreeRatio is 50, and must be from 0 to MaxHeapFreeRatio, 20' -Xminf0.5 -Xmaxf0.2 -version
refuses 'SoftMaxHeapSize is 65536k, and must be from 0 to -Xmx' -XX:+UseZGC -Xmx32m -XX:SoftMaxHeapSize=64m -version
refuses 'G1NewSizePercent is 70, and must be' -XX:G1NewSizePercent=70 -version
refuses 'give seconds' -XX:ZCollectionInterval=0,5 -version
refuses 'give seconds' -XX:ZCollectionInterval= -version
refuses 'give one from 0 to 1' -Xmaxf30 -version
