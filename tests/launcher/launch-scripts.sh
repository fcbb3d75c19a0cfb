# shellcheck shell=bash disable=SC2154 # The variables are those of ./run.
# What a launch script written for HotSpot passes, and what it counts on.

hello=(-cp classes Probe)

# Values and spellings
prints hello -Xss0x100000 -XX:MaxMetaspaceSize=0x10000000 -XX:NewRatio=0x2 -XX:ActiveProcessorCount=-1 \
    -XX:InitialRAMPercentage=0 -XX:ConcGCThreads=0 -XX:ParallelGCThreads=0 -XX:HeapDumpPath= -XX:OnError= \
    "${hello[@]}"
for size in -Xmx0x10000000 -mx256m -XX:MaxHeapSize:=256m -XX:MaxRAMFraction=16 -XX:MaxRAMPercentage=6.25; do
    shows ' MaxHeapSize += 268435456 ' -XX:MaxRAM=4g "$size" -XX:+PrintFlagsFinal -version
done
shows ' MaxHeapSize += 67108864 ' -XX:MaxRAM=128m -XX:+PrintFlagsFinal -version
shows ' MaxHeapSize += 100663296 ' -XX:MaxRAM=128m -XX:MinRAMPercentage=75 -XX:+PrintFlagsFinal -version
shows ' ClassUnloading += false ' -Xnoclassgc -XX:+PrintFlagsFinal -version

# Flags without an effect leave stdout to the program.
prints hello -XX:+ResizeTLAB -XX:CICompilerCount=2 -Xverify:none -Xnoagent "${hello[@]}"
holds test -z "$err"
prints hello -XX:GCTimeLimit=9 -XX:AdaptiveSizePolicyWeight=90 -Xminf0.1 -Xmaxf0.3 -XX:+ExplicitGCInvokesConcurrent \
    -XX:+PrintClassHistogram "${hello[@]}"
holds test "$(grep -c '\[warning\].* has no effect' <<<"$err")" -eq 3
for quiet in -Xlog:disable -Xlog:all=off; do
    prints hello "$quiet" -XX:GCTimeLimit=9 "${hello[@]}"
    holds test -z "$err"
done
shows '\[warning\].*GCTimeLimit' -Xlog:all=warning -XX:GCTimeLimit=9 "${hello[@]}"
holds test -z "$err"
prints hello -XX:+PrintGCDateStamps -XX:+IgnoreUnrecognizedVMOptions "${hello[@]}"
refuses 'Did you mean -XX:\+ResizeTLAB' -XX:+ResizeTLBA "${hello[@]}"

# A file of options
printf -- '-Dfrom=file\r\n-Xmx64m\r\n' >vm.options
prints '[-ea, -Dfrom=file, -Xmx64m, -da]' -ea -XX:VMOptionsFile=vm.options -da "${hello[@]}" vm-arguments
write loop.options -XX:VMOptionsFile=loop.options
refuses 'not allowed in a file of options' -XX:VMOptionsFile=loop.options "${hello[@]}"
refuses 'absent.options' -XX:VMOptionsFile=absent.options "${hello[@]}"

# The options that jlink has stored come before all others.
"$JAVA_HOME/bin/jlink" -J-XX:TieredStopAtLevel=1 --add-modules java.base --output image-with-options \
    --disable-plugin generate-jli-classes --add-options='-Dgreeting=stored -ea'
JAVA_HOME=$work/image-with-options prints stored "${hello[@]}" property greeting
JAVA_HOME=$work/image-with-options prints true "${hello[@]}" assertions
JAVA_HOME=$work/image-with-options JAVA_TOOL_OPTIONS=-Dgreeting=typed prints typed "${hello[@]}" property greeting
JAVA_HOME=$work/image-with-options prints "gari $jdk_version;gari $jdk_version;" -cp classes Parent 1

# What the VM says of itself
prints "$jdk_version" -Djava.vm.version=changed "${hello[@]}" vm-version
prints gari -Djava.vm.name=changed "${hello[@]}" property java.vm.name
prints 'Java Virtual Machine Specification' -Djava.vm.specification.name=changed "${hello[@]}" property \
    java.vm.specification.name

# The limit on open files
limited=(--nofile=128:512 "$gari")
gari=prlimit shows '^Max open files +512 +512 ' "${limited[@]}" "${hello[@]}" open-files
gari=prlimit shows '^Max open files +128 +512 ' "${limited[@]}" -XX:-MaxFDLimit "${hello[@]}" open-files

# Acting on an OutOfMemoryError
exhaust=(-Xmx32m "${hello[@]}" exhaust)
dies 'OutOfMemoryError' '-XX:OnOutOfMemoryError=echo one %p' '-XX:OnOutOfMemoryError=echo two' "${exhaust[@]}"
holds has '^one [0-9]+$' "$out"
holds has '^two$' "$out"
no_core=(--core=0 "$gari")
gari=prlimit launch "${no_core[@]}" -XX:+CrashOnOutOfMemoryError "${exhaust[@]}" 2>/dev/null
holds test "$status $out" = '134 Aborting due to java.lang.OutOfMemoryError: Java heap space'

# The management agent
jmx=-Dcom.sun.management.jmxremote
launch -cp classes AgentClient
port=$out
prints 'its own' "$jmx.host=127.0.0.1" "$jmx.port=$port" "$jmx.rmi.port=$port" "$jmx.authenticate=false" \
    "$jmx.ssl=false" -Djava.rmi.server.hostname=127.0.0.1 -cp classes AgentClient "$port"
prints hello "$jmx" -Djava.rmi.server.hostname=127.0.0.1 "${hello[@]}"
dies 'Invalid com.sun.management.jmxremote.port' "$jmx.port=many" "${hello[@]}"
