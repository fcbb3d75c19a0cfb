# shellcheck shell=bash disable=SC2154 # Whoever reads this file sets $gari and $work.
# The checks that a command-line test is made of. They count in $passed and $failed.
limit=$(command -v timeout)
passed=0
failed=0

# Runs gari, and leaves what happened in $status, $out and $err.
launch() {
    command_line="${gari##*/} $*"
    out=$("$limit" 120 "$gari" "$@" 2>"$work/stderr" </dev/null)
    status=$?
    err=$(<"$work/stderr")
    [[ $status -ne 124 ]] || verdict 1 "an end within the time limit"
}

# verdict STATUS EXPECTATION counts one test of the last launch.
verdict() {
    if [[ $1 -eq 0 ]]; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        printf 'FAIL %s\n    expected: %s\n    status: %s\n    stdout: %.400s\n    stderr: %.400s\n' \
            "$command_line" "$2" "$status" "$out" "$err"
    fi
}

# holds COMMAND... passes if the command succeeds.
holds() {
    "$@"
    verdict $? "$*"
}

# These two look for a line that matches an extended regular expression in a text.
has() { grep -qE -- "$1" <<<"$2"; }
lacks() { ! has "$@"; }

# prints TEXT ARGUMENT...: gari succeeds, and its whole stdout is the text.
prints() {
    launch "${@:2}"
    if [[ $status -eq 0 && $out == "$1" ]]; then verdict 0; else verdict 1 "the output $1"; fi
}

# shows PATTERN ARGUMENT...: gari succeeds, and a line of its stdout matches.
shows() {
    launch "${@:2}"
    [[ $status -eq 0 ]] && has "$1" "$out"
    verdict $? "a line $1"
}

# dies PATTERN ARGUMENT...: status 1, and stderr, taken as one line, matches.
dies() {
    launch "${@:2}"
    [[ $status -eq 1 ]] && has "$1" "${err//$'\n'/ }"
    verdict $? "status 1 and $1"
}

# refuses PATTERN ARGUMENT...: the same, with nothing but one message that starts with "Error:".
refuses() {
    launch "${@:2}"
    [[ $status -eq 1 && -z $out && $(grep -c '^Error' <<<"$err") -eq 1 ]] && has "^Error: .*$1" "${err//$'\n'/ }"
    verdict $? "status 1 and Error: $1"
}
