#!/bin/bash
# build.sh address|thread FOLDER: builds everything in FOLDER, under ASan and UBSan or under TSan.
#
# The runtime is a shared library, which the agent brings with it into a shell or another program
# that was built without. Debian has TSan's only for GCC, whose UBSan ignores log_path beside ASan.
set -euo pipefail

here=$(dirname "$(readlink -f "$0")")
root=$(dirname "$(dirname "$here")")
folder=$(realpath -m "$2")
sources=("$here/runtime.c")

if [[ $1 == address ]]; then
  export CC=clang
  options=('-Db_sanitize=address,undefined' -Dc_args=-gline-tables-only)
  libraries="'-shared-libasan', '-Wl,-rpath,$(clang -print-runtime-dir)'"
else
  export CC=gcc
  options=(-Db_sanitize=thread '-Dc_args=-g1 -Wno-tsan')
  libraries=
  sources+=("$here/glib-threads.c")
fi

# Its name follows its contents, so that a change links everything again.
object=$folder/runtime-$(cat "$0" "${sources[@]}" | cksum | cut -d ' ' -f 1).o
if [[ ! -e $object || ! -e $folder/build.ninja ]]; then
  mkdir -p "$folder"
  read -ra glib < <(pkg-config --cflags gio-2.0)
  gcc -r -fPIC -O1 -g1 -fno-omit-frame-pointer -D_GNU_SOURCE "-DFOLDER=\"$folder\"" \
    "${glib[@]}" "${sources[@]}" -o "$object"
  options+=("-Dc_link_args=['$object', $libraries]")
  if [[ -e $folder/build.ninja ]]; then
    meson configure "$folder" "${options[@]}"
  else
    meson setup "$folder" "$root" -Doptimization=1 -Ddebug=false -Db_lundef=false \
      -Dwarning_level=0 "${options[@]}"
  fi
fi
ninja -C "$folder" -k 10 all meson-test-prereq
