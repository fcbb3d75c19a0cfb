# shellcheck shell=bash disable=SC2154 # The variables are those of ./run.
# The names that a pattern may give a nested class, and a trace that cannot be written. It follows traces.sh.

for pattern in "Rooted\$Node" Rooted.Node Node; do
    shows '^\[main\] [a-z0-9 ]+ Rooted.Node.<init> +0: aload_0 ' "-XX:TraceBytecodes=$pattern.<init>" \
        -cp traced Rooted field
done
shows 'java.util.HashMap.Node.<init> +0: ' '-XX:TraceBytecodes=java.util.HashMap.Node.<init>' -cp traced Rooted field
shows '^\[main\] [a-z0-9 ]+ Rooted.main ' '-XX:TraceBytecodes=Rooted.*' -cp traced Rooted field
holds lacks '^\[main\] [a-z0-9 ]+ Rooted.Node' "$out"

err=$("$gari" '-XX:TraceBytecodes=Traced.*' -cp traced Traced 2>&1 >/dev/full)
holds test $? -eq 0 -a "$(wc -l <<<"$err")" -eq 1
holds has '^Warning: cannot write the bytecode trace: No space left' "$err"
