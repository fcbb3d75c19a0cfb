# shellcheck shell=bash disable=SC2154 # The variables are those of ./run.
# Builds the classes, jars and modules that the cases launch, in the current folder.
set -e

javac() { "$JAVA_HOME/bin/javac" -J-XX:TieredStopAtLevel=1 -encoding UTF-8 "$@"; }
jar() { "$JAVA_HOME/bin/jar" -J-XX:TieredStopAtLevel=1 "$@"; }

# write FILE LINE...
write() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' "${@:2}" >"$1"
}

# patch_bytes FILE OLD NEW replaces bytes, given in hexadecimal with a space before each.
patch_bytes() {
    local bytes
    bytes=$(od -An -v -tx1 "$1" | tr -d '\n')
    [[ $bytes == *"$2"* ]]
    bytes=${bytes/"$2"/"$3"}
    printf '%b' "${bytes// /\\x}" >"$1"
}

main='public static void main(String[] args)'
write src/Extra.java 'public class Extra { public String toString() { return "extra"; } }'
write src/NoMain.java 'public class NoMain {}'
write src/Heir.java "public class Heir extends NoMain { $main {} }"
write src/BadStart.java "public class BadStart { static int n = Integer.parseInt(\"x\"); $main {} }"
write src/Unverified.java "public class Unverified { static int answer() { return 77; } $main { answer(); } }"
write src/Ação.java "public class Ação { $main { System.out.println(\"ação\"); } }"
write src/shop/Main.java "package shop; public class Main { $main { System.out.println(Main.class.getModule().getName()); } }"
write src/module-info.java 'module shop {}'
write newer/Extra.java 'public class Extra { public String toString() { return "versioned"; } }'
javac --release 17 -d classes "$here"/{Probe,Parent,AgentClient}.java src/{Extra,NoMain,Heir,BadStart,Unverified,Ação}.java
javac --release 17 -d modules/shop src/module-info.java src/shop/Main.java
javac --release 17 -d multi/META-INF/versions/17 newer/Extra.java

mkdir extra orphan truncated garbage future preview lib 'pasta com espaço'
mv classes/Extra.class extra
cp extra/Extra.class multi
cp classes/Heir.class orphan
cp classes/{Probe,Ação}.class 'pasta com espaço'
head -c 100 classes/Probe.class >truncated/Probe.class
write garbage/Probe.class 'This is no class file.'
cp classes/Probe.class future
cp classes/Probe.class preview
patch_bytes future/Probe.class ' ca fe ba be 00 00 00 3d' ' ca fe ba be 00 00 00 63'
patch_bytes preview/Probe.class ' ca fe ba be 00 00 00 3d' " ca fe ba be ff ff 00 $(printf %x $((jdk_version + 44)))"
patch_bytes classes/Unverified.class ' 10 4d ac' ' 10 4d b0' # bipush 77, and then areturn in place of ireturn.

write app.mf 'Main-Class: Probe' 'Class-Path: lib/extra.jar' 'Add-Opens: java.base/java.lang'
write multi.mf 'Multi-Release: true'
jar -cfm app.jar app.mf -C classes Probe.class
jar -cfm hollow.jar app.mf app.mf
jar -cfm multi.jar multi.mf -C multi .
jar -cf lib/probe.jar -C classes Probe.class
jar -cf lib/extra.jar -C extra .
cp -r app.jar lib 'pasta com espaço'
head -c 200 app.jar >damaged.jar
cp lib/probe.jar scratched.jar
head -c 64 /dev/zero | tr '\0' '\377' | dd of=scratched.jar bs=1 seek=600 conv=notrunc status=none # Within Probe.class.
write scripted.jar '#!/bin/sh' 'echo a launch script; exit'
cat app.jar >>scripted.jar

write old-jdk/release 'JAVA_VERSION="11.0.2"'
write hollow-jdk/release 'JAVA_VERSION="17.0.1"'

set +e
