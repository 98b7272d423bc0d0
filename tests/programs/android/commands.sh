#!/bin/bash
# Stands in for Android's own commands, by the name of the link through which it is run.
#
#   /data/settings/NAME   a global setting; with /data/ignored/NAME, writing it does nothing
#   /data/data/PACKAGE    a debuggable app; /data/app/PACKAGE is one that is not
#   /data/lib             the apps' own libraries
#   /data/log/PID         that process's lines of logcat
#   /data/started         the arguments of the last `am start`, one to a line
#
# Every app is $ANDROID_APP behind $ANDROID_LOADER, with the words of its extra "arguments".
set -eu

setting() {
  cat "/data/settings/$1" 2>/dev/null || echo null
}

log() {
  printf '%19s %5d %5d %s %-8s: %s\n' "$EPOCHREALTIME" "$1" "$1" "$2" "$3" "$4" >>"/data/log/$1"
}

become_app() {
  local package=$1 layer
  shift
  layer=/data/data/$package/$(setting gpu_debug_layers_gles | cut -d: -f1)
  [[ $(setting enable_gpu_debug_layers) == 1 && $(setting gpu_debug_app) == "$package" &&
    -f $layer ]] || layer=
  log $$ I Game "starting: with <b>markup</b>"
  log $$ W Game "low on memory"
  LD_LIBRARY_PATH=/data/lib ANDROID_LAYER=$layer LD_PRELOAD=$ANDROID_LOADER exec -a "$package" "$ANDROID_APP" "$@"
}

start_activity() {
  local component='' arguments=()
  printf '%s\n' "$@" >/data/started
  while (($#)); do
    [[ $1 != -n ]] || component=$2
    [[ $1 != arguments ]] || read -ra arguments <<<"$2"
    shift
  done
  echo "Starting: Intent { cmp=$component }"
  if [[ $component == */.Main ]]; then
    setsid "$0" app "${component%/*}" "${arguments[@]}" </dev/null >>/data/output 2>&1 &
  else
    printf 'Error type 3\nError: Activity class {%s} does not exist.\n' "$component" >&2
  fi
}

force_stop() {
  local pid
  for pid in $(pidof "$1"); do
    kill -KILL "$pid" || true
  done
  while pidof -q "$1"; do sleep 0.02; done
}

run_as() {
  if [[ -d /data/app/$1 ]]; then
    echo "run-as: package not debuggable: $1" >&2
  elif cd "/data/data/$1" 2>/dev/null; then
    exec "${@:2}"
  else
    echo "run-as: unknown package: $1" >&2
  fi
  exit 1
}

show_log() {
  local pid=${1#--pid=}
  echo "--------- beginning of main"
  [[ ${*: -1} != -d ]] || exec cat "/data/log/$pid"
  exec tail -n +1 -F "/data/log/$pid"
}

case "${0##*/} $*" in
"getprop ro.build.version.sdk") cat /data/sdk ;;
"getprop ro.product.cpu.abi") echo arm64-v8a ;;
"dumpsys package "*) echo "    primaryCpuAbi=$(cat "/data/data/$2/abi" 2>/dev/null || echo null)" ;;
"settings get global "*) setting "$3" ;;
"settings put global "*) [[ -e /data/ignored/$3 ]] || printf '%s\n' "$4" >"/data/settings/$3" ;;
"settings delete global "*) rm -f "/data/settings/$3" && echo "Deleted 1 rows" ;;
"pm list packages -3") find /data/data /data/app -mindepth 1 -maxdepth 1 -printf 'package:%f\n' ;;
"pm resolve-activity --brief "*) printf 'priority=0 match=0x108000\n%s/.Main\n' "${*: -1}" ;;
"am start "*) start_activity "${@:2}" ;;
"am force-stop "*) force_stop "$2" ;;
"am app "*) become_app "${@:2}" ;;
"run-as "*) run_as "$@" ;;
"logcat -v threadtime -v epoch -v usec --pid="*) show_log "${@:7}" ;;
*)
  echo "${0##*/}: no stand-in for: $*" >&2
  exit 2
  ;;
esac
