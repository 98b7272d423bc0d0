#include "config.h"

#include "model/ds-call-trace.h"

#include <glib/gi18n-lib.h>

#include "model/ds-redundancy.h"

#define BATCH 4096
#define MAX_ARGUMENT_CHARACTERS 200

/* Arguments are kept as text, which takes a tenth of the memory of their trees. */
typedef struct {
  DsCall call;
  const char *arguments;
} Entry;

struct _DsCallTrace {
  GArray *entries;
  GStringChunk *text;
};

static void
append_argument(GString *text, DsValue *value)
{
  g_autofree char *shown = ds_value_to_string(value);
  const char *quote = ds_value_get_kind(value) == DS_NODE_STRING ? "\"" : "";
  gboolean cut = g_utf8_strlen(shown, -1) > MAX_ARGUMENT_CHARACTERS;

  if (cut)
    *g_utf8_offset_to_pointer(shown, MAX_ARGUMENT_CHARACTERS) = '\0';
  g_string_append(text, quote);
  g_string_append(text, shown);
  g_string_append(text, cut ? "…" : "");
  g_string_append(text, quote);
}

static void
format_arguments(GString *text, DsValue *call)
{
  DsValue *arguments = ds_value_lookup(call, "arguments"),
          *result = ds_value_lookup(call, "result");
  const char *missing = ds_value_get_missing(call, "arguments");

  g_string_assign(text, "(");
  g_string_append(text, missing ? missing : "");
  for (guint i = 0; i < ds_value_get_n_children(arguments); i++) {
    DsValue *argument = ds_value_get_child(arguments, i);
    g_string_append(text, i ? ", " : "");
    g_string_append(text, ds_value_get_name(argument));
    g_string_append(text, " = ");
    append_argument(text, argument);
  }
  g_string_append_c(text, ')');
  if (result) {
    g_string_append(text, " = ");
    append_argument(text, result);
  }
}

static void
add_calls(DsCallTrace *self, GPtrArray *calls, DsRedundancy *redundancy)
{
  g_autoptr(GString) arguments = g_string_new(NULL);

  for (guint i = 0; i < calls->len; i++) {
    DsValue *call = calls->pdata[i];
    const char *name = ds_value_get_string(call, "call"),
               *error = ds_value_get_string(call, "error");
    const guint number = self->entries->len + 1;

    format_arguments(arguments, call);
    Entry entry = {
        .call =
            {
                .number = number,
                .name = g_string_chunk_insert_const(self->text, name ? name : _("Unreadable call")),
                .error = error ? g_string_chunk_insert_const(self->text, error) : NULL,
                .redundant = ds_redundancy_add(redundancy, number, call),
                .context = (guint)ds_value_get_int(call, "context", 0),
                .thread = (guint)ds_value_get_int(call, "thread", 0),
            },
        .arguments = g_string_chunk_insert(self->text, arguments->str),
    };
    g_array_append_val(self->entries, entry);
  }
}

static void
assign_events(DsCallTrace *self, DsCapture *capture)
{
  const DsEvent *event = ds_capture_get_event(capture, 1);

  for (guint i = 0; i < self->entries->len; i++) {
    while (event && event->call_index <= i)
      event = ds_capture_get_event(capture, event->number + 1);
    g_array_index(self->entries, Entry, i).call.event = event ? event->number : 0;
  }
}

DsCallTrace *
ds_call_trace_read(DsCapture *capture, GCancellable *cancellable, GError **error)
{
  g_autoptr(DsCallTrace) self = g_atomic_rc_box_new(DsCallTrace);
  g_autoptr(DsRedundancy) redundancy = ds_redundancy_new();
  const DsCaptureInfo *info = ds_capture_get_info(capture);

  self->entries = g_array_new(FALSE, FALSE, sizeof(Entry));
  self->text = g_string_chunk_new(1 << 16);
  if (info->calls > DS_MAX_CALLS) {
    g_set_error(error, DS_ERROR, DS_ERROR_FAILED,
                _("The capture has more than %u calls, which is too many to list"), DS_MAX_CALLS);
    return NULL;
  }

  while (self->entries->len < info->calls) {
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return NULL;
    g_autoptr(GPtrArray) calls = ds_session_read_calls(
        ds_capture_get_session(capture), info->number, self->entries->len + 1, BATCH, error);
    if (!calls)
      return NULL;
    if (calls->len == 0)
      break;
    add_calls(self, calls, redundancy);
  }
  assign_events(self, capture);
  return g_steal_pointer(&self);
}

DsCallTrace *
ds_call_trace_ref(DsCallTrace *self)
{
  return g_atomic_rc_box_acquire(self);
}

static void
clear_trace(gpointer data)
{
  DsCallTrace *self = data;
  g_array_unref(self->entries);
  g_string_chunk_free(self->text);
}

void
ds_call_trace_unref(DsCallTrace *self)
{
  g_atomic_rc_box_release_full(self, clear_trace);
}

guint
ds_call_trace_get_n_calls(DsCallTrace *self)
{
  return self->entries->len;
}

const DsCall *
ds_call_trace_get_call(DsCallTrace *self, guint number)
{
  if (number == 0 || number > self->entries->len)
    return NULL;
  return &g_array_index(self->entries, Entry, number - 1).call;
}

char *
ds_call_trace_format_arguments(DsCallTrace *self, guint number)
{
  const Entry *entry = (const Entry *)ds_call_trace_get_call(self, number);
  return g_strdup(entry ? entry->arguments : "");
}

GArray *
ds_call_trace_filter(DsCallTrace *self, guint event, DsCallFilter flags, const char *text)
{
  GArray *numbers = g_array_new(FALSE, FALSE, sizeof(guint));

  for (guint i = 0; i < self->entries->len; i++) {
    const Entry *entry = &g_array_index(self->entries, Entry, i);
    const DsCall *call = &entry->call;
    DsCallFilter has =
        (call->error ? DS_CALLS_ERRORS : 0) | (call->redundant ? DS_CALLS_REDUNDANT : 0);

    if ((!event || call->event == event) && (!flags || flags & has) &&
        (!text || strcasestr(call->name, text) || strcasestr(entry->arguments, text)))
      g_array_append_val(numbers, call->number);
  }
  return numbers;
}
