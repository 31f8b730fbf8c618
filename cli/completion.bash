# Completion for bash, and for zsh after `autoload bashcompinit && bashcompinit`. It asks the
# program for its commands, flags, passes and bugs.

_plumb() {
  local plumb=${COMP_WORDS[0]} word=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD - 1]}
  local choices='' each
  # bash splits `--flag=value` in three.
  [[ $flag == = ]] && flag=${COMP_WORDS[COMP_CWORD - 2]}
  [[ $word == = ]] && word=''
  if ((COMP_CWORD == 1)); then
    choices="--help --version $("$plumb" --help | sed -n 's/^  \([a-z]\{1,\}\) .*/\1/p')"
  elif [[ $word == -* ]]; then
    choices=$("$plumb" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  \(--\{0,1\}[a-z][a-z-]*\).*/\1/p')
  else
    case $flag in
      --after | --before) choices=$("$plumb" passes | cut -d' ' -f1) ;;
      --inject) choices=$("$plumb" bugs | cut -d' ' -f1) ;;
      --target) choices='cpu opencl cuda interp' ;;
      --compiler) choices='plumb mlir halide' ;;
      --emit) choices='llvm asm object header ptx opencl halide' ;;
      --require) choices='proved bounded' ;;
      --theme) choices='dark light' ;;
      --schedule)
        for each in "${COMP_WORDS[@]}"; do
          [[ $each == *.plumb && -f $each ]] &&
            choices+=" $(sed -n 's/^schedule \{1,\}\([A-Za-z0-9_]*\).*/\1/p' -- "$each")"
        done
        ;;
    esac
  fi
  COMPREPLY=()
  for each in $choices; do [[ $each == "$word"* ]] && COMPREPLY+=("$each"); done
  return 0
}

complete -o default -F _plumb plumb
