#include "model/ds-pass-graph.h"

/* Who last wrote one part of a resource. A buffer is a single part. */
typedef struct {
  DsAspect aspect;
  guint level, layer;
  guint pass;
} Writer;

typedef struct {
  GHashTable *writers; /* a DsResource to its array of Writers */
  DsCapture *capture;
  GArray *feeds;
} Tracker;

static GArray *
get_writers(Tracker *tracker, guint64 serial)
{
  gpointer resource = (gpointer)ds_capture_lookup_resource(tracker->capture, serial);
  GArray *writers = g_hash_table_lookup(tracker->writers, resource);

  if (!writers) {
    writers = g_array_new(FALSE, FALSE, sizeof(Writer));
    g_hash_table_insert(tracker->writers, resource, writers);
  }
  return resource ? writers : g_array_set_size(writers, 0);
}

static void
add_feed(Tracker *tracker, guint from, const DsEvent *event, guint64 resource, DsFeedKind kind)
{
  const DsFeed feed = {from, event->pass->number, resource, kind, event->number};

  if (from == 0 || from == feed.to)
    return;
  for (guint i = tracker->feeds->len; i > 0; i--) {
    const DsFeed *known = &g_array_index(tracker->feeds, DsFeed, i - 1);
    if (known->to != feed.to)
      break;
    if (known->from == from && known->resource == resource)
      return;
  }
  g_array_append_val(tracker->feeds, feed);
}

static void
read_whole(Tracker *tracker, const DsEvent *event, guint64 resource, DsFeedKind kind)
{
  GArray *writers = get_writers(tracker, resource);
  for (guint i = 0; i < writers->len; i++)
    add_feed(tracker, g_array_index(writers, Writer, i).pass, event, resource, kind);
}

static Writer *
get_writer(Tracker *tracker, guint64 resource, Writer part)
{
  GArray *writers = get_writers(tracker, resource);

  for (guint i = 0; i < writers->len; i++) {
    Writer *writer = &g_array_index(writers, Writer, i);
    if (writer->aspect == part.aspect && writer->level == part.level && writer->layer == part.layer)
      return writer;
  }
  g_array_append_val(writers, part);
  return &g_array_index(writers, Writer, writers->len - 1);
}

static void
follow_output(Tracker *tracker, const DsEvent *event, const DsOutput *output)
{
  Writer *writer = get_writer(tracker, output->resource,
                              (Writer){output->aspect, output->level, output->layer, 0});
  const gboolean draws = event->kind == DS_EVENT_DRAW || event->kind == DS_EVENT_PIXELS ||
                         event->kind == DS_EVENT_LIST;

  if (event->kind == DS_EVENT_PRESENT
          ? output->aspect == DS_ASPECT_COLOR
          : draws && (output->written || output->aspect == DS_ASPECT_DEPTH))
    add_feed(tracker, writer->pass, event, output->resource, DS_FEED_CONTINUED);
  if (output->written && event->kind != DS_EVENT_PRESENT)
    writer->pass = event->kind == DS_EVENT_UPLOAD || event->kind == DS_EVENT_INVALIDATE
                       ? 0
                       : event->pass->number;
}

GArray *
ds_pass_graph_new(DsCapture *capture)
{
  g_autoptr(GHashTable) writers =
      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
  Tracker tracker = {writers, capture, g_array_new(FALSE, FALSE, sizeof(DsFeed))};

  for (guint number = 1; number <= ds_capture_get_n_events(capture); number++) {
    const DsEvent *event = ds_capture_get_event(capture, number);
    const gboolean shaded = event->kind == DS_EVENT_DRAW || event->kind == DS_EVENT_DISPATCH;

    for (guint i = 0; i < event->n_inputs; i++)
      read_whole(&tracker, event, event->inputs[i].resource,
                 shaded ? DS_FEED_SAMPLED : DS_FEED_COPIED);
    for (guint i = 0; i < event->n_outputs; i++)
      follow_output(&tracker, event, &event->outputs[i]);
    for (guint i = 0; i < event->n_buffers; i++) {
      read_whole(&tracker, event, event->buffers[i].resource, DS_FEED_BUFFER);
      if (event->buffers[i].written)
        get_writer(&tracker, event->buffers[i].resource, (Writer){0})->pass = event->pass->number;
    }
  }
  return tracker.feeds;
}

const char *
ds_feed_kind_to_string(DsFeedKind kind)
{
  static const char *const names[] = {"sampled", "copied", "continued", "buffer"};
  return names[kind];
}
