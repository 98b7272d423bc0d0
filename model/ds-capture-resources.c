/* Turns a capture's RESOURCE records into DsResources, and finds the events that use each. */
#include "config.h"

#include <glib/gi18n-lib.h>

#include "model/ds-capture-private.h"
#include "model/ds-plane.h"

static const struct {
  const char *name;
  const char *title;
} kinds[] = {
    [DS_RESOURCE_TEXTURE] = {"texture", N_("Texture")},
    [DS_RESOURCE_RENDERBUFFER] = {"renderbuffer", N_("Renderbuffer")},
    [DS_RESOURCE_WINDOW] = {"window", N_("Window")},
    [DS_RESOURCE_BUFFER] = {"buffer", N_("Buffer")},
    [DS_RESOURCE_PROGRAM] = {"program", N_("Program")},
    [DS_RESOURCE_FRAMEBUFFER] = {"framebuffer", N_("Framebuffer")},
    [DS_RESOURCE_SAMPLER] = {"sampler", N_("Sampler")},
    [DS_RESOURCE_VERTEX_ARRAY] = {"vertex_array", N_("Vertex array")},
    [DS_RESOURCE_PIPELINE] = {"pipeline", N_("Pipeline")},
    [DS_RESOURCE_OTHER] = {"other", N_("Object")},
};

static int
compare_serials(const void *a, const void *b)
{
  guint64 first = ((const DsResource *)a)->serial, second = ((const DsResource *)b)->serial;
  return (first > second) - (first < second);
}

const DsResource *
ds_capture_lookup_resource(DsCapture *self, guint64 serial)
{
  const DsResource key = {.serial = serial};
  if (serial == 0 || self->n_resources == 0)
    return NULL;
  return bsearch(&key, self->resources, self->n_resources, sizeof key, compare_serials);
}

static char *
summarize(const DsResource *resource)
{
  GString *text = g_string_new(NULL);

  if (resource->kind == DS_RESOURCE_BUFFER && resource->bytes >= 0) {
    g_autofree char *size = g_format_size((guint64)resource->bytes);
    g_string_append(text, size);
  } else if (ds_resource_is_image(resource)) {
    gboolean cube = g_strcmp0(resource->target, "GL_TEXTURE_CUBE_MAP") == 0;
    g_string_append_printf(text, "%u×%u", resource->width, resource->height);
    if (resource->layers > 1 && !cube)
      g_string_append_printf(text, "×%u", resource->layers);
    if (resource->format && *resource->format)
      g_string_append_printf(text, " %s", ds_enum_short_name(resource->format));
    if (cube)
      g_string_append(text, _(", cube"));
    else if (g_strcmp0(resource->target, "GL_TEXTURE_CUBE_MAP_ARRAY") == 0)
      g_string_append(text, _(", cube array"));
    else if (resource->target && g_str_has_suffix(resource->target, "_ARRAY"))
      g_string_append(text, _(", array"));
    if (resource->levels > 1)
      g_string_append_printf(
          text, g_dngettext(GETTEXT_PACKAGE, ", %u level", ", %u levels", resource->levels),
          resource->levels);
    if (resource->samples > 1)
      g_string_append_printf(
          text, g_dngettext(GETTEXT_PACKAGE, ", %u sample", ", %u samples", resource->samples),
          resource->samples);
  }
  return g_string_free(text, FALSE);
}

static void
read_resource(DsCapture *self, DsResource *resource, DsValue *record)
{
  const char *label = ds_value_get_string(record, "label");
  const char *kind_name = ds_value_get_string(record, "kind");
  DsResourceKind kind = 0;

  while (kind < DS_RESOURCE_OTHER && g_strcmp0(kinds[kind].name, kind_name) != 0)
    kind++;
  *resource = (DsResource){
      .serial = (guint64)ds_value_get_int(record, "serial", 0),
      .kind = kind,
      .kind_name = kind_name ? kind_name : kinds[kind].name,
      .label = label && *label ? label : NULL,
      .name = ds_value_get_int(record, "name", 0),
      .bytes = ds_value_get_int(record, "bytes", DS_UNKNOWN),
      .target = ds_value_get_string(record, "target"),
      .format = ds_value_get_string(record, "format"),
      .width = ds_record_get_count(record, "width", 0),
      .height = ds_record_get_count(record, "height", 0),
      .layers = ds_record_get_count(record, "layers", 1),
      .levels = MIN(ds_record_get_count(record, "levels", 1), 32),
      .samples = ds_record_get_count(record, "samples", 0),
      .record = record,
  };
  resource->summary = ds_capture_own(self, summarize(resource));
  if (resource->label)
    resource->title = label;
  else if (kind == DS_RESOURCE_WINDOW)
    resource->title = _(kinds[kind].title);
  else
    resource->title = ds_capture_own(
        self, g_strdup_printf("%s %" G_GINT64_FORMAT, _(kinds[kind].title), resource->name));
}

void
ds_capture_add_resources(DsCapture *self, GPtrArray *records)
{
  self->resources = ds_capture_own(self, g_new0(DsResource, records->len));
  for (guint i = 0; i < records->len; i++) {
    gint64 serial = ds_value_get_int(records->pdata[i], "serial", 0);
    gboolean superseded =
        i + 1 < records->len && ds_value_get_int(records->pdata[i + 1], "serial", 0) == serial;
    if (serial != 0 && !superseded)
      read_resource(self, &self->resources[self->n_resources++], records->pdata[i]);
  }
  if (self->n_resources > 1)
    qsort(self->resources, self->n_resources, sizeof(DsResource), compare_serials);

  for (guint i = 0; i < self->planes->len; i++) {
    const DsPlane *plane = &g_array_index(self->planes, DsPlane, i);
    DsResource *resource = (DsResource *)ds_capture_lookup_resource(self, plane->resource);
    if (resource)
      resource->aspects |= 1U << plane->aspect;
  }
}

static void
add_use(DsCapture *self, GArray **uses, guint64 serial, DsResourceUse use)
{
  const DsResource *resource = ds_capture_lookup_resource(self, serial);
  if (!resource)
    return;

  GArray **list = &uses[resource - self->resources];
  if (!*list)
    *list = g_array_new(FALSE, FALSE, sizeof use);
  DsResourceUse *last =
      (*list)->len ? &g_array_index(*list, DsResourceUse, (*list)->len - 1) : NULL;
  if (last && last->event == use.event) {
    last->role = use.written && !last->written ? use.role : last->role;
    last->read |= use.read;
    last->written |= use.written;
  } else {
    g_array_append_val(*list, use);
  }
}

/* An attachment that a draw leaves alone is read only by the depth and stencil tests. A window
 * has all three aspects, so there such a read is not told apart from the write to its colour. */
static gboolean
is_output_read(const DsEvent *event, const DsOutput *output)
{
  if (event->kind == DS_EVENT_PRESENT)
    return TRUE;
  if (output->written || event->kind == DS_EVENT_CLEAR || event->kind == DS_EVENT_INVALIDATE)
    return FALSE;
  for (guint i = 0; i < event->n_outputs; i++)
    if (event->outputs[i].resource == output->resource && event->outputs[i].written)
      return FALSE;
  return output->aspect != DS_ASPECT_COLOR || !ds_output_is_attachment(output);
}

static void
add_event_uses(DsCapture *self, GArray **uses, const DsEvent *event)
{
  const guint number = event->number;

  for (guint i = 0; i < event->n_inputs; i++) {
    const char *role = event->inputs[i].unit < 0 ? "source" : "sampled";
    add_use(self, uses, event->inputs[i].resource, (DsResourceUse){number, TRUE, FALSE, role});
  }
  for (guint i = 0; i < event->n_outputs; i++) {
    const DsOutput *output = &event->outputs[i];
    gboolean written = output->written && event->kind != DS_EVENT_PRESENT;
    add_use(self, uses, output->resource,
            (DsResourceUse){number, is_output_read(event, output), written, output->name});
  }
  for (guint i = 0; i < event->n_buffers; i++) {
    const DsBufferUse *buffer = &event->buffers[i];
    add_use(self, uses, buffer->resource,
            (DsResourceUse){number, !buffer->written, buffer->written, buffer->role});
  }
  add_use(self, uses, event->program, (DsResourceUse){number, TRUE, FALSE, "program"});
  add_use(self, uses, event->framebuffer, (DsResourceUse){number, FALSE, TRUE, "framebuffer"});
}

void
ds_capture_find_uses(DsCapture *self)
{
  g_autofree GArray **uses = g_new0(GArray *, self->n_resources + 1);

  for (guint i = 0; i < self->n_events; i++)
    add_event_uses(self, uses, &self->events[i]);
  for (guint i = 0; i < self->n_resources; i++) {
    if (uses[i]) {
      self->resources[i].n_uses = uses[i]->len;
      self->resources[i].uses = ds_capture_own(self, g_array_free(uses[i], FALSE));
    }
  }
}
