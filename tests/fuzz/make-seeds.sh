#!/bin/bash
# make-seeds.sh BUILD: records seeds/stream again, as is needed when what the agent sends changes.
set -euo pipefail

seeds=$(dirname "$(readlink -f "$0")")/seeds/stream
build=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The arguments are a case of gl-cases, its API, and a command of drawscope-cli with its options.
seed() {
  SEED=$scratch/$1 "$build/tests/fuzz/make-seed" "${@:3}" -o "$scratch/session" --force -- \
    "$build/tests/programs/gl-cases" "$1" --api "$2" >/dev/null
  mv "$scratch/$1" "$seeds"
}

ninja -C "$build" tests/fuzz/make-seed tests/programs/gl-cases remote/agent/libdrawscope-agent.so
for name in compute debug_groups draw_kinds errors multisample_target sampler_object scene \
  transform_feedback uniform_types; do
  seed "$name" core4.5 record --frame 2
done
seed fixed_function gl2.1 record --frame 2
seed immediate_mode gl2.1 record --frame 2
seed edit_state core4.5 record --edit-frame 2 --edit-state 2:depth_test=off
seed two_passes core4.5 record --frame 2 --profile
SEED_COUNTERS=1 seed rising_draws core4.5 record --experiment no-blend
