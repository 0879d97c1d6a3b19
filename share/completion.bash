# Bash completion for gemmlab. It keeps no lists: commands, options and their values all come from the program.
# shellcheck shell=bash

# _gemmlab_offer PREFIX WORD CHOICES: those of the choices, one to a line, that begin with the word.
_gemmlab_offer() {
    local choice
    while IFS= read -r choice; do
        if [[ $choice && $choice == "$2"* ]]; then COMPREPLY+=("$1$choice"); fi
    done <<<"$3"
}

# _gemmlab_value PROGRAM OPTION WHAT WORD, where WHAT is the value's name in --help.
_gemmlab_value() {
    local choices='' last=${4##*,}
    case $3 in
    # Paths are left to bash, since the word is as it was typed, with its quotes and backslashes.
    FILE*) compopt -o default ;;
    DIR*) compopt -o dirnames ;;
    *'|'*) choices=$(tr '|' '\n' <<<"$3" | grep '^[a-z]') ;;
    # The program answers a name that it does not know with those that it does.
    LIST | NAME | OP | TYPE) choices=$("$1" run --lang en --dry-run "$2=?" 2>&1 | sed -n 's/.*choose from //p') ;;
    VARIANT) choices=$("$1" run --lang en --dry-run '--variant=?' 2>&1 | sed -n 's/.*choose from //p') ;;
    esac
    choices=${choices//, /$'\n'}
    _gemmlab_offer "${4%"$last"}" "$last" "$choices"
}

_gemmlab() {
    local program=${1/#\~/$HOME} word=$2 before=$3 command='' help what i
    COMPREPLY=()
    # Bash makes three words of --option=value.
    if [[ $before == = ]]; then before=${COMP_WORDS[COMP_CWORD - 2]}; fi
    if [[ $word == = ]]; then word=''; fi
    for ((i = 1; i < COMP_CWORD; i++)); do
        if [[ ! $command && ${COMP_WORDS[i]} != @(--lang|=|en|ru) ]]; then command=${COMP_WORDS[i]}; fi
    done
    help=$("$program" --lang en ${command:+"$command"} --help 2>/dev/null) || return 0
    what=$(awk -v option="$before" '/^  --[^ ]+ [^ ]/ && $1 == option { print $2 }' <<<"$help")

    if [[ $before == --lang ]]; then
        _gemmlab_offer '' "$word" $'en\nru'
    elif [[ $what ]]; then
        _gemmlab_value "$program" "$before" "$what" "$word"
    elif [[ ! $command && $word == -* ]]; then
        _gemmlab_offer '' "$word" $'--help\n--lang\n--version'
    elif [[ ! $command ]]; then
        _gemmlab_offer '' "$word" "$(awk '/^  / && $1 != "gemmlab" { print $1 }' <<<"$help")"
    elif [[ $word != -* && ${help%%$'\n'*} == *FILE* ]]; then
        _gemmlab_value "$program" '' FILE "$word"
    else
        _gemmlab_offer '' "$word" "$(awk '/^  --/ { print $1 }' <<<"$help")"
    fi
}

complete -F _gemmlab gemmlab
