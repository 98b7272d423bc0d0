#!/bin/bash
# run.sh FOLDER [SECONDS [NAME…]]: builds the fuzzers in FOLDER, under ASan and UBSan, and runs them.
#
# With SECONDS each goes on from the corpus that it keeps there. Without, each makes a fixed, short
# run from the seeds, after the unit tests of the same code. An input that fails is saved in
# FOLDER/findings.
set -euo pipefail

here=$(dirname "$(readlink -f "$0")")
root=$(dirname "$(dirname "$here")")
folder=$(realpath -m "$1")
seconds=${2:-}
names=("${@:3}")
((${#names[@]})) || names=(codec commands session stream)

[[ -e $folder/build.ninja ]] || CC=${FUZZ_CC:-clang} meson setup "$folder" "$root" -Doptimization=1 \
  -Ddebug=false -Db_sanitize=address,undefined -Db_lundef=false \
  -Dc_args='-w -fsanitize=fuzzer-no-link -fno-sanitize-recover=all -gline-tables-only' >&2
ninja -C "$folder" fuzzers >&2
mkdir -p "$folder/findings"

# The words that the agent looks for in commands.
grep -rhE 'ds_node_|DsTopic|get_count|choose\(' "$root/remote/agent" | grep -oE '"[a-z_]+"' |
  LC_ALL=C sort -u | sed -E 's/"(.*)"/" \1 "/' >"$folder/commands.dict"

status=0
export G_SLICE=always-malloc
[[ -n $seconds ]] || meson test -C "$folder" --print-errorlogs --timeout-multiplier 20 codec join \
  kernels model-frame model-geometry model-images model-state model-verdicts wire || status=1

# For speed: a session is written for every input, and SQLite allocates thousands of times in it.
# Leaks are looked for once, at the end. A failing input gives whole stacks when it is run again.
[[ ! -w /dev/shm ]] || export TMPDIR=/dev/shm
export ASAN_OPTIONS="malloc_context_size=3 quarantine_size_mb=32 ${ASAN_OPTIONS:-}"

for name in "${names[@]}"; do
  corpus=$folder/corpus/$name
  options=("-artifact_prefix=$folder/findings/$name-" -rss_limit_mb=3000 -malloc_limit_mb=1100
    -timeout=60 -detect_leaks=0 -entropic=0)
  if [[ -n $seconds ]]; then
    options+=("-max_total_time=$seconds")
  else
    corpus=$folder/corpus/short-$name
    rm -rf "$corpus"
    mkdir -p "$corpus"
    case $name in
    session | stream)
      python3 -B "$here/fixed_inputs.py" "$name" "$corpus"
      options+=(-runs=0)
      ;;
    codec) options+=(-seed=1 -runs=6000) ;;
    commands) options+=(-seed=1 -runs=20000) ;;
    esac
  fi
  case $name in
  codec) options+=(-max_len=4096 "$here/seeds/codec") ;;
  commands) options+=("-dict=$folder/commands.dict" "$here/seeds/commands") ;;
  session) options+=(-max_len=120 -len_control=0) ;;
  stream) options+=("$here/seeds/stream") ;;
  esac

  mkdir -p "$corpus"
  if "$folder/tests/fuzz/fuzz-$name" "$corpus" "${options[@]}" \
    >"$folder/$name.log" 2>&1; then
    echo "fuzz-$name: $(tail -n 1 "$folder/$name.log")"
  else
    tail -n 60 "$folder/$name.log"
    echo "fuzz-$name failed" >&2
    status=1
  fi
done
exit "$status"
