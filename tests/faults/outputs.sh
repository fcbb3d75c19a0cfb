# shellcheck shell=bash disable=SC2154 # The variables are those of ./run.
# The program goes on when its log or recording has no room or no reader.

collect=(-XX:+UseSerialGC -Xmx8m Mishaps collect)

prints collected '-Xlog:gc*:/dev/full' "${collect[@]}"
holds test "$err" = 'Warning: cannot write the log /dev/full: No space left on device'

# A limit on the size of files stands in for a disk that fills up in the middle of a line.
after 'ulimit -f 3' prints collected '-Xlog:gc*:cut.log' "${collect[@]}"
holds test "$err" = 'Warning: cannot write the log cut.log: File too large'
holds test -s cut.log -a -z "$(tail -c 1 cut.log)"

refuses 'cannot write the heap recording /dev/full: No space left' -XX:RecordHeap=/dev/full "${collect[@]}"
after 'ulimit -f 3' prints collected -XX:RecordHeap=cut.recording "${collect[@]}"
holds has '^Warning: cannot write the heap recording cut.recording: File too large' "$err"
gari=${gari%/*}/gari-lab launch replay cut.recording -o cut.html
holds test "$status" -eq 0 -a -s cut.html

# A page that does not fit leaves the earlier one as it was, and one that fits leaves nothing of a longer one.
echo earlier >page.html
gari=${gari%/*}/gari-lab after 'ulimit -f 30' dies 'cannot write the page page.html: File too large' \
    replay cut.recording -o page.html
holds test "$(<page.html)" = earlier
truncate -s 5M page.html
gari=${gari%/*}/gari-lab launch replay cut.recording -o page.html
holds cmp page.html cut.html

# The pipe's reader has gone before gari starts.
closed='mkfifo pipe; exec 3<>pipe >pipe 3<&-; rm pipe'
after "$closed" prints '' '-Xlog:gc*' "${collect[@]}"
holds test "$err" = 'Warning: cannot write the log stdout: Broken pipe'
after "$closed" dies 'IOException: Broken pipe' Mishaps write

# Neither file may take the place of a closed stdout.
after 'exec >&-' prints '' -Xlog:gc:alone.log -XX:RecordHeap=alone.recording "${collect[@]}"
holds lacks collected "$(cat alone.log alone.recording)"

# A link to a file is a log like any other.
echo earlier >target.log
ln -s target.log link.log
prints collected -Xlog:gc:link.log::filecount=0 "${collect[@]}"
holds lacks earlier "$(<target.log)"
prints collected -Xlog:gc:link.log::filecount=2,filesize=1k "${collect[@]}"
holds test -f link.log.1

# Rotation leaves the same files as HotSpot's, none far above the size, and the newest lines in the log itself.
rotation='-Xlog:gc*:rotated/gc.log::filecount=11,filesize=1k'
mkdir rotated
"$JAVA_HOME/bin/java" "$rotation" "${collect[@]}" >/dev/null
names=$(ls rotated)
rm rotated/*
prints collected "$rotation" "${collect[@]}"
holds test "$(ls rotated)" = "$names"
holds test -z "$(find rotated -type f -name 'gc.log.*' '(' -size -1024c -o -size +1300c ')')"
prints collected -Xlog:gc:twice.log -Xlog:safepoint:twice.log::filecount=2 "${collect[@]}"
holds has 'Output options for existing outputs are ignored' "$err"
