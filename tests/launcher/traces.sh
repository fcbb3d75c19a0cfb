# shellcheck shell=bash disable=SC2154 # The variables are those of ./run.
# The traces of docs/traces.md.

javac -cp "${gari%/*}/../lib/gari.jar" -g --release 17 -d traced "$here"/{Traced,Rooted}.java
javac -cp "${gari%/*}/../lib/gari.jar" --release 17 -d nameless "$here"/{Traced,Rooted}.java
result='ação363true1007 30 -13'

# What `javap -c` shows of the methods of a class whose names match, as "METHOD OFFSET: INSTRUCTION".
javap_instructions() {
    "$JAVA_HOME/bin/javap" -J-XX:TieredStopAtLevel=1 -c -p -cp traced "$1" | awk -v wanted="^($2)$" '
        /^  [^ ].*[(]/ { sub(/[(].*/, ""); method = $NF == "Traced" ? "<init>" : $NF }
        /^ +[0-9]+: [a-z]/ && method ~ wanted { sub(/ *(\/\/|[{]).*/, ""); $1 = $1; print method, $0 }' | sort -u
}

# The same from the last trace.
traced_instructions() {
    sed -nE 's/^\[main\] depth [0-9]+ line [0-9]+ +Traced\.([^ ]+) +([0-9]+: .*) locals \[.*/\1 \2/p' <<<"$out" |
        sed -E 's/ *(\/\/.*|[{].*)?$//' | sort -u
}

methods='<init>|size|straight|branches|locked'
expected=$(javap_instructions Traced "$methods")
holds test "$(wc -l <<<"$expected")" -gt 150
for collector in G1 Z; do
    shows "^$result$" "-XX:+Use${collector}GC" "-XX:TraceBytecodes=Traced.${methods//|/,Traced.}" -cp traced Traced
    holds diff <(echo "$expected") <(traced_instructions)
    holds test -z "$err"
done
holds has 'straight +0: iconst_2 +locals \[i=7, l=1099511627776L, f=0.1f, d=-2.5d, text="ação"\] stack \[\]$' "$out"
line=$(grep -n 'grid = new' "$here/Traced.java" | cut -d: -f1)
holds has "^\[main\] depth 2 line $line +Traced.straight +0: " "$out"
holds has 'dup2_x2 .* grid=int\[2\]\[\]@0x.* stack \[long\[2\]@0x[0-9a-f]+, 0, long.*, 1, 5000000000L\]$' "$out"
holds has 'ldc #[0-9]+ // "line\\u000[aA]break" ' "$out"
holds has 'locked +[0-9]+: astore_1 +locals \[divisor=0\] stack \[java.lang.ArithmeticException@0x' "$out"
holds has 'lookupswitch \{ 0: [0-9]+, 4000: [0-9]+, default: [0-9]+ \}' "$out"
holds test "$(grep -c 'branches .*: iinc 2, 1 ' <<<"$out")" -eq 5
holds test "$(tail -n 1 <<<"$out")" = "$result"

# A traced method is not inlined into a caller that is not traced, nor replaced by its intrinsic.
shows 'Traced.size +4: ireturn +locals \[slot0=Traced@0x[0-9a-f]+\] stack \[63\]' -XX:TraceBytecodes='*aced.size' \
    -XX:TraceBytecodes='Traced.<init>,java/lang/Math.max,Object.<init>' -cp nameless Traced
holds has 'Traced.<init> +6: putfield #[0-9]+ // Traced.size ' "$out"
holds has 'java.lang.Object.<init> +0: return +locals \[(this|slot0)=Traced@' "$out"
holds has 'java.lang.Math.max +0: iload_0 +locals \[(a|slot0)=1007, (b|slot1)=3\]' "$out"
holds lacks 'Traced.straight' "$out"

shows '^Translation of int Traced.branches\(int\)$' '-XX:PrintTranslation=Traced.*' -cp traced Traced unload
holds diff <(javap_instructions Traced branches) <(sed -n '/^Translation of.*branches/,/^$/p' <<<"$out" |
    sed -nE 's/^ *([0-9]+: [^|{/]*[^|{/ ]).*/branches \1/p' | sort -u)
holds has '^Slots: 0 n, 1 sum, 2 i, the operand stack from 3$' "$out"
holds has ': iinc 1, 4 +\| +[0-9]+ +iadd_constant[ +]+1 +1 +0 +0 +#4 +\|$' "$out"
holds has 'invokestatic .* Traced.branches +\| +[0-9]+ +call_static .* Traced.branches +\| 0 ' "$out"
holds has ': if_icmpge [0-9]+ +\| +[0-9]+ +[a-z_]+ +0 +2 +0 +0 +-> [0-9]+ ' "$out"
holds lacks '\| +[0-9]+ +0x' "$out"

# A class that is unloaded has its turn then.
shows '^Translation of void Traced.Brief.*<clinit>' '-XX:PrintTranslation=*Brief*.<clinit>' -cp traced Traced unload
holds test "$(tail -n 1 <<<"$out")" = collected -a -z "$err"

prints "$result" -XX:TraceBytecodes=Traced.nothing,Traced.unused,Object.hashCode -XX:PrintTranslation=Nobody.* \
    -XX:PrintTranslation=Traced.size -cp traced Traced
holds has '^Warning: -XX:TraceBytecodes=Traced.nothing matched no method' "$err"
holds has '^Warning: -XX:TraceBytecodes=Traced.unused matched only methods that never ran' "$err"
holds has '^Warning: -XX:TraceBytecodes=Object.hashCode matched only native' "$err"
holds has '^Warning: -XX:PrintTranslation=Nobody.\* matched no method' "$err"
holds has '^Warning: -XX:PrintTranslation=Traced.size matched only .* inlined' "$err"
refuses 'needs CLASS.METHOD' -XX:TraceBytecodes=Traced -cp traced Traced
refuses 'with no parameters' '-XX:PrintTranslation=Traced.size()' -cp traced Traced
refuses 'TraceBytecodes' -XX:+TraceBytecodes -cp traced Traced

# ---- Roots and ages ----

node='Rooted.Node@0x[0-9a-f]+'
for collector in Serial Parallel ConcMarkSweep G1 Z Shenandoah Pauseless LXR MarkSweep RefCount; do
    shows '^GC\(0\) Roots at .*Pause' "-XX:+Use${collector}GC" -Xlog:gc+roots=debug::none -XX:+VerifyAfterGC -Xmx32m \
        -cp traced Rooted roots
    holds has "^GC\(0\)   frame Rooted.roots: local kept = $node in thread main$" "$out"
    holds has '^GC\(0\)   frame Rooted.hold: local theirs = long\[5\]@.* in thread worker$' "$out"
    holds has "^GC\(0\)   static Rooted.shared = $node$" "$out"
    holds has "^GC\(0\)   locked = $node$" "$out"
    holds has '^GC\(0\)   thread worker = java.lang.Thread@' "$out"
    holds has "^GC\(0\)   the JDK's own: [0-9]+ in frames, [0-9]{3,} static fields, [1-9] threads, " "$out"
    holds lacks 'dropped|System.out' "$out"
done
shows '^GC\(0\)   frame Rooted.roots: slot 2 = Rooted.Node@' -Xlog:gc+roots=trace::none -cp nameless Rooted roots
holds has '^GC\(0\)   static java.lang.System.out = java.io.PrintStream@' "$out"
holds has '^GC\(0\)   thread Reference Handler = ' "$out"
holds has '^GC\(0\)   JNI global = ' "$out"

for collector in Serial Parallel ConcMarkSweep G1 Z; do
    shows '^GC\([0-9]+\) Age table:$' "-XX:+Use${collector}GC" -Xlog:gc+age=trace::none -Xmx16m -cp traced Rooted field
    holds has '^GC\([0-9]+\) - age   1: [ 0-9]{10} bytes, [ 0-9]{10} total$' "$out"
done

# ---- Without the write barrier ----

broken=(-XX:-UseWriteBarrier -Xmx32m -cp traced Rooted)
for collector in Serial Parallel ConcMarkSweep G1 Z RefCount; do
    dies '^Error: Heap verif.* the field Rooted.Node.next of .*Rooted.Node 0x.* holds .*Rooted.Lost 0x.*barrier is off' \
        "-XX:+Use${collector}GC" "${broken[@]}" field
done
dies 'the static field Rooted.shared of .* holds the young Rooted.Lost 0x' -XX:+UseSerialGC "${broken[@]}" static
dies 'element 2 of .* holds the young Rooted.Lost 0x' -XX:+UseSerialGC "${broken[@]}" element
# Which object a concurrent marking misses first is up to the scheduler.
dies '(field Rooted.Node.next of|frame root) .* holds Rooted.Lost 0x.* not marked' -XX:+UseShenandoahGC \
    "${broken[@]}" shuffle
dies '(field|element) .* holds [^ ]+ 0x.* not marked' -Xgc:singlecon "${broken[@]}" shuffle
for collector in MarkSweep Epsilon; do
    refuses "Use${collector}GC has no write barrier" "-XX:+Use${collector}GC" "${broken[@]}" field
done
