# shellcheck shell=bash disable=SC2154 # The variables are those of ./run.
# Input at a limit of docs/compatibility.md works, and input past it is refused, in 2 GB of addresses and 20 s of
# processor time.

capped() { after 'ulimit -v 2000000 -t 20; export MALLOC_ARENA_MAX=2' "$1" "$2" -XX:ActiveProcessorCount=2 -Xmx200m "${@:3}"; }

# Class files and jar entries
capped dies 'ClassFormatError: the class file of Big is larger than the limit of 64 MB' Outsized bytes 65
capped prints defined Outsized bytes 63
mkdir big
truncate -s 300M big/Big.class
"$JAVA_HOME/bin/jar" -J-XX:TieredStopAtLevel=1 -cfM big.jar -C big .
for place in big big.jar; do
    capped refuses 'Big.class in .*larger than the limit of 64 MB' "-Xbootclasspath/a:$place" Big
    capped dies 'OutOfMemoryError' -cp $place Big
done

# Hierarchies
for shape in classes interfaces; do
    capped prints initialized Outsized $shape 1000
    capped dies "LinkageError: T1001 has a chain of more than 1000 supertypes" Outsized $shape 100000
done
capped prints 'no such field' Outsized diamonds 100

# Translated code counts as Metaspace, however the method is called.
for caller in bytecode reflection; do
    capped dies 'OutOfMemoryError: Metaspace' -XX:MaxMetaspaceSize=8m Outsized $caller kept
    capped prints called -XX:MaxMetaspaceSize=8m Outsized $caller dropped
done

# Heaps
capped refuses 'Too large a heap.* to 4096g' -Xmx4097g Mishaps processors
for collector in G1 Serial Z; do
    capped refuses 'Could not reserve a heap' "-XX:+Use${collector}GC" -Xmx4096g Mishaps processors
done
shows '^[0-9]+$' -XX:+UseZGC -XX:+UseCompressedOops -Xmx32m Mishaps processors
holds has 'UseCompressedOops has no effect under -XX:\+UseZGC$' "$err"
shows '^[0-9]+$' -XX:+UseEpsilonGC -XX:+UseCompressedOops -Xmx33g Mishaps processors
holds has 'UseCompressedOops has no effect .* so large a heap' "$err"
prints 1 -XX:+UseZGC -XX:-UseCompressedOops -Xmx32m -XX:ActiveProcessorCount=1 Mishaps processors

# Threads
capped prints 'unable to create native thread, and then able' Outsized threads

# Addresses that are only reserved do not count as data.
for collector in Serial Parallel G1 ConcMarkSweep MarkSweep RefCount Z Shenandoah Pauseless LXR; do
    after 'ulimit -d 500000' prints collected "-XX:+Use${collector}GC" -XX:ActiveProcessorCount=2 -Xms16m -Xmx8g \
        Mishaps collect
done
