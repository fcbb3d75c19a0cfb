# shellcheck shell=bash disable=SC2154 # The variables are those of ./run.
# The flags and reports of docs/compiler.md.

javac -g --release 17 -d compiled "$here/Compiled.java"
program=(-Xbatch -cp compiled Compiled)
sum='^sum 539807$'
heading='^ +[0-9]+ +[0-9]+ [% ][s ][! ] +4 +'

shows "$sum" -XX:+PrintCompilation "${program[@]}"
holds has "${heading}Compiled::hot \([0-9]+ bytes\)$" "$out"
holds has "${heading}Compiled::main @ [0-9]+ " "$out"
holds has 'Compiled::hot .*made not entrant: path not taken before' "$out"
holds has 'Compiled::hot .*made not entrant: a method has been overridden' "$out"
for off in -Xint -XX:-UseCompiler -XX:TieredStopAtLevel=0 -XX:CompileThresholdScaling=0 -XX:CompileThresholdScaling=1000; do
    prints 'sum 539807' -XX:+PrintCompilation "$off" "${program[@]}"
done
shows 'Compiled::<init>|Compiled[$]Shape::<init>|String::' -XX:+PrintCompilation -Xcomp "${program[@]}"
shows 'mixed mode' --version
shows 'interpreted mode' -Xint --version
refuses 'invalid number in -XX:CompileThresholdScaling=0,01' -XX:CompileThresholdScaling=0,01 "${program[@]}"

shows '@ [0-9]+ +Compiled::small \(4 bytes\) +inline$' -XX:+PrintInlining "${program[@]}"
shows 'Compiled::small .* disallowed by CompileCommand' -XX:+PrintInlining -XX:CompileCommand=dontinline,Compiled::small "${program[@]}"
shows 'Compiled::small .* force inline by CompileCommand' -XX:+PrintInlining '-XX:CompileCommand=inline Compiled.sm*' "${program[@]}"
shows "$sum" -XX:+PrintCompilation -XX:CompileCommand=exclude,Compiled::hot "${program[@]}"
holds lacks "${heading}Compiled::hot" "$out"
shows "${heading}Compiled::hot" -XX:+PrintCompilation '-XX:CompileCommand=compileonly,*::hot' "${program[@]}"
holds lacks 'Compiled::main|java\.' "$out"
shows 'all ran' "${program[@]}" swallowed
shows 'some vanished' -XX:CompileCommand=blackhole,Compiled::swallow "${program[@]}" swallowed

printf '\xEF\xBB\xBFquiet\r\n# A comment\r\n\r\n  CompileOnly  Compiled hot \r\n' >commands
shows "${heading}Compiled::hot" -XX:+PrintCompilation -XX:CompileCommandFile=commands "${program[@]}"
holds lacks 'Compiled::main|CompileCommand' "$out"
refuses 'cannot read the CompileCommandFile missing' -XX:CompileCommandFile=missing "${program[@]}"
refuses 'is no pattern of methods' -XX:CompileCommand=print "${program[@]}"
shows "$sum" -XX:CompileCommand=break,Compiled::hot -XX:MaxInlineSize=0 -XX:CICompilerCount=2 "${program[@]}"
holds has "no command 'break'" "$err"
holds has MaxInlineSize "$err"
holds lacks CICompilerCount "$err"

shows "$sum" -XX:CompileCommand=print,Compiled::hot "${program[@]}"
for line in '^---- building the graph' '^---- lowering' 'guard .*path not taken' '; hot \(Compiled.java:[0-9]+\)' '  ret$'; do
    holds has "$line" "$out"
done
shows 'leaves at Compiled::hot @ [0-9]+ \(line [0-9]+\): path not taken before' -Xlog:deoptimization "${program[@]}"
shows '^Not compiled: 0$' -XX:+CITime "${program[@]}" tangled

shows "$sum" -XX:+DumpPerfMapAtExit "${program[@]}" pid
holds grep -qE '^[0-9a-f]+ [0-9a-f]+ Compiled::hot$' "/tmp/perf-${out##*$'\n'}.map"
rm -f "/tmp/perf-${out##*$'\n'}.map"

shows '^true$' "${program[@]}" beans
shows '^no bean$' -Xint "${program[@]}" beans
# The JDK's class loading becomes hot meanwhile, and its code would count too.
for collector in G1 Z; do
    shows '^grew by 0$' "-XX:+Use${collector}GC" '-XX:CompileCommand=compileonly,Compiled*::*' "${program[@]}" unloading
done
# As much as HotSpot takes.
shows 'Compiled::hot \([0-9]+ bytes\)$' -XX:ReservedCodeCacheSize=2g -XX:LoopUnrollLimit=2147483647 \
    -XX:+PrintCompilation "${program[@]}"
shows "$sum" -XX:ReservedCodeCacheSize=64k -Xcomp "${program[@]}"
holds has 'The code cache is full' "$err"
shows "$sum" -XX:+PrintCompilation "${program[@]}" fickle
# Three times with the check before the loop, once with a guard inside it, and then with a branch.
holds test "$(grep -c 'Compiled::fickle.*bytes)$' <<<"$out")" -le 5
