#!/bin/bash
# device.sh FOLDER COMMAND…: runs a command under a root of its own, which shows this system with
# FOLDER/data as /data. Run it in a mount namespace of its own.
set -eu

root=$1/root
mount --no-mtab -t tmpfs none "$root"
for path in /*; do
  if [[ -L $path ]]; then
    ln -s "$(readlink "$path")" "$root$path"
  elif [[ -d $path && $path != /data ]]; then
    mkdir "$root$path"
    mount --no-mtab --rbind "$path" "$root$path"
  fi
done
mkdir "$root/data"
mount --no-mtab --bind "$1/data" "$root/data"
# adbd takes the home folder from here.
echo "device:x:$(id -u):$(id -g)::/data/home:/bin/sh" >"$root/passwd"
mount --no-mtab --bind "$root/passwd" "$root/etc/passwd"
exec unshare --root="$root" "${@:2}"
