#!/bin/bash
# Unpacks Debian's adbd into FOLDER, for the tests. It is never installed: its package would start a
# service that gives anyone a shell. Debian 12 has it only in backports, so that suite is read from
# the system's mirror, with package lists that are thrown away.
set -euo pipefail

folder=${1:?Usage: fetch-adbd.sh FOLDER}
[[ ! -e $folder/complete ]] || exit 0

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch/lists/partial" "$scratch/cache" "$folder"
apt=(apt-get -q -o Acquire::Retries=3 -o APT::Sandbox::User="$(id -un)")

# shellcheck source=/dev/null
release=$(. /etc/os-release && echo "${VERSION_CODENAME:-}")
if [[ $release == bookworm ]]; then
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: $release" \
    "Component: main" | sed -n 1p)
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $release-backports main" \
    >"$scratch/sources.list"
  apt+=(-o Dir::Etc::SourceList="$scratch/sources.list" -o Dir::Etc::SourceParts=-
    -o Dir::State::Lists="$scratch/lists" -o Dir::Cache="$scratch/cache" -o Dir::State::status=/dev/null)
  "${apt[@]}" update
fi

(cd "$scratch" && "${apt[@]}" download adbd android-lib{base,boringssl,cutils,log})
for package in "$scratch"/*.deb; do
  dpkg-deb -x "$package" "$folder"
done
touch "$folder/complete"
