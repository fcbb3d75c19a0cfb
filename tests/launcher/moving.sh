# shellcheck shell=bash disable=SC2154 # The variables are those of ./run, and of collectors.sh.
# The logs and options of ZGC, Shenandoah, Pauseless and LXR, and the safepoint log.

write Outrun.java 'public class Outrun {
    static Object[] kept;
    public static void main(String[] args) {
        try {
            while (true) kept = new Object[] {kept, new byte[1000], new byte[1000]};
        } catch (OutOfMemoryError full) {
            kept = null;
            System.out.println("caught");
        }
    }
}'
javac -d cycles Outrun.java
outrun=(-Xmx32m '-Xlog:gc,gc+phases::none' -cp cycles Outrun)

# ---- ZGC ----

share='[0-9]+M\([0-9]+%\)->[0-9]+M\([0-9]+%\) [0-9]+\.[0-9]{3}s'
launch -XX:+UseZGC "${logged[@]}"
in_order "$out" 'Using The Z Garbage Collector' 'Major Collection \(System.gc\(\)\)' \
    "Y: Pause Mark Start \(Major\) $took" "Y: Pause Mark End $took" "Y: Pause Relocate Start $took" \
    "O: Concurrent Mark $took" "O: Pause Mark End $took" "O: Concurrent Process Non-Strong $took" \
    "O: Pause Relocate Start $took" "O: Concurrent Relocate $took" "Major Collection \(System.gc\(\)\) $share"
holds lacks 'O: Pause Mark Start' "$out"
cycles 'y: Concurrent Relocate' -XX:+UseZGC
in_order "$log" 'Minor Collection \(Stress\)' "y: Pause Mark Start $took" "y: Concurrent Mark $took" \
    "y: Pause Mark End $took" "y: Pause Relocate Start $took" "y: Concurrent Relocate $took" \
    'y: Allocated: [0-9]+M \([0-9]+%\)'
holds has '^ZGC Minor Cycles, ZGC Minor Pauses, ZGC Major Cycles, ZGC Major Pauses, ' "$out"
shows 'Major Collection' -XX:+UseZGC -Xlog:gc -Xmx32m -cp classes Probe collect
holds lacks 'Pause' "$out"
launch -XX:+UseZGC "${outrun[@]}"
in_order "$out" "Major Collection \(Allocation Stall\) $share" "Allocation Stall \(main\) $took" caught

# ---- Shenandoah ----

cycles 'Pause Final Update Refs' -XX:+UseShenandoahGC
in_order "$log" 'Using Shenandoah' "Pause Init Mark $took" "Concurrent marking $took" "Pause Final Mark $took" \
    "Concurrent cleanup $change" "Concurrent evacuation $took" "Pause Init Update Refs $took" \
    "Concurrent update references $took" "Pause Final Update Refs $took"
holds has '^Shenandoah Pauses, Shenandoah Cycles, ' "$out"
launch -XX:+UseShenandoahGC "${outrun[@]}"
in_order "$out" "Pause Degenerated GC \(Outside of Cycle\) $change" "Pause Full $change" \
    "Allocation Stall \(main\) $took" caught

# ---- Options ----

warns 'NewSize has no effect under -XX:.UseShenandoahGC' -XX:+UseShenandoahGC -Xmn8m
warns 'MaxGCPauseMillis has no effect under -XX:.UseZGC' -XX:+UseZGC -XX:MaxGCPauseMillis=5
warns 'ConcGCThreads has no effect under -XX:.UseSerialGC' -XX:+UseSerialGC -XX:ConcGCThreads=2
prints hello -XX:+UseZGC -XX:+ZGenerational -XX:ConcGCThreads=3 -cp classes Probe
refuses 'ConcGCThreads.* 0 to 256' -XX:+UseZGC -XX:ConcGCThreads=257 Probe

# ---- Pauseless ----

launch -XX:+UsePauselessGC -Xmx32m '-Xlog:gc*,safepoint::none' -Xint -cp classes Probe collect
in_order "$out" 'Using Pauseless' "Concurrent Mark Start $took" "Concurrent Mark $took" \
    "Concurrent Process Non-Strong $took" "Concurrent Relocate Start $took" "Concurrent Relocate $took" \
    "Handshake rounds: [0-9]+, the longest $took" "Longest Handshake $took" "Garbage Collection \(System.gc\(\)\) $share"
holds lacks 'Pause |Safepoint "Pauseless' "$out"
cycles 'Concurrent Relocate' -XX:+UsePauselessGC
holds has '^Pauseless Cycles, .*Pauseless Heap' "$out"
launch -XX:+UsePauselessGC "${outrun[@]}"
in_order "$out" "Garbage Collection \(Allocation Stall\) $share" "Allocation Stall \(main\) $took" caught
holds lacks 'Pause ' "$out"

# ---- LXR ----

launch -XX:+UseLXRGC "${logged[@]}"
in_order "$out" 'Using LXR' "  Increments: [0-9.]+ms" 'Counted [0-9]+ changed fields; young: [0-9]+K copied, [^@]*' \
    "Pause Count \(Allocation Failure\) $change" "Phase 5: Count live objects $took" "Pause Full \(System.gc\(\)\) $change"
cycles 'Concurrent Decrements [^ ]*' -XX:+UseLXRGC
in_order "$log" "Pause Count \(Concurrent Start\) \(Stress\) $change" "Concurrent Decrements $change"
holds has 'LXR Counting, .*LXR Heap' "$out"

# ---- Safepoints ----

for collector in Serial Parallel G1 ConcMarkSweep MarkSweep Z Shenandoah LXR; do
    shows '^Safepoint "[A-Za-z0-9]+", Time since last: [0-9]+ ns, Reaching safepoint: [0-9]+ ns, At safepoint: [0-9]+ ns' \
        "-XX:+Use${collector}GC" -Xlog:safepoint::none -Xmx32m -cp classes Probe collect
done

# A question about one thread is a handshake, and stops no other.
prints RUNNABLE -XX:+UseSerialGC -Xlog:safepoint -Xmx256m -cp classes Probe ask

# ---- A heap that stays full ----

write Hoard.java 'public class Hoard {
    static Object[] kept;
    public static void main(String[] args) { while (true) kept = new Object[] {kept, new byte[10_000]}; }
}'
javac -d cycles Hoard.java
for collector in Z Shenandoah Pauseless LXR; do
    dies 'OutOfMemoryError: Java heap space.*at Hoard.main' "-XX:+Use${collector}GC" -Xmx32m -cp cycles Hoard
done

# ---- What a young pause leaves alone, by the count of its work ----

javac -d bystanders "$here/../bench/scaling/Bystanders.java"

# young_work KIND COUNT leaves the least work of the last young pauses in $units.
young_work() {
    launch -XX:+UseParallelGC -XX:ParallelGCThreads=2 -Xmn4m -Xms64m -Xmx64m -XX:MaxTenuringThreshold=2 \
        -Xlog:gc+task=debug::none -cp bystanders Bystanders "$@"
    units=$(tail -n 20 <<<"$out" | awk '/Work:/ { print $3 + $5 }' | sort -n | head -n 1)
}

for bystanders in classes:500 strings:5000 threads:20; do
    young_work "${bystanders%:*}" "${bystanders#*:}"
    fewer=$units
    young_work "${bystanders%:*}" $((10 * ${bystanders#*:}))
    holds test "$units" -lt $((fewer + 150))
done

# The kernel's share cannot be counted. Idle threads must not crowd a futex table of the process's own, whose size
# PR_FUTEX_HASH_GET_SLOTS tells: it gives 0 for none, and fails on a kernel that never makes one.
if ((jdk_version >= 22)); then
    write FutexTable.java 'import static java.lang.foreign.ValueLayout.*;
import java.lang.foreign.*;
public class FutexTable {
    public static void main(String[] args) throws Throwable {
        Linker linker = Linker.nativeLinker();
        var prctl = linker.downcallHandle(linker.defaultLookup().findOrThrow("prctl"),
            FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
            Linker.Option.firstVariadicArg(1));
        System.out.println((int) prctl.invokeExact(78, 2L, 0L, 0L, 0L));
    }
}'
    javac -d bystanders FutexTable.java
    shows '^(0|-1)$' --enable-native-access=ALL-UNNAMED -cp bystanders FutexTable
fi
