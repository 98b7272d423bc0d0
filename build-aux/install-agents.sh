#!/bin/sh
# install-agents.sh FOLDER: installs under the prefix the agents that have been cross-built.
set -eu

for architecture in aarch64 armhf; do
  agent=$MESON_BUILD_ROOT/cross/$architecture/remote/agent/libdrawscope-agent.so
  if [ -e "$agent" ]; then
    install -D -m 644 -t "$MESON_INSTALL_DESTDIR_PREFIX/$1/$architecture" "$agent"
  fi
done
