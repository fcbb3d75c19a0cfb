# shellcheck shell=bash disable=SC2154 # The variables are those of ./run.
# A JVM that a program starts from java.home is gari too, on the same JDK.

generation="gari $jdk_version;"
one_child=("$generation$generation" -cp classes Parent 1)
ask_home=(-cp classes Probe property java.home)
here_really=$(pwd -P)

prints "$generation$generation$generation" -cp classes Parent 2
shows "^$here_really/gari/java-home-" "${ask_home[@]}"
home=$out
holds cmp "$home/release" "$JAVA_HOME/release"
holds test "$home/bin/javac" -ef "$JAVA_HOME/bin/javac"
gari=$home/bin/java JAVA_HOME=/absent prints "$home" "${ask_home[@]}"
JAVA_HOME=$home prints "$home" "${ask_home[@]}"
JAVA_HOME='' PATH=$home/bin:$PATH prints "$home" "${ask_home[@]}"
prints hello -Djava.home="$JAVA_HOME" -cp classes Probe

# What has been cleaned out of the folder is made again.
rm "$home/bin/java" "$home/lib"
prints "${one_child[@]}"

# Several may make it at once.
mkdir -m 755 crowded
for _ in 1 2 3 4; do XDG_CACHE_HOME=$work/crowded "$gari" "${one_child[@]:1}" & done >crowd.txt
wait
holds test "$(grep -o "$generation" crowd.txt | wc -l)" -eq 8

# A JDK may be as young as the folder.
mkdir -m 755 young-jdk
ln -s "$JAVA_HOME"/* young-jdk
JAVA_HOME=$work/young-jdk prints "${one_child[@]}"

# A place that another user could change is passed over, and nothing is written in it.
mkdir -m 755 user linked-cache open-inside temporary
mkdir -m 777 open-cache open-inside/gari
mkdir -m 755 open-cache/inner
ln -s "$work/open-inside/gari" linked-cache/gari
for cache in "$work"/{open-cache,open-cache/inner,open-inside,linked-cache,absent} relative; do
    XDG_CACHE_HOME=$cache HOME=$work/user shows "^$here_really/user/.cache/gari/" "${ask_home[@]}"
done
holds test -z "$(find open-cache open-inside -name 'java-home-*')"
XDG_CACHE_HOME='' HOME=$work/absent TMPDIR=$work/temporary shows "^$here_really/temporary/gari-$UID/" "${ask_home[@]}"
XDG_CACHE_HOME='' HOME=$work/absent TMPDIR=$work/temporary prints "${one_child[@]}"
