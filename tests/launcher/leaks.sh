# shellcheck shell=bash disable=SC2154,SC2016 # The variables are those of ./run, and a $ in quotes is Java's.
# At an OutOfMemoryError the VM dumps and explains its heap, and gari-lab finds the same in the dump.

javac -g --release 17 -d leaks "$here"/../../examples/*Leak.java
javac --release 17 -d leaks "$here/Heaps.java"
javac -g --release 17 -d leaks "$here/Frozen.java"
dumping=(-Xmx16m -cp leaks -XX:+HeapDumpOnOutOfMemoryError)

# with_lab CHECK... runs one of the checks of ./run on gari-lab.
with_lab() { gari=$gari-lab "$@"; }

# explains NAME PATTERN ARGUMENT...: the VM's explanation and gari-lab's, each taken as one line, match.
explains() {
    launch "${dumping[@]}" -XX:+ExplainOutOfMemory "-XX:HeapDumpPath=$1.hprof" "${@:3}"
    holds test "$status" -ne 124 # The status of a time-out.
    holds has "$2" "$(tr -s '\n ' ' ' <<<"$err")"
    finds "$1" "$2"
}

finds() {
    with_lab launch heap "$1.hprof"
    holds has "$2" "$(tr -s '\n ' ' ' <<<"$out")"
}

# ---- The examples ----

one_array='Suspect 1: one java.lang.Object\[\] retains 1.\.. MB \(.*'
list='-> java.util.ArrayList .elementData -> java.lang.Object\[\]'
static_list="$one_array in 1,[0-9]{3} byte\[\] .* static StaticListLeak.RESPONSES $list"
thread_local="$one_array ThreadLocalLeak.Note .* thread \"worker\" -> java.lang.Thread .threadLocals .* .value $list"
loaders="Class loaders: [0-9,]+ RedeployLeak.ApplicationLoader .* RedeployLeak.Application is loaded [0-9,]+ times.*"
loaders+=" static RedeployLeak.DRIVERS $list \[[0-9]+\] -> RedeployLeak.Application <class> -> class .* <loader> ->"
explains static "$static_list" StaticListLeak
explains wide "$static_list" -XX:-UseCompressedOops StaticListLeak
for collector in Serial Parallel ConcMarkSweep MarkSweep; do
    explains "$collector" "$static_list" "-XX:+Use${collector}GC" StaticListLeak
done
explains cycles "$static_list" -XX:+GCStressConcurrent StaticListLeak
explains listener "$one_array ListenerLeak.Window .* ListenerLeak.main, local theme, .* .listeners $list" ListenerLeak
explains local "$thread_local" ThreadLocalLeak
explains redeploy "$loaders" RedeployLeak
explains metaspace "$loaders" -Xmx256m -XX:MaxMetaspaceSize=20m RedeployLeak

for example in StaticListLeak ThreadLocalLeak RedeployLeak; do
    "$JAVA_HOME/bin/java" -XX:+UseSerialGC "${dumping[@]}" "-XX:HeapDumpPath=hotspot-$example.hprof" "$example" \
        &>/dev/null
done
finds hotspot-StaticListLeak "$static_list"
finds hotspot-ThreadLocalLeak "$thread_local"
finds hotspot-RedeployLeak "$loaders"

# ---- Other shapes of heap ----

explains chain 'one Heaps.Link retains .* in 200,000 Heaps.Link .* static Heaps.first -> Heaps.Link Own' \
    Heaps chain 200000
explains far 'static Heaps.second .* \.\.\. 9.. more steps \.\.\. .* -> int\[\]' Heaps far
holds has '^    static Heaps.first$' "$out"
explains shared 'Suspect 1: 500 long\[\] objects retain 3.8 MB .* static Heaps.first' Heaps shared
explains weak 'Suspect 1: one byte\[\] retains 4.0 MB .* Heaps.main, slot 1, in thread' Heaps weak
holds has '^Weakly reachable or dead, and not counted below: 2.0 MB' "$out"
holds lacks 'short\[\]' "$out"
holds grep -qF 'in thread "a\u001b[2J"\u000a\u0000é😀\ud800"' <<<"$out"

with_lab shows '"name": "StaticListLeak.RESPONSES"' heap --json static.hprof --top 2
holds test "$(sed -n '/"dominators"/,$p' <<<"$out" | grep -c '"retained_bytes"')" -eq 2
holds has '"loader_leak": null' "$out"
with_lab shows '"repeated_class": "RedeployLeak\$Application"' heap redeploy.hprof --json
with_lab shows '"thread": "a\\\\u001b\[2J\\"\\\\u000a\\\\u0000é😀\\\\ud800"' heap weak.hprof --json

launch -cp leaks Heaps narrow-ids narrow.hprof 0
finds narrow 'one int\[\] retains 416 B .* static Old.KEPT -> Old \.da\\xfft\\u0007a -> int\[\]'

# ---- The options ----

caught=$'caught Requested array size exceeds VM limit\ncaught Requested array size exceeds VM limit'
prints "$caught" -cp leaks Heaps plain
holds test -z "$err"

shows '^Dumping heap to java_pid[0-9]+\.hprof \.\.\.$' "${dumping[@]}" -XX:+ExplainOutOfMemory Heaps plain
holds has '^java.lang.OutOfMemoryError: Requested array size exceeds VM limit$' "$out"
holds has "^Heap dump file created \[$(stat -c %s java_pid*.hprof) bytes in [0-9]+\.[0-9]{3} secs\]$" "$out"
holds test "$(stat -c %a java_pid*.hprof)" = 600
holds test "$(grep -c '^Dumping' <<<"$out") $(grep -c '^Explaining' <<<"$err")" = '1 1'

mkdir dumps
shows '^Dumping heap to dumps/java_pid[0-9]+\.hprof' "${dumping[@]}" -XX:HeapDumpPath=dumps Heaps plain
shows '^Dumping heap to dumps/at-[0-9]+\.hprof' "${dumping[@]}" -XX:HeapDumpPath=dumps/at-%p.hprof Heaps plain
holds test -s dumps/java_pid*.hprof -a -s dumps/at-*.hprof
shows '^Dumping heap to dumps/später.hprof' -cp leaks Heaps switch-on dumps/später.hprof

for option in -XX:+ExitOnOutOfMemoryError -XX:+UseEpsilonGC; do
    launch -cp leaks "$option" Heaps plain
    holds test "$status $out" = '3 Terminating due to java.lang.OutOfMemoryError: Requested array size exceeds VM limit'
done
shows 'ExitOnOutOfMemoryError += true' -XX:+UseEpsilonGC -XX:+PrintFlagsFinal
prints "$caught" -cp leaks -XX:+UseEpsilonGC -XX:-ExitOnOutOfMemoryError Heaps plain
explains epsilon "$static_list" -XX:+UseEpsilonGC StaticListLeak

# ---- Bad input ----

write precious.hprof 'an earlier dump'
shows '^Unable to create precious.hprof: File exists$' "${dumping[@]}" -XX:HeapDumpPath=precious.hprof Heaps plain
holds has '^caught' "$out"
holds grep -qx 'an earlier dump' precious.hprof
shows '^Unable to create no/dump: No such file or directory$' "${dumping[@]}" -XX:HeapDumpPath=no/dump Heaps plain

# A limit on the size of files stands in for a full disk.
file_limit=$(ulimit -S -f)
ulimit -S -f 100
shows '^Unable to create full.hprof: File too large$' "${dumping[@]}" -XX:HeapDumpPath=full.hprof Heaps plain
ulimit -S -f "$file_limit"
holds has '^caught' "$out"
holds test ! -e full.hprof

shows '^Unable to create cramped.hprof: Cannot allocate memory$' "${dumping[@]}" -Xmx64m -XX:+ExplainOutOfMemory \
    -XX:HeapDumpPath=cramped.hprof Heaps cramped
holds has '^There is too little memory outside the heap' "$err"
holds has '^caught' "$out"

for size in 5 25 35 100000 -10; do
    head -c "$size" static.hprof >cut.hprof
    with_lab refuses 'cut.hprof is cut short' heap cut.hprof
done
: >empty.hprof
launch -cp leaks Heaps narrow-ids circular.hprof 100
cp narrow.hprof android.hprof
patch_bytes android.hprof ' 31 2e 30 2e 31 00' ' 31 2e 30 2e 33 00'
cp narrow.hprof damaged.hprof
patch_bytes damaged.hprof ' 23 00 00 01 2c' ' 77 00 00 01 2c'
cp narrow.hprof mistyped.hprof
patch_bytes mistyped.hprof ' 00 00 00 64 0a' ' 00 00 00 64 02'
with_lab refuses 'an array of primitives claims to hold objects' heap mistyped.hprof
with_lab refuses 'empty.hprof is empty' heap empty.hprof
with_lab refuses 'app.jar is not an HPROF heap dump' heap app.jar
with_lab refuses 'only the binary 1.0.1 and 1.0.2' heap android.hprof
with_lab refuses 'is damaged at byte [0-9]+: .* unknown tag' heap damaged.hprof
with_lab refuses 'its own superclass' heap circular.hprof
with_lab refuses 'dumps is a folder' heap dumps
with_lab refuses 'absent.hprof cannot be read: No such file' heap absent.hprof
with_lab refuses 'name one heap dump' heap
with_lab refuses '--top needs a whole number' heap static.hprof --top 0
with_lab refuses '--top needs a value' heap static.hprof --top
with_lab refuses 'unknown option --csv' heap static.hprof --csv
with_lab refuses 'unknown command hep' hep
with_lab shows '^  heap DUMP' --help
with_lab shows '^  --top N' heap --help

if [[ $jdk_version -ge 21 ]]; then explains frozen 'Frozen.hoard.* in thread "sleeper" -> java.util.ArrayList' -Xmx64m Frozen; fi
