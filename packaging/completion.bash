# shellcheck shell=bash
# Completion for gari and gari-lab. The options are read from --help, so they are always those of the program.

# Prints the options in the first column of a help text, as far as they are typed before a value: "-Xmx" for
# "-XmxSIZE", and "-XX:NewRatio=" for "-XX:NewRatio=N". A flag "-XX:[+-]Name" comes with each sign.
_gari_options() {
    sed -nE '/^  -/ { s/^  //; s/  .*//; s/, /\n/g; p }' | sed -E '
        s/^-XX:\[\+-\](.*)/-XX:+\1\n-XX:-\1/; t
        s/^(-XX:[^=]*=?).*/\1/; t
        s/[[ ].*//; s/:[a-z]+\|.*/:/; s/^(-.[^A-Z]*)[A-Z][A-Z=]+$/\1/'
}

# Offers the lines of stdin that start with the word $1. Without any, bash completes file names.
_gari_offer() {
    local choice
    while IFS= read -r choice; do
        if [[ $choice == "$1"* ]]; then COMPREPLY+=("$choice"); fi
    done
    if [[ ${COMPREPLY[*]} =~ ^[^\ ]*(=|:|-D|-X[a-z][a-z])$ ]]; then compopt -o nospace 2>/dev/null; fi
    __ltrim_colon_completions "$1"
}

_gari() {
    local cur prev words cword
    _init_completion -n : || return
    if [[ $cur == -* ]]; then _gari_offer "$cur" < <("${1/#\~/$HOME}" --help | _gari_options); fi
}

_gari_lab() {
    # shellcheck disable=SC2034 # _init_completion sets them all.
    local cur prev words cword lab=${1/#\~/$HOME}
    _init_completion -n : || return
    if ((cword == 1)); then
        _gari_offer "$cur" < <("$lab" --help | sed -nE 's/^  ([a-z][a-z-]+) .*/\1/p')
    elif [[ $cur == -* && " ${words[*]:0:cword} " == *" -- "* ]]; then
        _gari_offer "$cur" < <("${lab%-lab}" --help | _gari_options)
    elif [[ $cur == -* ]]; then
        _gari_offer "$cur" < <("$lab" "${words[1]}" --help 2>/dev/null | _gari_options)
    fi
}

complete -o default -F _gari gari
complete -o default -F _gari_lab gari-lab
