#include "remote/agent/ds-delimiter.h"

#include "remote/agent/capture/ds-capture.h"
#include "remote/agent/counters/ds-clock.h"
#include "remote/agent/counters/ds-measure.h"
#include "remote/agent/ds-frames.h"
#include "remote/agent/ds-hooks.h"
#include "remote/agent/experiments/ds-experiments.h"
#include "remote/agent/hud/ds-hud.h"
#include "remote/agent/hud/ds-painter.h"
#include "remote/agent/profiler/ds-stopwatch.h"
#include "remote/agent/time/ds-time.h"

#include <stdatomic.h>
#include <string.h>

#define FRAME_MARKER "drawscope-frame"

const char *const ds_delimiter_names[DS_N_DELIMITERS] = {"present", "finish", "flush",
                                                         "clear",   "marker", "exit"};

static _Atomic DsDelimiter chosen;
static _Thread_local bool presenting __attribute__((tls_model("initial-exec")));
static _Thread_local double present_began __attribute__((tls_model("initial-exec")));

void
ds_delimiter_set(DsDelimiter delimiter)
{
  chosen = delimiter;
}

/* A call made from inside another, such as by a debug callback, ends no frame. */
static bool
can_end_frame(void)
{
  return !ds_thread.call && ds_can_inspect();
}

static void
end_frame(const DsCall *call)
{
  if (call && ds_is_capturing())
    ds_capture_add_delimiter(call);
  ds_frames_end(ds_thread.context->surface);
}

static bool
is_frame_marker(const DsCall *call)
{
  static const char *const text_names[] = {"marker", "string", "buf"};
  char text[sizeof FRAME_MARKER + 1];
  int64_t length = ds_call_int(call, "length", ds_call_int(call, "len", 0));

  for (size_t i = 0; i < DS_COUNT_OF(text_names); i++) {
    const DsArg *arg = ds_call_arg(call, text_names[i]);
    if (arg) {
      ds_peek_string(text, sizeof text, arg->p, length ? length : -1);
      return strcmp(text, FRAME_MARKER) == 0;
    }
  }
  return true;
}

/* A clear opens a frame, so it ends the one before, if that drew anything. */
void
ds_delimiter_before(const DsCall *call)
{
  const DsContext *context = ds_thread.context;
  if (chosen != DS_DELIMITER_CLEAR || call->function->role != DS_ROLE_CLEAR || !can_end_frame())
    return;
  bool color = ds_call_int(call, "mask", 0) & GL_COLOR_BUFFER_BIT ||
               ds_call_int(call, "buffer", 0) == GL_COLOR;
  if (color && context->tally.draws != context->tally_reported.draws)
    end_frame(NULL);
}

void
ds_delimiter_after(const DsCall *call)
{
  DsDelimiter delimiter = chosen;
  DsRole role = call->function->role;
  bool ends = (delimiter == DS_DELIMITER_FINISH && role == DS_ROLE_FINISH) ||
              (delimiter == DS_DELIMITER_FLUSH && role == DS_ROLE_FLUSH) ||
              (delimiter == DS_DELIMITER_MARKER && role == DS_ROLE_MARKER && is_frame_marker(call));
  if (ends && can_end_frame())
    end_frame(call);
}

void
ds_delimiter_mark(void)
{
  static const DsParam result = {.name = "result", .kind = DS_PARAM_VOID};
  static const DsFunction function = {"drawscope_end_frame", &result, 0, DS_ROLE_MARKER};
  DsCall call = {.function = &function};

  if (ds_is_capturing())
    ds_call_begin(&call);
  ds_call_end(&call);
  ds_delimiter_after(&call);
}

DsSurface *
ds_present_begin(DsCall *call, void *display, uintptr_t handle)
{
  /* Another tool's wrapper may present through the agent a second time. */
  if (presenting)
    return NULL;
  presenting = true;

  DsSurface *surface = ds_thread.context->surface;
  if (surface->handle != handle || !ds_thread.context->is_current)
    surface = ds_surface_get(display, handle);
  call->surface = surface;
  ds_hooks_present(surface);
  if (chosen == DS_DELIMITER_PRESENT)
    ds_measure_close_frame();
  present_began = ds_wait_begin();
  if (ds_is_capturing())
    ds_call_begin(call);
  ds_experiments_pace(surface);
  ds_time_before_present(surface);
  ds_hud_before_present(surface);
  if (ds_is_profiling())
    ds_stopwatch_call_begin(call);
  return surface;
}

void
ds_present_end(DsCall *call, DsSurface *surface)
{
  if (!surface)
    return;
  ds_stopwatch_call_end(call);
  bool succeeded =
      call->result.i != 0 || call->function->params[call->function->n_params].kind == DS_PARAM_VOID;
  ds_painter_after_present(succeeded);
  ds_wait_end(present_began, false);
  ds_call_end(call);
  presenting = false;
  if (chosen == DS_DELIMITER_PRESENT)
    ds_frames_end(surface);
}
