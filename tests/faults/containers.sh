# shellcheck shell=bash disable=SC2154 # The variables are those of ./run.
# The default sizes follow the limits of control groups. The groups are mock files, to which inject.c leads gari.

# groups MEMBERSHIP FILE=CONTENT... makes them. The membership is the text of /proc/self/cgroup.
groups() {
    rm -rf root
    mkdir -p root/proc/self
    printf '%b\n' "$1" >root/proc/self/cgroup
    for file in "${@:2}"; do
        mkdir -p "$(dirname "root/sys/fs/cgroup/${file%=*}")"
        echo "${file#*=}" >"root/sys/fs/cgroup/${file%=*}"
    done
}

# sees 'PROCESSORS WORKERS HEAP' OPTION...
sees() {
    after 'export LD_PRELOAD=./inject.so FAULT_ROOT=root' launch "${@:2}" -XX:+PrintFlagsFinal Mishaps processors
    sizes=$(awk '$2 == "ParallelGCThreads" { workers = $4 } $2 == "MaxHeapSize" { heap = $4 / 1048576 }
        END { print $0, workers, heap }' <<<"$out")
    [[ -z $1 ]] || holds test "$sizes" = "$1"
}

groups ''
sees ''
unlimited=$sizes
holds has '^[1-9][0-9]* [1-9][0-9]* [1-9][0-9]+$' "$unlimited"

groups '0::/' memory.max=536870912 cpu.max='50000 100000'
sees '1 1 128'
sees '1 1 256' -XX:MaxRAMPercentage=50
sees '3 3 128' -XX:ActiveProcessorCount=3
sees "$unlimited" -XX:-UseContainerSupport

# A heap may be larger than its container while little of it is used. Pages got ahead of time must not change that.
groups '0::/' memory.max=201326592
after 'export LD_PRELOAD=./inject.so FAULT_ROOT=root' launch -XX:+UseSerialGC -Xms400m -Xmx400m Mishaps litter
holds test "$out" -lt 192

groups '0::/a:b/c' a:b/c/memory.max=max a:b/c/cpu.max='max 100000'
sees "$unlimited"

# The lowest limit on the way up counts, and a neighbour's does not.
groups '0::/slice/service' slice/{memory.max=402653184,cpu.max='100000 100000'} other/memory.max=67108864 \
    slice/service/{memory.max=536870912,cpu.max='max 100000'}
sees '1 1 126'

version_1='5:cpuset:/\n4:memory:/docker/id/job\n3:cpu,cpuacct:/docker/id/job\n0::/'
groups "$version_1" memory/docker/id/job/memory.limit_in_bytes=9223372036854771712 \
    cpu/docker/id/job/cpu.cfs_{quota_us=-1,period_us=100000}
sees "$unlimited"
groups "$version_1" memory/docker/id/{memory.limit_in_bytes=536870912,job/memory.limit_in_bytes=9223372036854771712} \
    cpu/docker/id/job/cpu.cfs_{quota_us=20000,period_us=50000}
sees '1 1 128'

# Only the container's own group, /docker/id, is mounted.
groups "$version_1" memory/{memory.limit_in_bytes=536870912,job/memory.limit_in_bytes=402653184} \
    cpu/cpu.cfs_{quota_us=100000,period_us=100000}
sees '1 1 126'
