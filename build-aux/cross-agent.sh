#!/bin/bash
# cross-agent.sh ARCHITECTURE FOLDER [PACKAGE…]
#
# Cross-builds the agent in FOLDER. The target's zstd, and each PACKAGE, is unpacked into
# FOLDER/sysroot from the machine's own Debian sources, which needs no root and installs nothing.
set -euo pipefail

root=$(dirname "$(dirname "$(readlink -f "$0")")")
folder=$(realpath -m "$2")
sysroot=$folder/sysroot
packages=(libxxhash-dev libzstd-dev "${@:3}")

case $1 in
aarch64) debian=arm64 triplet=aarch64-linux-gnu family=aarch64 cpu=aarch64 ;;
armhf) debian=armhf triplet=arm-linux-gnueabihf family=arm cpu=armv7 ;;
*)
  echo "There is no cross build for $1, only for aarch64 and armhf" >&2
  exit 2
  ;;
esac

unpack_packages() {
  local state=$folder/apt package
  local apt=(apt-get -qq -o "APT::Architecture=$debian" -o "APT::Architectures::=$debian"
    -o "Dir::State::Lists=$state/lists" -o "Dir::State::status=$state/status"
    -o "Dir::Cache=$state" -o "Dir::Cache::archives=$state/archives" -o Debug::NoLocking=1
    -o "APT::Sandbox::User=$(id -un)" -o Acquire::Retries=3)

  mkdir -p "$state/lists/partial" "$state/archives/partial" "$sysroot"
  touch "$state/status"
  "${apt[@]}" update || echo "Some package lists could not be updated" >&2
  "${apt[@]}" install -y --download-only --no-install-recommends "${packages[@]}"
  for package in "$state"/archives/*.deb; do
    dpkg-deb -x "$package" "$sysroot"
  done
  rm -r "$state"
  printf '%s\n' "${packages[@]}" >"$sysroot/packages"
}

for package in "${packages[@]}"; do
  grep -qsxF "$package" "$sysroot/packages" || unpack_packages
done

if [[ ! -e $folder/build.ninja ]]; then
  cat >"$folder/cross.ini" <<END
[binaries]
c = ['$triplet-gcc', '-B$sysroot/usr/lib/$triplet/']
ar = '$triplet-ar'
strip = '$triplet-strip'
pkgconfig = 'pkg-config'

[properties]
sys_root = '$sysroot'
pkg_config_libdir = '$sysroot/usr/lib/$triplet/pkgconfig'

[host_machine]
system = 'linux'
cpu_family = '$family'
cpu = '$cpu'
endian = 'little'
END
  meson setup --cross-file "$folder/cross.ini" -Dhost=false -Ddebug=false -Dwerror=true "$folder" "$root"
fi
ninja -C "$folder" remote/agent/libdrawscope-agent.so
