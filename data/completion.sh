# Bash completion for drawscope and drawscope-cli. Commands and options are read from --help.
# shellcheck shell=bash

_drawscope_options() {
  LC_ALL=C.UTF-8 LANGUAGE=C "$@" --help 2>/dev/null | sed -nE 's/^  (-., )?(--[a-z0-9-]+).*/\2/p'
}

_drawscope_offer() {
  mapfile -t COMPREPLY < <(compgen "$@" -- "${COMP_WORDS[COMP_CWORD]}")
}

# What gets no offer is completed by the shell as a file.
_drawscope_cli() {
  local program=${1/#\~/$HOME} word=$2 previous=$3 index

  for ((index = 1; index < COMP_CWORD - 1; index++)); do
    [[ ${COMP_WORDS[index]} != -- ]] || return 0
  done
  if ((COMP_CWORD == 1)); then
    _drawscope_offer -W "--help --version $(
      LC_ALL=C.UTF-8 LANGUAGE=C "$program" --help 2>/dev/null | sed -nE 's/^  ([a-z]+)  .*/\1/p'
    )"
    return
  fi
  case $previous in
  --) _drawscope_offer -c ;;
  --level) _drawscope_offer -W 'state pass draw' ;;
  --delimiter) _drawscope_offer -W 'present finish flush clear marker exit' ;;
  --attachment) _drawscope_offer -W 'color0 color1 color2 color3 depth stencil' ;;
  --event) _drawscope_offer -W last ;;
  *) [[ $word != -* ]] || _drawscope_offer -W "$(_drawscope_options "$program" "${COMP_WORDS[1]}")" ;;
  esac
}

_drawscope() {
  if ((COMP_CWORD == 1)) && [[ $2 == -* ]]; then
    _drawscope_offer -W "$(_drawscope_options "${1/#\~/$HOME}")"
  fi
}

complete -o default -F _drawscope_cli drawscope-cli
complete -o default -F _drawscope drawscope
