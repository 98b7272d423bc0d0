#include "config.h"

#include <glib/gi18n-lib.h>

#include "model/ds-capture-private.h"

G_DEFINE_FINAL_TYPE(DsCapture, ds_capture, G_TYPE_OBJECT)

static void
ds_capture_finalize(GObject *object)
{
  DsCapture *self = DS_CAPTURE(object);

  g_clear_pointer(&self->planes, g_array_unref);
  g_ptr_array_unref(self->passes);
  g_ptr_array_unref(self->owned);
  g_string_chunk_free(self->text);
  g_ptr_array_unref(self->records);
  g_clear_pointer(&self->info, ds_capture_info_free);
  g_clear_object(&self->session);
  G_OBJECT_CLASS(ds_capture_parent_class)->finalize(object);
}

static void
ds_capture_class_init(DsCaptureClass *class)
{
  G_OBJECT_CLASS(class)->finalize = ds_capture_finalize;
}

static void
ds_capture_init(DsCapture *self)
{
  self->records = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  self->text = g_string_chunk_new(1024);
  self->owned = g_ptr_array_new_with_free_func(g_free);
  self->passes = g_ptr_array_new_with_free_func(g_free);
}

gpointer
ds_capture_own(DsCapture *self, gpointer memory)
{
  if (memory)
    g_ptr_array_add(self->owned, memory);
  return memory;
}

guint
ds_record_get_count(DsValue *record, const char *name, guint fallback)
{
  gint64 value = ds_value_get_int(record, name, fallback);
  return (guint)CLAMP(value, 0, G_MAXINT);
}

/* The capture keeps `records`, which are NULL if they could not be read. */
static gboolean
add_records(DsCapture *self, void (*add)(DsCapture *, GPtrArray *), GPtrArray *records)
{
  if (records) {
    g_ptr_array_add(self->records, records);
    add(self, records);
  }
  return records != NULL;
}

DsCapture *
ds_capture_load_planes(DsSession *session, guint number, GError **error)
{
  g_autoptr(DsCapture) self = g_object_new(DS_TYPE_CAPTURE, NULL);

  self->session = g_object_ref(session);
  self->info = ds_session_get_capture(session, number, error);
  if (!self->info || !add_records(self, ds_capture_add_planes,
                                  ds_session_read_planes(session, self->info->number, error)))
    return NULL;
  return g_steal_pointer(&self);
}

DsCapture *
ds_capture_load(DsSession *session, guint number, GError **error)
{
  g_autoptr(DsCapture) self = ds_capture_load_planes(session, number, error);

  if (!self ||
      !add_records(self, ds_capture_add_resources,
                   ds_session_read_resources(session, self->info->number, error)) ||
      !ds_capture_read_events(self, error))
    return NULL;
  ds_capture_find_uses(self);
  ds_capture_find_passes(self);
  return g_steal_pointer(&self);
}

gboolean
ds_capture_knows_all_reads(DsCapture *self)
{
  for (guint i = 0; i < self->n_events; i++)
    if (self->events[i].omitted && self->events[i].kind != DS_EVENT_PRESENT)
      return FALSE;
  return self->info->complete;
}

DsSession *
ds_capture_get_session(DsCapture *self)
{
  return self->session;
}

guint
ds_capture_get_number(DsCapture *self)
{
  return self->info->number;
}

const DsCaptureInfo *
ds_capture_get_info(DsCapture *self)
{
  return self->info;
}

guint
ds_capture_get_n_events(DsCapture *self)
{
  return self->n_events;
}

const DsEvent *
ds_capture_get_event(DsCapture *self, guint number)
{
  return number >= 1 && number <= self->n_events ? &self->events[number - 1] : NULL;
}

const DsEvent *
ds_capture_require_event(DsCapture *self, guint number, GError **error)
{
  const DsEvent *event = ds_capture_get_event(self, number);
  if (!event)
    g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND,
                g_dngettext(GETTEXT_PACKAGE, "There is no event %u: capture %u has %u event",
                            "There is no event %u: capture %u has %u events", self->n_events),
                number, self->info->number, self->n_events);
  return event;
}

guint
ds_capture_get_n_passes(DsCapture *self)
{
  return self->passes->len;
}

const DsPass *
ds_capture_get_pass(DsCapture *self, guint number)
{
  return number >= 1 && number <= self->passes->len ? self->passes->pdata[number - 1] : NULL;
}

static guint
find_kind(DsCapture *self, guint event, int direction, DsEventKind kind)
{
  const int step = direction < 0 ? -1 : 1;
  const DsEvent *other;

  event = MIN(event, self->n_events + 1);
  while ((other = ds_capture_get_event(self, event += step)))
    if (other->kind == kind)
      return event;
  return 0;
}

guint
ds_capture_find_draw(DsCapture *self, guint event, int direction)
{
  return find_kind(self, event, direction, DS_EVENT_DRAW);
}

guint
ds_capture_get_n_resources(DsCapture *self)
{
  return self->n_resources;
}

const DsResource *
ds_capture_get_resource(DsCapture *self, guint index)
{
  return index < self->n_resources ? &self->resources[index] : NULL;
}

const char *
ds_capture_get_resource_title(DsCapture *self, guint64 serial)
{
  const DsResource *resource = ds_capture_lookup_resource(self, serial);
  if (resource)
    return resource->title;
  return serial ? _("Unknown resource") : _("None");
}

DsImageRef
ds_capture_get_resource_image(DsCapture *self, guint64 serial, guint event)
{
  const DsResource *resource = ds_capture_lookup_resource(self, serial);
  DsImageRef image = {.resource = serial, .sample = -1, .event = event, .after = TRUE};

  if (resource && resource->aspects)
    image.aspect = (DsAspect)g_bit_nth_lsf(resource->aspects, -1);
  return image;
}

gboolean
ds_capture_get_final_image(DsCapture *self, DsImageRef *image)
{
  for (guint number = self->n_events; number > 0; number--) {
    const DsOutput *output = ds_event_get_main_output(&self->events[number - 1]);
    if (output) {
      *image = ds_output_get_image(output, number);
      return TRUE;
    }
  }
  return FALSE;
}

DsValue *
ds_capture_read_state(DsCapture *self, guint event, GError **error)
{
  if (!ds_capture_require_event(self, event, error))
    return NULL;
  return ds_session_read_state(self->session, self->info->number, event, error);
}

DsValue *
ds_capture_read_previous_state(DsCapture *self, guint event, guint *previous)
{
  const DsEvent *info = ds_capture_get_event(self, event);
  guint number = info ? find_kind(self, event, -1, info->kind) : 0;
  g_autoptr(DsValue) state = number ? ds_capture_read_state(self, number, NULL) : NULL;
  gboolean found = ds_value_get_kind(state) == DS_NODE_GROUP;

  if (previous)
    *previous = found ? number : 0;
  return found ? g_steal_pointer(&state) : NULL;
}

DsValue *
ds_capture_read_call(DsCapture *self, guint number)
{
  g_autoptr(GPtrArray) calls =
      number ? ds_session_read_calls(self->session, self->info->number, number, 1, NULL) : NULL;
  return calls && calls->len > 0 ? ds_value_ref(calls->pdata[0]) : NULL;
}

GBytes *
ds_capture_read_data(DsCapture *self, DsValue *blob, GError **error)
{
  const DsHash *hash = ds_value_get_hash(blob, NULL);
  if (hash)
    return ds_session_read_blob(self->session, hash, error);

  const char *reason = ds_value_get_missing(blob, NULL);
  g_set_error_literal(error, DS_ERROR, DS_ERROR_UNAVAILABLE,
                      reason ? reason : _("The data was not recorded"));
  return NULL;
}
