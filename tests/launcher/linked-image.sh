# shellcheck shell=bash disable=SC2154 # The variables are those of ./run.
# An application's classes are verified even when jlink has put them into the runtime image beside the JDK's, and
# whatever their module is called.

write linked-source/module-info.java 'module jdk.shop {}'
write linked-source/shop/Main.java 'package shop;
public class Main { public static void main(String[] args) { System.out.println(Damaged.answer()); } }
class Damaged { static int answer() { return 0x1234; } }'
javac -d linked-classes linked-source/module-info.java linked-source/shop/Main.java
# The ireturn after "sipush 0x1234" becomes an freturn.
patch_bytes linked-classes/shop/Damaged.class ' 11 12 34 ac' ' 11 12 34 ae'
"$JAVA_HOME/bin/jlink" -J-XX:TieredStopAtLevel=1 -p linked-classes --add-modules jdk.shop --output linked-image \
    --disable-plugin generate-jli-classes

dies 'VerifyError: .*shop/Damaged.answer' -p linked-classes -m jdk.shop/shop.Main
JAVA_HOME=$work/linked-image dies 'VerifyError: .*shop/Damaged.answer' -m jdk.shop/shop.Main
