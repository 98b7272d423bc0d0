#!/bin/bash
# make-seeds.sh BUILD: records the seeds of stream and codec again, for when an encoding changes.
set -euo pipefail

seeds=$(dirname "$(readlink -f "$0")")/seeds
build=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The arguments are a case of gl-cases, its API, and a command of drawscope-cli with its options.
seed() {
  SEED=$scratch/$1 "$build/tests/fuzz/make-seed" "${@:3}" -o "$scratch/session" --force -- \
    "$build/tests/programs/gl-cases" "$1" --api "$2" >/dev/null
  mv "$scratch/$1" "$seeds/stream"
}

# The arguments are a name, the bytes that go first, and a query for the hash of a blob.
blob_seed() {
  "$build/app/cli/drawscope-cli" blob "$scratch/session" "$(sqlite3 "$scratch/session" "$3")" \
    -o "$scratch/blob" >/dev/null
  printf '%b' "$2" | cat - "$scratch/blob" >"$seeds/codec/$1"
}

ninja -C "$build" all tests/fuzz/make-seed
for name in compute debug_groups draw_kinds errors multisample_target sampler_object scene \
  transform_feedback uniform_types; do
  seed "$name" core4.5 record --frame 2
done
seed fixed_function gl2.1 record --frame 2
seed immediate_mode gl2.1 record --frame 2
seed edit_state core4.5 record --edit-frame 2 --edit-state 2:depth_test=off
seed two_passes core4.5 record --frame 2 --profile
SEED_COUNTERS=1 seed rising_draws core4.5 record --experiment no-blend

"$build/app/cli/drawscope-cli" record --frame 1 -o "$scratch/session" --force -- \
  "$build/data/demo/drawscope-demo" --offscreen --deterministic --size 64x32 --frames 1 >/dev/null
mkdir -p "$seeds/codec"
blob_seed state '' 'SELECT hex(substr(state, -16)) FROM event WHERE program LIMIT 1'
# Two tiles of 32x32 pixels, of four bytes each.
blob_seed presented '\x1f\x1f\x03' 'SELECT hex(pack) FROM tile_row ORDER BY sequence DESC LIMIT 1'
