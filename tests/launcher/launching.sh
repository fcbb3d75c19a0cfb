# shellcheck shell=bash disable=SC2154 # The variables are those of ./run.
# The ways to start a program, and what it then sees.

# Information
shows '^Usage: gari' --help
holds has '-Xmx.*heap' "$out"
shows '^gari [0-9]' --version
prints '' -version
holds has "^JDK $jdk_version in " "$err"
prints hello -showversion -cp classes Probe
holds has '^gari [0-9]' "$err"
shows '^ +size_t MaxHeapSize += 67108864 ' -Xmx64M -XX:+PrintFlagsFinal -version
holds has 'bool UseG1GC += true' "$out"
holds has 'size_t G1HeapRegionSize += 1048576 ' "$out"
shows 'size_t NewSize += [1-9]' -XX:+UseSerialGC -XX:+PrintFlagsFinal -version
shows '^java.base@' --list-modules
prints '' --dry-run -cp classes Probe

# Class paths
for option in -cp -classpath --class-path; do prints hello "$option" classes Probe; done
prints hello --class-path=lib/probe.jar Probe
prints extra -cp absent:damaged.jar:classes:lib/extra.jar Probe class Extra
prints extra -cp 'lib/*' Probe class Extra
prints versioned -cp classes:multi.jar Probe class Extra
prints extra -Xbootclasspath/a:lib/extra.jar -cp classes Probe class Extra
CLASSPATH='lib/*' prints extra Probe class Extra
CLASSPATH=garbage prints hello -cp classes Probe
cd classes && prints hello Probe
cd "$work" || exit 1

# Jars and modules
prints extra -jar app.jar class Extra
prints true -jar app.jar opens
prints hello -cp garbage -jar scripted.jar
prints false -cp classes Probe opens
prints true --add-opens java.base/java.lang=ALL-UNNAMED -cp classes Probe opens
prints shop -p modules -m shop/shop.Main
prints '' -p modules --validate-modules
mkdir twins && cp -r modules/shop twins/one && cp -r modules/shop twins/two
launch -p twins --validate-modules
holds test "$status" -eq 1
holds has 'contains same module as' "$out"
prints hello --enable-preview -cp preview Probe

# Spaces and accents
prints ação -cp 'pasta com espaço' Ação
prints extra -jar 'pasta com espaço/app.jar' class Extra
prints '[ação, dois termos, , -Xmx1m, @file, 😀]' -cp classes Probe args ação 'dois termos' '' -Xmx1m @file 😀
prints 'São Paulo=😀' '-Dcity=São Paulo=😀' -cp classes Probe property city

# Argument files and the environment
printf '\xef\xbb\xbf# Saved on Windows.\r\n-cp "pasta com espaço"\r\nProbe args one # two\r\n' >arguments.txt
prints '[one, three]' @arguments.txt three
JAVA_TOOL_OPTIONS='-Dorigin=tool' prints tool -cp classes Probe property origin
holds has '^Picked up JAVA_TOOL_OPTIONS: -Dorigin=tool' "$err"
JDK_JAVA_OPTIONS='-cp classes -Dorigin="j d k"' prints 'j d k' Probe property origin

# What the program sees
prints gari -cp classes Probe property java.vm.name
prints false -cp classes Probe assertions
prints true -ea -cp classes Probe assertions
prints 5 -esa -Xverify:all -cp classes Probe interface-handle
prints false -ea -da:Probe -cp classes Probe assertions
shows '^(5[6-9]|6[0-4]) MB$' -Xmx64m -cp classes Probe max-memory
prints hello -Xms16M -Xmx1G -Xmn8m -Xss512K -Xint -client -server -XX:+UnlockDiagnosticVMOptions \
    -XX:+UnlockExperimentalVMOptions -XX:TieredStopAtLevel=1 -Xshare:off -cp classes Probe
shows '^ +size_t MaxHeapSize += 805306368 ' -XX:MaxRAM=1g -XX:MaxRAMPercentage=75.0 -XX:InitialRAMPercentage=12.5 \
    -XX:+PrintFlagsFinal -version
holds has 'InitialHeapSize += 134217728 ' "$out"
shows '^ +size_t MaxHeapSize += 67108864 ' -Xmx64m -XX:MaxRAMPercentage=75 -XX:InitialRAMPercentage=50 \
    -XX:+PrintFlagsFinal -version
prints true -XX:AutoBoxCacheMax=1000 -cp classes Probe boxes
prints true -XX:AutoBoxCacheMax=2k -cp classes Probe boxes
refuses 'invalid number in -XX:AutoBoxCacheMax=many' -XX:AutoBoxCacheMax=many -cp classes Probe boxes
prints hello -XX:MetaspaceSize=64m -XX:+AlwaysPreTouch -XX:+UseContainerSupport -Xcheck:jni -cp classes Probe
prints ação -cp classes Probe accents
LC_ALL=C prints 'a??o' -cp classes Probe accents
prints hello -XX:+NoSuchFlag -XX:+IgnoreUnrecognizedVMOptions -cp classes Probe
path_with_jdk=$JAVA_HOME/bin:$PATH
PATH=$path_with_jdk JAVA_HOME='' prints "$jdk_version" -cp classes Probe property java.specification.version
LD_LIBRARY_PATH=$JAVA_HOME/lib/server shows '/libjava\.so$' -cp classes Probe maps
holds lacks 'libjvm\.so' "$out"

# Ending
launch -cp classes Probe exit 7
holds test "$status" -eq 7
dies '^Exception in thread "main" java.lang.IllegalStateException: on purpose' -cp classes Probe throw
prints 'after main, hook' -cp classes Probe outlive
launch -cp classes Probe signal TERM
holds test "$status $out" = '143 hook'
launch -Xrs -cp classes Probe signal TERM
holds test "$status $out" = '143 '
shows 'at .*Probe.signalSelf\(Probe.java:[0-9]+\)' -cp classes Probe signal QUIT
launch -cp classes Probe truncate
holds has 'SIGBUS.*truncated' "$err"

# Source files and instance main methods
write 'pasta com espaço/Script.java' "class Script { $main { System.out.println(new Extra() + args[0]); } }"
prints 'extra!' -cp extra 'pasta com espaço/Script.java' '!'
write script '#!/usr/bin/env -S gari --source 17' "class Script { $main { System.out.println(args.length); } }"
prints 2 --source 17 script one two
if [[ $jdk_version -ge 21 ]]; then
    write Instance.java 'class Instance { String text = "instance"; void main() { System.out.println(text); } }' \
        'class WithArguments { void main(String[] args) { System.out.println(args[0]); } }' \
        'class Static { static void main() { System.out.println("static"); } }'
    javac --enable-preview --release "$jdk_version" -d instance Instance.java 2>/dev/null
    prints instance --enable-preview -cp instance Instance
    prints given --enable-preview -cp instance WithArguments given
    prints static --enable-preview -cp instance Static
fi
