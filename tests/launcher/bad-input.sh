# shellcheck shell=bash disable=SC2154 # The variables are those of ./run.
# Whatever cannot be launched gets one message that names the cause.

# Options
refuses 'nothing to run'
refuses 'unknown option -XX:\+UseSerailGC. Did you mean -XX:\+UseSerialGC\?' -XX:+UseSerailGC Probe
refuses 'unknown option -clsspath. Did you mean -classpath\?' -clsspath classes Probe
refuses 'Did you mean -Xmx1g\?' -xmx1g Probe
refuses 'unknown option -XX:MaxFoo=1. gari --help' -XX:MaxFoo=1 Probe
refuses 'invalid number in -XX:MaxRAMPercentage=62,5' -XX:MaxRAMPercentage=62,5 Probe
refuses 'JDK 8.*-Xlog' -XX:+PrintGCDateStamps Probe
for size in -Xmx12q -Xmx -Xms-5m -Xmx1.5g -Xmx0 -Xss1 -Xmn99999999999999999999; do
    refuses "invalid size in $size" "$size" -cp classes Probe
done
refuses '' -Xms64m -Xmx32m -cp classes Probe
refuses 'two collectors at once.*Serial.*Epsilon' -XX:+UseSerialGC -XX:+UseEpsilonGC Probe
refuses 'typographic dash' $'\u2013Xmx1g' Probe
refuses 'Did you mean -cp classes\?' -cp=classes Probe
refuses '-cp needs a value' -cp
refuses '-jar needs' -jar
refuses 'unknown log tag .gcc.. Did you mean .gc.' -Xlog:gcc Probe
refuses 'cannot open the log file no/such/gc.log' -Xlog:gc:file=no/such/gc.log Probe
refuses 'argument file absent.txt' @absent.txt
dies 'the agent missing.jar did not start' -javaagent:missing.jar Probe
refuses 'cannot load the agent nothing: libnothing.so' -agentlib:nothing Probe
refuses 'has no Agent_OnLoad' -agentlib:zip Probe
shows 'transport=<name>' -agentlib:jdwp=help Probe
refuses "'duration' needs a whole number and a unit" -XX:StartFlightRecording=duration=5 Probe
refuses "Unknown argument 'colour=red'" -XX:StartFlightRecording:colour=red Probe
refuses 'does not support a file of settings' -XX:StartFlightRecording=settings=mine.jfc Probe
refuses 'Cannot write the flight recording no/folder.jfr' -XX:StartFlightRecording=filename=no/folder.jfr Probe

# The JDK
JAVA_HOME=$work/absent refuses 'no JDK in .*absent' Probe
JAVA_HOME=$work/classes refuses 'no JDK in .*classes' Probe
JAVA_HOME=$work/old-jdk refuses 'JDK 11 .* is not supported' Probe
JAVA_HOME=$work/hollow-jdk refuses 'incomplete: lib/modules' Probe
mkdir no-java
ln -s "$(command -v grep)" no-java
JAVA_HOME='' PATH=$work/no-java refuses 'no JDK found' Probe

# Classes
refuses 'main class Absent.*ClassNotFoundException' -cp classes Absent
refuses 'without \.class' -cp classes Probe.class
refuses 'no source file Absent.java' Absent.java
refuses 'main class Heir.*NoClassDefFoundError: NoMain' -cp orphan Heir
refuses 'Main method not found in class NoMain' -cp classes NoMain
refuses 'main class Probe.*ClassFormatError: Truncated class file Probe' -cp truncated Probe
refuses 'main class Probe.*ClassFormatError' -cp garbage Probe
refuses "UnsupportedClassVersionError.*99.*$((jdk_version + 44))" -cp future Probe
refuses 'UnsupportedClassVersionError.*--enable-preview' -cp preview Probe
refuses 'VerifyError.*answer' -cp classes Unverified
dies 'ExceptionInInitializerError.*NumberFormatException' -cp classes BadStart
dies 'UnsatisfiedLinkError: no absent in java.library.path' -cp classes Probe library absent

# Jars, modules and source files
refuses 'main class Probe.*damaged.jar' -cp damaged.jar Probe
refuses 'main class Probe.*cannot read Probe.class in scratched.jar' -cp scratched.jar Probe
refuses 'corrupt jarfile damaged.jar' -jar damaged.jar
refuses 'jarfile absent.jar' -jar absent.jar
refuses 'no main manifest attribute, in lib/probe.jar' -jar lib/probe.jar
refuses 'main class Probe.*ClassNotFoundException' -jar hollow.jar
refuses 'Absent in module shop' -p modules -m shop/shop.Absent
write Broken.java 'class Broken { int n = "text"; }'
dies 'Broken.java:1: error: incompatible types' Broken.java

# gari's own files
mkdir -p spoilt/bin
cp "$gari" spoilt/bin
gari=$work/spoilt/bin/gari refuses 'cannot read .*lib/gari/stubs.*kept together' -cp classes Probe
