# shellcheck shell=bash disable=SC2154 # The variables are those of ./run.
# The GC log has HotSpot's lines, and goes where -Xlog sends it.

collect=(-XX:+UseSerialGC -Xmx32m -cp classes Probe collect)
uptime='\[[0-9]+\.[0-9]{3}s\]'
date='\[[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9:]{8}\.[0-9]{3}[-+][0-9]{4}\]'
figures='[0-9]+M->[0-9]+M\([0-9]+M\) [0-9]+\.[0-9]{3}ms$'

prints '' "${collect[@]}"
for option in -Xlog:gc -verbose:gc; do
    shows "^$uptime\[info\]\[gc\] Using Serial$" "$option" "${collect[@]}"
    holds has "^$uptime\[info\]\[gc\] GC\(0\) Pause Young \(Allocation Failure\) $figures" "$out"
    holds has "^$uptime\[info\]\[gc\] GC\([0-9]+\) Pause Full \(System.gc\(\)\) $figures" "$out"
    holds lacks '\[gc,' "$out"
done
shows "^$uptime\[info\]\[gc,start *\] GC\(0\) Pause Young \(Allocation Failure\)$" '-Xlog:gc*' "${collect[@]}"
holds has "\[gc +\] GC\(0\) Pause Young .* $figures" "$out"
holds has '\[gc,heap *\] GC\(0\) ' "$out"
shows 'Pause Young' -Xlog:gc -XX:+DisableExplicitGC "${collect[@]}"
holds lacks 'System.gc' "$out"
shows '^Using Epsilon$' -Xlog:gc::none -XX:+UnlockExperimentalVMOptions -XX:+UseEpsilonGC -version
shows '^Usage: -Xlog' -Xlog:help

prints '' -Xlog:gc:stderr "${collect[@]}"
holds has 'Pause Young' "$err"

write gc.log 'an earlier log'
prints '' -Xlog:gc,gc+phases:file=gc.log:time,uptime "${collect[@]}"
holds grep -qE "^$date$uptime GC\(0\) Pause Young \(Allocation Failure\) $figures" gc.log
holds grep -qE "^$date$uptime GC\([0-9]+\) Phase 1" gc.log
holds grep -qx 'an earlier log' gc.log.0

shows 'Pause Full' -Xlog:gc '-Xlog:gc:file="pasta com espaço/a:b-%p.log"' "${collect[@]}"
holds grep -q 'Pause Full' 'pasta com espaço'/a:b-[0-9]*.log
