# Completion for foucault.
# The commands and options are read from the program's own help.
_foucault() {
  local program=${COMP_WORDS[0]} word=${COMP_WORDS[COMP_CWORD]} choices
  if ((COMP_CWORD == 1)); then
    choices="--help --version $("$program" --help | sed -n 's/^  \([a-z][a-z-]*\) .*/\1/p')"
  elif [[ $word == -* ]]; then
    choices=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  \(-. \[ \)\{0,1\}\(--[a-z][a-z0-9-]*\).*/\2/p')
  fi
  # With no match, the shell completes file names.
  COMPREPLY=($(compgen -W "$choices" -- "$word"))
}
complete -o default -F _foucault foucault
