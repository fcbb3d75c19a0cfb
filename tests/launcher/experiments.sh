# shellcheck shell=bash disable=SC2154 # The variables are those of ./run.
# The experiments of docs/collectors.md that compare no times.

javac --release 17 -d experiments "$here"/../../examples/{ArraysThatFit,ChangingData}.java

shows '^(29|30|31) arrays' -Xmx64m -cp experiments ArraysThatFit 1048576
shows '^(59|6[0-3]) arrays' -Xmx64m -cp experiments ArraysThatFit 1000000
shows '^4[2-8] arrays' -Xmx64m -XX:G1HeapRegionSize=4m -cp experiments ArraysThatFit 1048576
shows '^(5[6-9]|6[0-3]) arrays' -Xmx64m -XX:+UseSerialGC -cp experiments ArraysThatFit 1048576

# advances_during PHASE: in some such phase, the program wrote two lines, and so did the work between them.
advances_during() {
    awk -v phase="$1" '$0 ~ phase "$" { inside = 1; lines = 0 } $0 ~ phase " [0-9.]+ms$" { inside = 0 }
        inside && /MB replaced/ && ++lines == 2 { found = 1 } END { exit !found }' <<<"$out"
}

# The program rests after each megabyte, so that a cycle ends in time on a busy machine too.
changing=(-Xms400m -Xmx400m '-Xlog:gc,gc+marking::none' -cp experiments ChangingData 700 3)
shows 'entries are intact' -XX:+UseG1GC "${changing[@]}"
holds has 'Pause Young \(Mixed\)' "$out"
holds lacks 'Pause Full' "$out"
holds advances_during 'Concurrent Mark From Roots'
shows 'entries are intact' -XX:+UseConcMarkSweepGC "${changing[@]}"
holds lacks 'Pause Full' "$out"
holds advances_during 'Concurrent Mark'
