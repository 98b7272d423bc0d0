# Bash completion for drawscope and drawscope-cli. Commands and options are read from --help.
# shellcheck shell=bash

_drawscope_help() {
  LC_ALL=C.UTF-8 LANGUAGE=C "$@" --help 2>/dev/null
}

_drawscope_options() {
  _drawscope_help "$@" | sed -nE 's/^  (-., )?(--[a-z0-9-]+).*/\2/p'
}

_drawscope_offer() {
  local word=${COMP_WORDS[COMP_CWORD]}

  mapfile -t COMPREPLY < <(compgen "$@" -- "${word#=}")
}

# The arguments are the program, its command and an option.
_drawscope_values() {
  case "$2 $3" in
  'events --sort') echo event call primitives pixels_changed program cost ;;
  'log --level') echo info warning error ;;
  'record --level') echo state pass draw ;;
  *' --aspect') echo color depth stencil ;;
  *' --attachment') echo color{0..7} depth stencil ;;
  *' --by') echo event pass program texture target blend ;;
  *' --counter' | *' --hud-counter') "$1" catalogue | sed -E '1d; s/ .*//' ;;
  *' --delimiter') echo present finish flush clear marker exit ;;
  *' --edit-scope') echo draw program ;;
  *' --event') echo last ;;
  *' --experiment') "$1" experiments | sed -E '1d; s/[ =[].*//' ;;
  *' --format') echo csv json trace ;;
  *' --only') echo events pixels counters ;;
  *' --overlay') echo changed change-count non-finite ;;
  *' --shader') echo vertex tess_control tess_evaluation geometry fragment compute ;;
  *' --source') echo agent gl debug host stdout stderr logcat ;;
  *' --srgb') echo stored decode encode ;;
  *' --without') echo shaders textures geometry counters log ;;
  esac
}

# What gets no offer is completed by the shell as a file.
_drawscope_cli() {
  local program=${1/#\~/$HOME} previous=$3 before=() word

  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ ${before[*]: -1} != -- ]] || return 0
    [[ $word == --json || $word == = ]] || before+=("$word")
  done
  # The shell makes three words of --option=value.
  [[ $previous != = ]] || previous=${before[*]: -1}

  if [[ $previous == -- ]]; then
    _drawscope_offer -c
  elif [[ -z ${before[*]} || ${before[*]} == help ]]; then
    _drawscope_offer -W "help --help --version $(
      _drawscope_help "$program" | sed -nE 's/^  ([a-z]+)  .*/\1/p'
    )"
  elif [[ ${before[*]} == note ]]; then
    _drawscope_offer -W "$(_drawscope_help "$program" note | sed -nE 's/^  \S+ note (\S+) .*/\1/p')"
  elif [[ $2 == -* && ${before[0]} == note ]]; then
    _drawscope_offer -W "$(_drawscope_options "$program" note "${before[1]}")"
  elif [[ $2 == -* ]]; then
    _drawscope_offer -W "$(_drawscope_options "$program" "${before[0]}")"
  else
    _drawscope_offer -W "$(_drawscope_values "$program" "${before[0]}" "$previous")"
  fi
}

_drawscope() {
  if ((COMP_CWORD == 1)) && [[ $2 == -* ]]; then
    _drawscope_offer -W "$(_drawscope_options "${1/#\~/$HOME}")"
  fi
}

complete -o default -F _drawscope_cli drawscope-cli
complete -o default -F _drawscope drawscope
