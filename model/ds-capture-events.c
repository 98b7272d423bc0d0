/* Turns a capture's EVENT records into DsEvents and their debug groups. */
#include "model/codec/ds-pixel-format.h"
#include "model/ds-capture-private.h"

/* GL's own limit on open groups is 64 at the least, and no driver's is far above. */
#define MAX_GROUP_DEPTH 256

typedef struct {
  DsGroup *group;
  gint64 id;
} OpenGroup;

typedef struct {
  OpenGroup open[MAX_GROUP_DEPTH];
  guint depth;
} GroupStack;

typedef struct {
  DsCapture *capture;
  GArray *events;
  GroupStack groups;
  guint last_call;
} Loader;

/* A copy that outlasts the record. Takes NULL. */
static const char *
keep(DsCapture *self, const char *text)
{
  return text ? g_string_chunk_insert_const(self->text, text) : NULL;
}

static const char *
get_text(DsCapture *self, DsValue *record, const char *name, const char *fallback)
{
  return keep(self, ds_value_get_string(record, name) ?: fallback);
}

static gint64
get_measure(DsValue *record, const char *name)
{
  gint64 value = ds_value_get_int(record, name, DS_UNKNOWN);
  return MAX(value, DS_UNKNOWN);
}

static DsEventKind
parse_kind(const char *name)
{
  static const char *const names[DS_EVENT_OTHER] = {
      "draw", "clear",  "blit",     "dispatch",   "present", "upload",
      "copy", "mipmap", "readback", "invalidate", "pixels",  "list",
  };
  DsEventKind kind = 0;
  while (kind < DS_EVENT_OTHER && !g_str_equal(names[kind], name))
    kind++;
  return kind;
}

static void
read_outputs(DsCapture *self, DsEvent *event, DsValue *list)
{
  event->n_outputs = ds_value_get_n_children(list);
  DsOutput *outputs = ds_capture_own(self, g_new0(DsOutput, event->n_outputs));
  for (guint i = 0; i < event->n_outputs; i++) {
    DsValue *entry = ds_value_get_child(list, i);
    outputs[i] = (DsOutput){
        .name = get_text(self, entry, "name", "texture"),
        .resource = (guint64)ds_value_get_int(entry, "resource", 0),
        .aspect = ds_aspect_from_string(ds_value_get_string(entry, "aspect")),
        .level = ds_record_get_count(entry, "level", 0),
        .layer = ds_record_get_count(entry, "layer", 0),
        .layers = MAX(ds_record_get_count(entry, "layers", 1), 1),
        .written = ds_value_get_boolean(entry, "written", TRUE),
        .undefined = ds_value_get_boolean(entry, "undefined", FALSE),
        .pixels_changed = get_measure(entry, "pixels_changed"),
    };
  }
  event->outputs = outputs;
}

static void
read_inputs(DsCapture *self, DsEvent *event, DsValue *list)
{
  event->n_inputs = ds_value_get_n_children(list);
  DsInput *inputs = ds_capture_own(self, g_new0(DsInput, event->n_inputs));
  for (guint i = 0; i < event->n_inputs; i++) {
    DsValue *entry = ds_value_get_child(list, i);
    guint64 resource = (guint64)ds_value_get_int(entry, "resource", 0);
    const char *aspect = ds_value_get_string(entry, "aspect");
    inputs[i] = (DsInput){
        .name = get_text(self, entry, "uniform", ds_value_get_string(entry, "name")),
        .resource = resource,
        .unit = (int)MIN(get_measure(entry, "unit"), G_MAXINT),
        .aspect = aspect ? ds_aspect_from_string(aspect)
                         : ds_capture_get_resource_image(self, resource, 0).aspect,
        .level = ds_record_get_count(entry, "level", 0),
        .layer = ds_record_get_count(entry, "layer", 0),
    };
  }
  event->inputs = inputs;
}

static void
read_buffers(DsCapture *self, DsEvent *event, DsValue *list)
{
  event->n_buffers = ds_value_get_n_children(list);
  DsBufferUse *buffers = ds_capture_own(self, g_new0(DsBufferUse, event->n_buffers));
  for (guint i = 0; i < event->n_buffers; i++) {
    DsValue *entry = ds_value_get_child(list, i);
    buffers[i] = (DsBufferUse){
        .resource = (guint64)ds_value_get_int(entry, "resource", 0),
        .role = get_text(self, entry, "role", ""),
        .written = ds_value_get_boolean(entry, "written", FALSE),
    };
  }
  event->buffers = buffers;
}

static void
read_statistics(DsCapture *self, DsEvent *event, DsValue *group)
{
  event->n_statistics = ds_value_get_n_children(group);
  DsEventStatistic *statistics = ds_capture_own(self, g_new(DsEventStatistic, event->n_statistics));
  for (guint i = 0; i < event->n_statistics; i++) {
    DsValue *entry = ds_value_get_child(group, i);
    statistics[i] =
        (DsEventStatistic){keep(self, ds_value_get_name(entry)), get_measure(entry, NULL)};
  }
  event->statistics = statistics;
}

static void
read_edits(DsCapture *self, DsEvent *event, DsValue *list)
{
  event->n_edits = ds_value_get_n_children(list);
  guint *edits = ds_capture_own(self, g_new(guint, event->n_edits));
  for (guint i = 0; i < event->n_edits; i++)
    edits[i] = ds_record_get_count(ds_value_get_child(list, i), NULL, 0);
  event->edits = edits;
}

static void
read_groups(DsCapture *self, DsEvent *event, DsValue *list, GroupStack *stack)
{
  guint depth = MIN(ds_value_get_n_children(list), MAX_GROUP_DEPTH);

  for (guint i = 0; i < depth; i++) {
    DsValue *entry = ds_value_get_child(list, i);
    const char *name = get_text(self, entry, "name", "");
    gint64 id = ds_value_get_int(entry, "id", 0);
    OpenGroup *open = &stack->open[i];

    if (i >= stack->depth || open->id != id || !g_str_equal(open->group->name, name)) {
      *open = (OpenGroup){ds_capture_own(self, g_new(DsGroup, 1)), id};
      *open->group = (DsGroup){name, event->group, i, event->number, 0};
      stack->depth = i + 1;
    }
    open->group->last_event = event->number;
    event->group = open->group;
  }
  stack->depth = depth;
}

static DsRect
read_bounds(DsValue *array)
{
  int numbers[4];
  for (guint i = 0; i < 4; i++) {
    double number = ds_value_get_number(array, i);
    numbers[i] = number > 0 ? (int)MIN(number, DS_IMAGE_MAX_SIDE) : 0;
  }
  return (DsRect){numbers[0], numbers[1], numbers[2], numbers[3]};
}

static DsImagesRecorded
parse_images(DsValue *record)
{
  if (ds_value_has_string(record, "images", "exact"))
    return DS_IMAGES_EXACT;
  return ds_value_has_string(record, "images", "deferred") ? DS_IMAGES_DEFERRED : DS_IMAGES_NONE;
}

void
ds_capture_parse_event(DsCapture *self, DsEvent *event, guint number, DsValue *record)
{
  const char *kind = get_text(self, record, "kind", "unknown");

  *event = (DsEvent){
      .number = number,
      .kind = parse_kind(kind),
      .kind_name = kind,
      .call = get_text(self, record, "call", "?"),
      .call_index = ds_record_get_count(record, "call_index", 0),
      .context = ds_record_get_count(record, "context", 0),
      .thread = ds_record_get_count(record, "thread", 0),
      .surface = ds_record_get_count(record, "surface", 0),
      .framebuffer = (guint64)ds_value_get_int(record, "framebuffer", 0),
      .program = (guint64)ds_value_get_int(record, "program", 0),
      .topology = get_text(self, record, "topology", NULL),
      .vertices = get_measure(record, "vertices"),
      .instances = get_measure(record, "instances"),
      .primitives = get_measure(record, "primitives"),
      .pixels_changed = get_measure(record, "pixels_changed"),
      .changed_bounds = read_bounds(ds_value_lookup(record, "changed_bounds")),
      .images = parse_images(record),
      .images_reason = get_text(self, record, "images_reason", ds_value_get_missing(record, NULL)),
      .omitted = keep(self, ds_value_get_missing(record, "state")),
      .error = get_text(self, record, "error", NULL),
  };
  read_outputs(self, event, ds_value_lookup(record, "outputs"));
  read_inputs(self, event, ds_value_lookup(record, "inputs"));
  read_buffers(self, event, ds_value_lookup(record, "buffers"));
  read_statistics(self, event, ds_value_lookup(record, "statistics"));
  read_edits(self, event, ds_value_lookup(record, "edits"));
}

static void
add_event(DsValue *record, gpointer data)
{
  Loader *loader = data;
  DsEvent event;

  ds_capture_parse_event(loader->capture, &event, loader->events->len + 1, record);
  event.first_call = MIN(loader->last_call + 1, event.call_index);
  loader->last_call = MAX(loader->last_call, event.call_index);
  read_groups(loader->capture, &event, ds_value_lookup(record, "groups"), &loader->groups);
  g_array_append_val(loader->events, event);
}

gboolean
ds_capture_read_events(DsCapture *self, GError **error)
{
  Loader loader = {.capture = self, .events = g_array_new(FALSE, FALSE, sizeof(DsEvent))};
  gboolean read =
      ds_session_visit_events(self->session, self->info->number, add_event, &loader, error);

  self->n_events = loader.events->len;
  self->events = ds_capture_own(self, g_array_free(loader.events, FALSE));
  return read;
}
