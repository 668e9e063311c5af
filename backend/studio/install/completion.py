"""Each shell asks `studio completion --words ...` what may come next."""

SCRIPTS = {
    "bash": """\
_studio() {
  local line=${COMP_LINE:0:COMP_POINT} words
  read -ra words <<<"$line"
  [[ $line == *" " ]] && words+=("")
  mapfile -t COMPREPLY < <(studio completion --words "${words[@]:1}" 2>/dev/null)
  # Bash breaks words at "=", and replaces only what follows it.
  [[ ${words[-1]} == *=* ]] && COMPREPLY=("${COMPREPLY[@]#*=}")
  [[ ${COMPREPLY[0]} == *= ]] && compopt -o nospace 2>/dev/null
  ((${#COMPREPLY[@]})) && mapfile -t COMPREPLY < <(printf '%q\\n' "${COMPREPLY[@]}")
}
complete -o default -F _studio studio
""",
    "zsh": """\
_studio() {
  local -a found=(${(f)"$(studio completion --words "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  (( $#found )) || { _files; return }
  compadd -S '' -- ${(M)found:#*=}
  compadd -- ${found:#*=}
}
compdef _studio studio
""",
    "fish": """\
function __studio_next
  set -l current (commandline -ct)
  studio completion --words (commandline -opc)[2..] "$current" 2>/dev/null
end
complete -c studio -f -a '(__studio_next)'
complete -c studio -F -n '__fish_seen_subcommand_from finish sync script'
""",
}
