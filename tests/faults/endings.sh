# shellcheck shell=bash disable=SC2154,SC2034 # The variables are those of ./run.
# Signals from outside, and crashes in native code.

# signalled SIGNAL AWAITED ARGUMENT... sends the signal when the program says "ready". Unless AWAITED is empty, it ends
# the program once a line matches that. The signals start blocked, as SIGQUIT does in a child of HotSpot.
signalled() {
    command_line="gari ${*:3}, with SIG$1"
    local line process output
    out=''
    exec {output}< <(exec "$limit" -s KILL 120 env --default-signal --block-signal=HUP,INT,QUIT,TERM \
        "$gari" "${@:3}" 2>"$work/stderr" </dev/null)
    local watcher=$!
    while IFS= read -r -u "$output" line; do
        out+=$line$'\n'
        if [[ $line == ready* ]]; then
            process=${line#ready }
            kill "-$1" "$process"
        elif [[ $2 && $line =~ $2 ]]; then
            kill -KILL "$process"
        fi
    done
    exec {output}<&-
    wait "$watcher"
    status=$?
    err=$(<"$work/stderr")
}

for ending in INT,G1,130 TERM,Z,143 HUP,Serial,129; do
    IFS=, read -r signal collector expected <<<"$ending"
    signalled "$signal" '' "-XX:+Use${collector}GC" -Xmx32m "-Xlog:gc*:$signal.log" Mishaps churn
    holds test "$status" -eq "$expected"
    holds has '^hook$' "$out"
    holds grep -q 'gc,exit\|gc,heap,exit' "$signal.log"
    holds test "$(grep -cv '^\[[0-9.]*s\]\[info *\]\[gc[a-z, ]*\] ' "$signal.log") $(tail -c 1 "$signal.log")" = '0 '
done

# The thread that handles signals is there, but the heap has no room for the one that runs the hooks.
{ signalled TERM '' -XX:+UseSerialGC -Xmx16m Mishaps crowded; } 2>/dev/null
holds test "$status" -eq 143
holds has 'OutOfMemoryError prevented the handling of signal 15' "$err"

# The heap is full, too.
for collector in Serial Z; do
    signalled QUIT '^Found 2 deadlocks\.$' "-XX:+Use${collector}GC" -Xmx16m Mishaps deadlock
    dump=$(sed -E 's/0x[0-9a-f]{16}/ADDRESS/g; s/java:[0-9]+/java/' <<<"$out" | tr '\n\t' '| ')
    holds has '"first" #[0-9]+ daemon prio=5 [^|]* waiting for monitor entry\|   java.lang.Thread.State: BLOCKED' "$dump"
    holds has 'at Mishaps.lockBoth\(Mishaps.java\)\| - waiting to lock <ADDRESS> \(a java.lang.Class for Mishaps\)\| - locked <ADDRESS> \(a java.lang.Object\)\|' "$dump"
    holds has '"first":\|  waiting to lock monitor [^|]*a java.lang.Class\),\|  which is held by "second"' "$dump"
    holds has '"third":\|  waiting for ownable synchronizer [^|]*NonfairSync\),\|  which is held by "fourth"' "$dump"
    holds has '\(Native Method\)\| - parking to wait for  <ADDRESS>' "$dump"
    holds has '\| - waiting on <ADDRESS> \(a java.util.ArrayList\)' "$dump"
    holds has '"bystander" #' "$dump"
    holds lacks '"bystander":' "$dump"
    holds has 'Found 2 deadlocks' "$dump"
done

# crashes STATUS PATTERN MISHAP: the report matches, and has the Java stack.
crashes() {
    { launch -Djava.library.path=. --enable-native-access=ALL-UNNAMED Mishaps "$3"; } 2>/dev/null
    holds test "$status" -eq "$1"
    holds has "$2" "${err//$'\n'/ }"
    holds has 'at Mishaps.crash\(Native Method\) .at Mishaps.main\(Mishaps.java:[0-9]+\)' "${err//$'\n'/ }"
}
crashes 139 'SIGSEGV at address 0x10: native code crashed.* in .*libmishaps.so, function Java_Mishaps_crash' fault
crashes 139 'SIGSEGV .* native code crashed' recursion
crashes 139 'SIGSEGV .* JNI was misused' misuse
crashes 134 'SIGABRT, raised by the process itself' abort
crashes 134 'FATAL ERROR in native method: on purpose' fatal

# What the JNI specification says of a lack of room, and of names that it cannot spell.
native=(-Djava.library.path=. --enable-native-access=ALL-UNNAMED Mishaps)
dies 'OutOfMemoryError: no room for 2000000000 more local JNI references' "${native[@]}" capacity
dies 'OutOfMemoryError: no room for 2000000000 more local JNI references' "${native[@]}" frame
dies "UnsatisfiedLinkError: 'void 1x.run\(\)'" "${native[@]}" ambiguous
for copy in chars utf; do
    dies 'OutOfMemoryError: no native memory for a copy' -Xmx512m "${native[@]}" $copy
done
