# shellcheck shell=bash disable=SC2154 # The variables are those of ./run.
# Each collector's own log lines, and what it says about its options.

write Cycles.java 'import java.lang.management.*;
public class Cycles {
    static Object kept = new byte[3_000_000];
    public static void main(String[] args) throws Exception {
        var log = java.nio.file.Path.of("cycles.log");
        while (!java.nio.file.Files.readString(log).matches("(?s).*" + args[0] + " [0-9.]+ms.*")) Thread.sleep(10);
        for (var bean : ManagementFactory.getGarbageCollectorMXBeans()) System.out.print(bean.getName() + ", ");
        for (var bean : ManagementFactory.getMemoryPoolMXBeans()) System.out.print(bean.getName() + ", ");
    }
}'
javac -d cycles Cycles.java

took='[0-9]+\.[0-9]{3}ms'
change="[0-9]+M->[0-9]+M\([0-9]+M\) $took"
logged=(-Xmx32m '-Xlog:gc*::none' -cp classes Probe collect)

# in_order TEXT LINE...: whole lines of the text match these patterns in this order, after any GC(n).
in_order() {
    local pattern
    pattern=$(printf '@(GC\\([0-9]+\\) )?%s@(.*@)?' "${@:2}")
    has "$pattern" "@${1//$'\n'/@@}@"
    verdict $? "the lines ${*:2}"
}

# cycles LAST_PHASE OPTION... runs until that phase has ended, and leaves the log in $log.
cycles() {
    launch "${@:2}" -Xmx32m -XX:+GCStressConcurrent '-Xlog:gc*:file=cycles.log:none:filecount=0' -cp cycles Cycles "$1"
    log=$(<cycles.log)
}

# ---- G1 ----

launch "${logged[@]}"
in_order "$out" 'Using G1' 'Heap Region Size: 1M' 'Concurrent Workers: 1' \
    'Pause Young \(Normal\) \(G1 Evacuation Pause\)' \
    'Using [0-9]+ workers of [0-9]+ for evacuation' '  Evacuate Collection Set: [0-9.]+ms' \
    'Eden regions: [0-9]+->0\([0-9]+\)' 'Humongous regions: 0->0' \
    "Pause Young \(Normal\) \(G1 Evacuation Pause\) $change" "Phase 4: Compact heap $took" \
    "Pause Full \(System.gc\(\)\) $change" ' garbage-first heap   total reserved 32768K.*'
cycles 'Concurrent Mark Cycle'
in_order "$log" "Pause Young \(Concurrent Start\) \(Stress\) $change" 'Concurrent Mark Cycle' \
    "Concurrent Scan Root Regions $took" "Concurrent Mark From Roots $took" "Pause Remark $change" \
    "Concurrent Rebuild Remembered Sets and Scrub Regions $took" "Pause Cleanup $change" "Concurrent Mark Cycle $took"
holds has '^G1 Young Generation, G1 Concurrent GC, G1 Old Generation, .*G1 Eden Space' "$out"
write Large.java 'class Large { public static void main(String[] args) { for (int i = 0; i < 20; i++) args = new String[700_000]; } }'
javac -d cycles Large.java
shows '^GC\(0\) Pause Young .* \(G1 Humongous Allocation\) ' -Xmx32m '-Xlog:gc*,gc+humongous=debug::none' -cp cycles Large
holds has 'Humongous regions: [1-9][0-9]*->3$' "$out"
holds has '^Humongous object of 2800016 bytes in 3 regions' "$out"

# ---- Parallel ----

launch -XX:+UseParallelGC -XX:ParallelGCThreads=3 "${logged[@]}"
in_order "$out" 'Using Parallel' 'Parallel Workers: 3' 'PSYoungGen: .* Eden: .* From: .*' 'ParOldGen: .*' \
    "Pause Young \(Allocation Failure\) $change" "Marking Phase $took" "Summary Phase $took" "Adjust Roots $took" \
    "Compaction Phase $took" "Pause Full \(System.gc\(\)\) $change" ' PSYoungGen      total [^@]*' \
    '  object space [0-9]+K, [0-9]+% used \[0x[0-9a-f]+,0x[0-9a-f]+,0x[0-9a-f]+\)'
shows '^Parallel Workers: 13$' -XX:+UseParallelGC -XX:ActiveProcessorCount=16 "${logged[@]}"
launch -XX:+UseParallelGC -XX:-UseParallelOldGC "${logged[@]}"
in_order "$out" "Phase 4: Move objects $took" 'PSOldGen: .*'

# ---- CMS ----

launch -XX:+UseConcMarkSweepGC "${logged[@]}"
in_order "$out" 'Using Concurrent Mark Sweep' 'ParNew: [0-9]+K->[0-9]+K\([0-9]+K\)' 'CMS: [0-9]+K->[0-9]+K\([0-9]+K\)' \
    "Pause Young \(Allocation Failure\) $change" "Phase 4: Move objects $took" "Pause Full \(System.gc\(\)\) $change"
holds has '^ par new generation   total ' "$out"
holds lacks 'the  space' "$out"
shows ' DefNew: ' -XX:+UseConcMarkSweepGC -XX:-UseParNewGC "${logged[@]}"
holds lacks 'workers of' "$out"
sweeping=("Pause Initial Mark $change" "Concurrent Mark $took" "Pause Remark $change" "Concurrent Sweep $took"
    'Free memory: .*' "Concurrent Reset $took")
cycles 'Old: .*Concurrent Mark' -XX:+UseConcMarkSweepGC
in_order "$log" "${sweeping[@]}" 'Old: [0-9]+K->[0-9]+K\([0-9]+K\)'
holds has '^ParNew, ConcurrentMarkSweep, .*CMS Old Gen' "$out"

# ---- Mark-sweep ----

launch -XX:+UseMarkSweepGC "${logged[@]}"
in_order "$out" 'Using Mark Sweep' "Phase 1: Mark live objects $took" \
    'Free memory: [0-9]+K in [0-9]+ holes, [0-9]+K above them, largest block [0-9]+K, fragmentation [0-9]+%' \
    "Phase 2: Sweep dead objects $took" "Pause Full \(Allocation Failure\) $change"
holds lacks 'Concurrent' "$out"
cycles 'Concurrent Reset' -Xgc:singlecon
in_order "$log" "${sweeping[@]}"

# ---- Reference counting ----

launch -XX:+UseRefCountGC "${logged[@]}"
in_order "$out" 'Using Reference Counting' "Phase 1: Update counts $took" \
    'Counted [1-9][0-9]* new objects and [0-9]+ changed fields, freed [1-9][0-9]* objects' \
    "Pause Count \(Allocation Failure\) $change" "Pause Count \(System.gc\(\)\) $change"
holds lacks 'Pause Full|Mark live' "$out"
launch -XX:+UseRefCountGC -XX:+CollectCycles "${logged[@]}"
in_order "$out" "Pause Count \(Allocation Failure\) $change" "Phase 3: Count live objects $took" \
    "Pause Full \(System.gc\(\)\) $change"

javac -nowarn -d counted "$here/Counted.java"
counted() {
    prints "a kept chain is freed: false
a dropped chain is freed: true
its reference is enqueued: true
ten more chains fit in the heap, one after another
a dropped cycle is freed: $1
a cut cycle is freed: true
a finalizer has run" -XX:+UseRefCountGC "${@:2}" -XX:+VerifyAfterGC -Xmx64m -cp counted Counted
}
counted false
counted true -XX:+CollectCycles

# ---- JDK 6's lines ----

legacy='[0-9]+K->[0-9]+K\([0-9]+K\), [0-9]+\.[0-9]{7} secs\]'
for collector in Z Shenandoah; do
    shows "^\[GC $legacy$" -verbose:gc -XX:+UseLegacyGCLogging "-XX:+Use${collector}GC" -Xmx32m -cp classes Probe collect
done
for collector in Serial G1; do
    launch -verbose:gc -XX:+UseLegacyGCLogging "-XX:+Use${collector}GC" -Xmx32m -cp classes Probe collect
    in_order "$out" "\[GC $legacy" "\[Full GC $legacy"
    holds test "$(grep -cvE "^\[(Full )?GC $legacy$" <<<"$out")" -eq 0
done
prints '' -XX:+UseLegacyGCLogging -Xmx32m -cp classes Probe collect

# ---- Options ----

# warns PATTERN OPTION...: the program runs, after that one warning on stderr.
warns() {
    launch "${@:2}" -cp classes Probe
    [[ $status -eq 0 && $out == hello && $(wc -l <<<"$err") -eq 1 ]] && has "\[warning\].*$1" "$err"
    verdict $? "one warning $1"
}

warns 'MaxGCPauseMillis has no effect under -XX:.UseSerialGC' -XX:+UseSerialGC -XX:MaxGCPauseMillis=5 -XX:MaxGCPauseMillis=6
warns 'G1HeapRegionSize has no effect under -XX:.UseParallelGC' -XX:+UseParallelGC -XX:G1HeapRegionSize=2m
warns 'NewSize has no effect under -XX:.UseMarkSweepGC' -XX:+UseMarkSweepGC -Xmn8m
warns 'CollectCycles has no effect under -XX:.UseG1GC' -XX:+CollectCycles
warns 'UseParNewGC has no effect under -XX:.UseG1GC' -XX:+UseParNewGC
warns 'G1ReservePercent has no effect' -XX:G1ReservePercent=20
warns 'UseCMSInitiatingOccupancyOnly has no effect' -XX:+UseConcMarkSweepGC -XX:+UseCMSInitiatingOccupancyOnly
warns 'ParallelGCThreads has no effect with' -XX:+UseConcMarkSweepGC -XX:-UseParNewGC -XX:ParallelGCThreads=2
warns 'GCStressConcurrent has no effect without' -XX:+UseMarkSweepGC -XX:+GCStressConcurrent
warns 'leaves no old region' -Xmx32m -Xmn64m
prints hello -Xmn8m -XX:MaxGCPauseMillis=5 -XX:GCPauseIntervalMillis=50 -XX:InitiatingHeapOccupancyPercent=0 \
    -cp classes Probe

launch -XX:+UseSerialGC -XX:ParallelGCThreads=3 -XX:ConcGCThreads=3 -XX:G1HeapRegionSize=2m "${logged[@]}"
holds lacks 'Workers|Region Size' "$out"

for size in 512k 64m; do refuses 'G1HeapRegionSize .* from 1m to 32m' "-XX:G1HeapRegionSize=$size" Probe; done
refuses 'G1HeapRegionSize .* half of -Xmx' -XX:G1HeapRegionSize=32m -Xmx32m Probe
refuses 'GCPauseIntervalMillis is 100, and must be from 201' -XX:GCPauseIntervalMillis=100 Probe
refuses 'InitiatingHeapOccupancyPercent.* 0 to 100' -XX:InitiatingHeapOccupancyPercent=101 Probe
refuses 'ParallelGCThreads.* 0 to 256' -XX:ParallelGCThreads=257 Probe
refuses 'MaxGCPauseMillis.* 1 to ' -XX:MaxGCPauseMillis=0 Probe
refuses 'only -Xgc:singlecon' -Xgc:gencon Probe
refuses 'two collectors at once' -Xgc:singlecon -XX:+UseG1GC Probe
