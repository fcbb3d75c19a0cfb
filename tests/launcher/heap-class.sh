# shellcheck shell=bash disable=SC2154 # The variables are those of ./run.
# gari.Heap, from the jar and in a launched source file.

javac -g -cp "${gari%/bin/*}/lib/gari.jar" -d whereabouts "$here/Whereabouts.java"
paths='static Whereabouts.kept
  -> Whereabouts
  .next -> long[]
Whereabouts.main, local local, in thread "main"
  -> Whereabouts
  .next -> long[]
null
null is refused'

whereabouts() { prints "40 bytes: $2"$'\n'"$paths" -Xms256m "-XX:+Use$1GC" -cp whereabouts Whereabouts; }
for collector in Serial Parallel ConcMarkSweep G1; do whereabouts $collector 'eden 0, survivor 1 moved, old 0'; done
for collector in MarkSweep RefCount Epsilon; do whereabouts $collector 'heap 0, heap 0 stayed, heap 0'; done
whereabouts Z 'young 0, young 1 moved, old 0'
for collector in Shenandoah Pauseless; do whereabouts $collector 'heap 0, heap 0 moved, heap 0'; done
whereabouts LXR 'young 0, old 0 moved, old 0'
shows '^40 bytes: eden 0, survivor 1 moved, old 0$' -cp extra "$here/Whereabouts.java"
