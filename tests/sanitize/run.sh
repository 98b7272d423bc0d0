#!/bin/bash
# run.sh address|thread FOLDER [TEST…]: runs the tests that build.sh built in FOLDER, and fails if
# any process that they start leaves a report in FOLDER/reports.
set -euo pipefail

here=$(dirname "$(readlink -f "$0")")
sanitizer=$1
folder=$(realpath "$2")
tests=("${@:3}")

declare -A left_out=(
  [agent-arm]='its agents are cross-built, with no sanitizer, and run under qemu'
)

# Between them, these run every thread of the agent, the recorder, the transports and the workers.
threaded=(adb agent-control agent-counters agent-disturbance agent-edits agent-hardware agent-time
  android-layer cli-record compare dashboard-model db-captures db-files db-merge db-notes
  frame-debugger host-faults host-launch host-link host-remote host-ssh model-compare model-images
  workbench-recording workbench-review)

if ((${#tests[@]} == 0)) && [[ $sanitizer == thread ]]; then
  tests=("${threaded[@]}")
elif ((${#tests[@]} == 0)); then
  for name in $(meson test -C "$folder" --list | sed 's|.* / ||'); do
    if [[ -v left_out[$name] ]]; then
      echo "Leaving out $name: ${left_out[$name]}"
    else
      tests+=("$name")
    fi
  done
fi

rm -rf "$folder/reports"
mkdir -m 1777 "$folder/reports"

# runtime.c has each program read these. After a leak, a race or undefined behaviour, it keeps its
# exit status, so that its test goes on to find more.
common="log_path='$folder/reports/report' log_exe_name=1 exitcode=0 allocator_may_return_null=1"
# In a shell, the agent comes before the runtime. Clang 14 may guess the bounds of Mesa's
# thread-local storage wrongly, and crash as it looks for leaks there.
echo "$common abort_on_error=1 verify_asan_link_order=0 intercept_tls_get_addr=0" \
  "include_if_exists='$folder/%b.options'" >"$folder/asan.options"
# Only the slow way of unwinding gets past g_malloc(), to tell the toolkit's leaks from ours.
echo fast_unwind_on_malloc=0 malloc_context_size=14 >"$folder/drawscope.options"
echo "suppressions='$here/leak.supp' print_suppressions=0" >"$folder/lsan.options"
echo "$common print_stacktrace=1" >"$folder/ubsan.options"
# A library that TSan ignores may lock what another unlocks, which would look like a misused mutex.
echo "$common suppressions='$here/thread.supp' atexit_sleep_ms=0 report_mutex_bugs=0" \
  >"$folder/tsan.options"

# A shell that the agent is preloaded into has no runtime.c, and gets them from the environment.
for name in asan lsan tsan ubsan; do
  variable=${name^^}_OPTIONS
  export "$variable=include='$folder/$name.options' ${!variable:-}"
done

status=0
DRAWSCOPE_SANITIZER=$sanitizer G_SLICE=always-malloc DRAWSCOPE_UI_TIMEOUT=600 \
  meson test -C "$folder" --no-rebuild --print-errorlogs --timeout-multiplier 5 "${tests[@]}" ||
  status=1

# GTK's file chooser leaks in functions that have no symbols, which no suppression can name. So the
# workbench is excused a report of nothing but leaks whose stacks have none of Drawscope's functions
# but main(), which runs GTK's loop.
ours='\.\./(app|db|model|remote|views)/|ERROR: Address|runtime error'
for report in "$folder"/reports/report.drawscope.*; do
  if [[ -e $report ]] && grep -q 'detected memory leaks' "$report" &&
    ! grep -qE "$ours" < <(grep -v ' in main ' "$report"); then
    mv "$report" "$folder/meson-logs"
  fi
done

grep -o "^test_.* skipped '.*" "$folder/meson-logs/testlog.txt" | sed -E 's/ \(.*\) \.\.\.//' || true
if [[ -n $(ls -A "$folder/reports") ]]; then
  grep -rh '^SUMMARY' "$folder/reports" | sort | uniq -c | sort -rn || true
  echo "There are reports in $folder/reports" >&2
  status=1
fi
exit "$status"
