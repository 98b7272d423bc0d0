#include "config.h"

#include "remote/host/ds-link.h"

#include <glib/gi18n-lib.h>

#include "model/codec/ds-tree.h"
#include "model/ds-error.h"

#define READ_BUFFER_SIZE ((gsize)256 << 10)
#define KEPT_PAYLOAD_SIZE ((gsize)4 << 20)

#define HEARTBEATS_PER_TIMEOUT 5

typedef struct {
  guint64 requested, frame;
} Stored;

struct _DsLink {
  DsEndpoint endpoint;
  char *target;
  DsRecorder *recorder;
  GCancellable *cancellable;
  guint32 id;
  gboolean resumed;
  GThread *reader, *writer; /* the writer runs only once the stream is open */
  GAsyncQueue *commands;    /* GBytes; an empty one ends the writer */
  GIOStream *stream;

  GMutex lock;
  DsLinkStatus status;
  gboolean stopping;

  /* The reader's own, until the link is closed. */
  guint64 requested;
  GArray *stored;
  GError *error, *incomplete;
};

static GBytes *
make_heartbeat(DsLink *self, gint64 *last_heard)
{
  gint64 heard = ds_link_get_status(self).last_heard;
  struct {
    DsWireHeader header;
    guint8 arriving;
  } beat = {{DS_WIRE_HEARTBEAT, heard != *last_heard}, TRUE};

  *last_heard = heard;
  return g_bytes_new(&beat, sizeof beat.header + beat.header.size);
}

/* A stream that fails is noticed by the reader. */
static gpointer
write_commands(gpointer data)
{
  DsLink *self = data;
  guint64 interval = (guint64)self->endpoint.timeout * G_TIME_SPAN_SECOND / HEARTBEATS_PER_TIMEOUT;
  gint64 next_beat = 0, last_heard = 0;

  for (;;) {
    gint64 now = g_get_monotonic_time();
    g_autoptr(GBytes) command = NULL;
    if (!interval) {
      command = g_async_queue_pop(self->commands);
    } else if (now < next_beat) {
      command = g_async_queue_timeout_pop(self->commands, (guint64)(next_beat - now));
    } else {
      command = make_heartbeat(self, &last_heard);
      next_beat = now + (gint64)interval;
    }
    if (command &&
        (g_bytes_get_size(command) == 0 ||
         !g_output_stream_write_all(g_io_stream_get_output_stream(self->stream),
                                    g_bytes_get_data(command, NULL), g_bytes_get_size(command),
                                    NULL, self->cancellable, NULL)))
      return NULL;
  }
}

void
ds_link_send(DsLink *self, GBytes *message)
{
  g_async_queue_push(self->commands, message);
}

static void
note_heard(DsLink *self)
{
  g_mutex_lock(&self->lock);
  self->status.last_heard = g_get_monotonic_time();
  g_mutex_unlock(&self->lock);
}

static GIOStream *
open_stream(gpointer data, char token[DS_WIRE_TOKEN_SIZE], GCancellable *cancellable,
            GError **error)
{
  DsLink *self = data;
  GIOStream *stream = self->endpoint.open(self->endpoint.data, token, cancellable, error);

  if (stream)
    note_heard(self);
  return stream;
}

static GIOStream *
connect_to_agent(DsLink *self, DsWireWelcome *welcome, GError **error)
{
  DsEndpoint watched = self->endpoint;

  watched.open = open_stream;
  watched.data = self;
  return (self->resumed ? ds_endpoint_reattach : ds_endpoint_attach)(&watched, self->id, welcome,
                                                                     self->cancellable, error);
}

static void
note_capture_end(DsLink *self, const DsNode *record)
{
  Stored stored = {self->requested, (guint64)ds_node_get_int(record, "frame", 0)};
  DsNode reason;

  if (ds_node_get_int(record, "discard", 0))
    return;
  g_array_append_val(self->stored, stored);
  if (ds_node_get_int(record, "complete", 0) || self->incomplete)
    return;
  g_autofree char *why = ds_node_find(record, "reason", &reason) && reason.data
                             ? g_utf8_make_valid((const char *)reason.data, (gssize)reason.size)
                             : g_strdup(_("The agent gave no reason"));
  g_set_error(&self->incomplete, DS_ERROR, DS_ERROR_INCOMPLETE,
              _("The capture of frame %llu is incomplete: %s"), (unsigned long long)stored.frame,
              why);
}

/* Follows a record that has been stored. Returns how the run ends, if this record ends it. */
static const char *
follow_record(DsLink *self, DsRecordType type, const DsBuffer *payload)
{
  DsTreeReader reader = ds_tree_reader(payload->data, type == DS_RECORD_BLOB ? 0 : payload->length);
  const char *ending = NULL;
  DsNode record;

  ds_tree_next(&reader, &record);
  g_mutex_lock(&self->lock);
  self->status.last_heard = g_get_monotonic_time();
  if (type == DS_RECORD_FRAME) {
    self->status.frames = MAX(self->status.frames, (guint64)ds_node_get_int(&record, "frame", 0));
  } else if (type == DS_RECORD_CAPTURE_BEGIN) {
    self->status.capturing = TRUE;
    self->requested = (guint64)ds_node_get_int(&record, "requested", 0);
  } else if (type == DS_RECORD_CAPTURE_END) {
    note_capture_end(self, &record);
    self->status.capturing = FALSE;
    self->status.requests_done += ds_node_get_int(&record, "pending", 0) == 0;
    ending = self->stopping ? "detached" : NULL;
  } else if (type == DS_RECORD_GOODBYE) {
    ending = ds_node_has_string(&record, "reason", "limit")       ? "limit"
             : ds_node_has_string(&record, "reason", "forbidden") ? "forbidden"
                                                                  : "exit";
  }
  g_mutex_unlock(&self->lock);
  return ending;
}

static gboolean
read_exactly(DsLink *self, GInputStream *input, void *data, gsize size)
{
  for (gsize done = 0; done < size;) {
    gssize received =
        g_input_stream_read(input, (char *)data + done, size - done, self->cancellable, NULL);
    if (received <= 0)
      return FALSE;
    done += (gsize)received;
    /* On a slow link, one record may take longer than a stall is allowed to. */
    if (done < size)
      note_heard(self);
  }
  return TRUE;
}

static gboolean
read_record(DsLink *self, GInputStream *input, DsWireHeader *header, DsBuffer *payload)
{
  if (payload->capacity > KEPT_PAYLOAD_SIZE)
    ds_buffer_clear(payload);
  ds_buffer_reset(payload);

  if (!read_exactly(self, input, header, sizeof *header))
    return FALSE;
  if (header->size > DS_WIRE_MAX_PAYLOAD ||
      (header->size && !ds_buffer_grow(payload, header->size))) {
    g_set_error(&self->error, DS_ERROR, DS_ERROR_DAMAGED,
                _("The program’s agent sent a record of %u bytes, which is too large"),
                header->size);
    return FALSE;
  }
  return read_exactly(self, input, payload->data, header->size);
}

static const char *
receive(DsLink *self, guint run)
{
  g_autoptr(GInputStream) input = g_buffered_input_stream_new_sized(
      g_io_stream_get_input_stream(self->stream), READ_BUFFER_SIZE);
  const char *ending = NULL;
  DsBuffer payload = {0};
  DsWireHeader header;

  while (!ending && read_record(self, input, &header, &payload)) {
    if (header.type == DS_WIRE_HEARTBEAT)
      continue;
    if (!ds_recorder_append(self->recorder, run, header.type, payload.data, payload.length,
                            &self->error))
      break;
    ending = follow_record(self, header.type, &payload);
  }
  ds_buffer_clear(&payload);

  if (ending)
    return ending;
  return self->error || g_cancellable_is_cancelled(self->cancellable) ? "detached" : "cut";
}

static const char *
record_run(DsLink *self, const DsWireWelcome *welcome)
{
  guint run = ds_recorder_begin_run(self->recorder, self->target, &self->error);
  if (!run)
    return NULL;

  g_mutex_lock(&self->lock);
  self->status.run = run;
  self->status.pid = (int)welcome->pid;
  g_strlcpy(self->status.name, welcome->name, sizeof self->status.name);
  g_mutex_unlock(&self->lock);
  self->writer = g_thread_new("ds-link-write", write_commands, self);

  const char *ending = receive(self, run);
  if (self->status.capturing) {
    Stored stored = {self->requested, self->status.frames + 1};
    g_array_append_val(self->stored, stored);
    if (!self->incomplete)
      g_set_error(
          &self->incomplete, DS_ERROR, DS_ERROR_INCOMPLETE,
          _("The capture of frame %llu is incomplete: the recording ended before the frame did"),
          (unsigned long long)stored.frame);
  }
  if (g_str_equal(ending, "forbidden"))
    ds_agent_explain_refusal(&(DsWireWelcome){.status = DS_WIRE_FORBIDDEN}, (int)welcome->pid,
                             &self->error);
  ds_recorder_end_run(self->recorder, run, ending, self->error ? NULL : &self->error);
  return ending;
}

static gpointer
run_link(gpointer data)
{
  DsLink *self = data;
  DsWireWelcome welcome;

  self->stream = connect_to_agent(self, &welcome, &self->error);
  const char *ending = self->stream ? record_run(self, &welcome) : NULL;

  g_mutex_lock(&self->lock);
  self->status.closed = TRUE;
  self->status.capturing = FALSE;
  self->status.ending = ending;
  self->status.error = self->error;
  self->status.incomplete = self->incomplete;
  g_mutex_unlock(&self->lock);
  return NULL;
}

static DsLink *
start_link(const DsEndpoint *endpoint, const DsTargetPlan *plan, DsRecorder *recorder,
           const DsLink *lost)
{
  DsLink *self = g_new0(DsLink, 1);

  self->endpoint = *endpoint;
  self->endpoint.target = self->target = g_strdup(endpoint->target);
  self->id = lost ? lost->id : g_random_int() | 1;
  self->resumed = lost != NULL;
  self->recorder = g_object_ref(recorder);
  self->cancellable = g_cancellable_new();
  self->stored = g_array_new(FALSE, FALSE, sizeof(Stored));
  self->status.pid = endpoint->pid;
  self->status.can_be_lost = endpoint->timeout > 0;
  self->commands = g_async_queue_new_full((GDestroyNotify)g_bytes_unref);
  g_mutex_init(&self->lock);
  ds_link_send_plan(self, plan);
  self->reader = g_thread_new("ds-link", run_link, self);
  return self;
}

DsLink *
ds_link_new(const DsEndpoint *endpoint, const DsTargetPlan *plan, DsRecorder *recorder)
{
  return start_link(endpoint, plan, recorder, NULL);
}

DsLink *
ds_link_resume(DsLink *self, const DsTargetPlan *plan)
{
  DsEndpoint endpoint = self->endpoint;

  if (endpoint.reconnect <= 0)
    return NULL;
  endpoint.pid = self->status.pid;
  self->endpoint.free_data = NULL;
  return start_link(&endpoint, plan, self->recorder, self);
}

void
ds_link_free(DsLink *self)
{
  g_cancellable_cancel(self->cancellable);
  g_thread_join(self->reader);
  g_async_queue_push(self->commands, g_bytes_new(NULL, 0));
  if (self->writer)
    g_thread_join(self->writer);
  g_async_queue_unref(self->commands);
  g_clear_object(&self->stream);
  if (self->endpoint.free_data)
    self->endpoint.free_data(self->endpoint.data);
  g_object_unref(self->cancellable);
  g_object_unref(self->recorder);
  g_array_unref(self->stored);
  g_clear_error(&self->error);
  g_clear_error(&self->incomplete);
  g_mutex_clear(&self->lock);
  g_free(self->target);
  g_free(self);
}

DsLinkStatus
ds_link_get_status(DsLink *self)
{
  g_mutex_lock(&self->lock);
  DsLinkStatus status = self->status;
  g_mutex_unlock(&self->lock);
  return status;
}

guint64
ds_link_find_missed_frame(DsLink *self, const DsCaptureRequest *request)
{
  guint64 first = MAX(request->frame, 1), count = MAX(request->count, 1), found = 0;

  /* With several surfaces, a capture may be of a later frame than the one asked for. */
  for (guint i = 0; i < self->stored->len; i++) {
    const Stored *stored = &g_array_index(self->stored, Stored, i);
    found += !request->frame || stored->requested - first < count || stored->frame - first < count;
  }
  return found < count ? first + found : 0;
}

void
ds_link_stop(DsLink *self, gboolean at_once)
{
  g_mutex_lock(&self->lock);
  self->stopping = TRUE;
  if (at_once || !self->status.capturing)
    g_cancellable_cancel(self->cancellable);
  g_mutex_unlock(&self->lock);
}
