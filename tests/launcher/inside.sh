# shellcheck shell=bash disable=SC2154 # The variables are those of ./run.
# The layouts, logs and lifetimes of docs/inside.md, and -XX:+Repeatable.

javac -g --release 17 -d inside "$here"/{Inside,Repeated}.java
inside=(-cp inside Inside)
line_of() { grep -n -F -- "$1" "$here/Inside.java" | cut -d: -f1; }

# ---- Layouts ----

shows '^Layout of Inside.Circle$' -XX:PrintLayout=Inside.Circle,Shape '-XX:PrintLayout=int[],String[],Nobody' \
    "${inside[@]}" layout
for field in id label radius; do
    holds has "^ +$(sed -n "s/^$field //p" <<<"$out") +[248]  [^ ]+ Inside.Circle.$field$" "$out"
done
holds has '^ +8 +1  byte Inside.Base.tag$' "$out"
holds has '^ +9 +1  \(padding\)$' "$out"
holds has '^  24 bytes: 8 of header, 15 of fields, 1 of padding$' "$out"
holds has '^ +41-11  identity hash' "$out"
holds has '^ +[0-9]+ +4  int Inside.Circle.made$' "$out"
holds has "^ +[0-9]+  void Inside.Circle.draw\(\), overrides Inside.Base's$" "$out"
selector=$(sed -nE 's/^ +(-[0-9]+)  double Inside.Shape.area\(\)$/\1/p' <<<"$out")
holds has "^ +[0-7] +$selector  double Inside.Circle.area\(\), for Inside.Shape$" "$out"
holds test "$(grep -c '^Layout of' <<<"$out")" -eq 4
holds has '^  16 \+ 4 \* length bytes' "$out"
holds has '^Warning: -XX:PrintLayout=Nobody matched no class' "$err"
shows '^ +[0-9]+ +8  java.lang.Object Inside.Circle.label$' -XX:PrintLayout=Circle -XX:-UseCompressedOops \
    "${inside[@]}" layout
refuses 'needs a CLASS' -XX:PrintLayout= "${inside[@]}" layout

# ---- Logs ----

shows '^Start class verification for: Inside.Circle$' -Xlog:class+init,class+resolve,verification::none \
    "${inside[@]}" layout
holds has '^Verifying method double Inside.Circle.area\(\)$' "$out"
holds lacks 'verification for: java' "$out"
initialized=$(sed -nE "s/^[0-9]+ Initializing '(Inside.*) \(0x[0-9a-f]+\) by thread \"main\"$/\1/p" <<<"$out")
holds test "$(tr '\n' ' ' <<<"$initialized")" = "Inside'(no method) Inside\$Base'(no method) Inside\$Circle' "
holds has "^Inside Inside.Circle in Inside.layout \(Inside.java:$(line_of 'new Circle()')\)$" "$out"
holds has '^Inside java.lang.System.out in Inside.layout ' "$out"
holds test "$(grep -c '^Inside Inside.Shape.area()D ' <<<"$out")" -eq 1
holds lacks '^Inside Inside.divide' "$out"

# The loop is compiled on the way, and the log still has every exception.
shows '^2000$' -Xlog:exceptions::none -Xbatch "${inside[@]}" exceptions
exception='^Exception <java.lang.ArithmeticException: / by zero>'
line=$(line_of '1 / by')
holds test "$(grep -cE "$exception thrown in Inside.divide \(Inside.java:$line\) at bci 2 " <<<"$out")" -eq 2000
holds test "$(grep -cE "$exception caught in Inside.exceptions .* for thread \"main\"$" <<<"$out")" -eq 2000

shows '^Thread "rival" blocks on Inside.Base@0x[0-9a-f]+ in Inside.lambda' -Xlog:monitorinflation=debug::none \
    "${inside[@]}" contention
holds has '^Thread "rival" has locked Inside.Base@.* after [0-9.]+ms$' "$out"
holds has "^Thread \"main\" has timed out on Inside.Base@.* \(Inside.java:$(line_of 'wait(1)')\)$" "$out"

shows '^GC\(0\) TLAB totals: ' -Xlog:gc+tlab=trace::none -XX:+UseSerialGC -Xmn2m -XX:+Repeatable \
    "${inside[@]}" lifetimes
holds has "^GC\(0\) TLAB totals: thrds: [0-9] refills: $(sed '/^GC(0)/q' <<<"$out" | grep -c '^TLAB: fill') " "$out"
prints '' -Xlog:gc+tlab=trace -XX:-UseTLAB "${inside[@]}" lifetimes

# ---- A VerifyError's frames ----

LC_ALL=C sed -i 's/\x2b\xb0/\x2a\xb0/' "inside/Inside\$BadOperand.class" # aload_1, areturn
LC_ALL=C sed -i 's/\x2b\x4e\x1a/\x2c\x4e\x1a/' "inside/Inside\$BadFrame.class" # aload_1, astore_3, iload_0
dies 'VerifyError: Bad type on operand stack: int\[\]\[\] is not assignable to java.lang.String, ' \
    -Xlog:verification::none "${inside[@]}" BadOperand
holds grep -qxF '  Found frame:    locals [int[][], java.lang.String] stack [int[][]]' <<<"$err"
holds has '^Verification for Inside.BadOperand has error: java.lang.VerifyError: Bad type' "$out"
dies 'VerifyError: Inconsistent stackmap frames' "${inside[@]}" BadFrame
holds grep -qxF '  Found frame:    locals [int, int[], java.lang.String[], java.lang.String[]] stack []' <<<"$err"
holds grep -qxF '  Expected frame: locals [int, int[], java.lang.String[], int[]] stack []' <<<"$err"

# ---- Lifetimes ----

# alive_is RANGE LEAST MOST, in percent.
alive_is() { awk -v range="$1" -v least="$2" -v most="$3" \
    '$1 $2 $3 $4 $5 == range { is_right = $6 + 0 >= least && $6 + 0 <= most } END { exit !is_right }' <<<"$out"; }
shows '^Lifetimes of the 4\.[0-9] MB ' -XX:+PrintLifetimes -XX:+Repeatable -XX:+UseSerialGC "${inside[@]}" lifetimes
holds alive_is 128KBto256KB 46 54
holds alive_is 256KBto512KB 21 29
holds alive_is 1MBto2MB 21 29
shows '^A curve needs more than 64 KB' -XX:+PrintLifetimes "${inside[@]}" Base
refuses 'needs a collector that finds all garbage' -XX:+PrintLifetimes -XX:+UseEpsilonGC "${inside[@]}" Base

# ---- Repeatable ----

# The last output without its times. A line of -XX:+PrintCompilation starts with one.
timeless() { sed -E 's/[0-9.]+ ?(ms|s)\b//g; s/^ *[0-9]+ +([0-9]+ )/\1/' <<<"$out"; }
for collector in Serial Parallel G1 MarkSweep; do
    repeated=("-XX:+Use${collector}GC" -XX:+Repeatable -Xms8m -Xmx24m -XX:+PrintCompilation
        '-Xlog:gc*,gc+tlab=debug,gc+roots=debug,class+load::none' -cp inside Repeated)
    shows '^cleaned [1-9][0-9]*, finalized [1-9]' "${repeated[@]}"
    first=$(timeless)
    holds has 'Repeated::' "$out"
    [[ $collector != G1 ]] || holds has 'Pause Remark' "$out"
    launch "${repeated[@]}"
    holds diff <(echo "$first") <(timeless)
    holds test -z "$err"
done
prints '' -XX:+Repeatable "${inside[@]}" contention
holds test "$err" = 'Warning: -XX:+Repeatable cannot hold from here on: a second thread starts, "rival"'
for obstacle in +UseZGC ParallelGCThreads=2; do
    prints '' -XX:+Repeatable "-XX:$obstacle" "${inside[@]}" Base
    holds has "^Warning: -XX:.Repeatable cannot hold with -XX:.?${obstacle//[+=2]/}" "$err"
done
