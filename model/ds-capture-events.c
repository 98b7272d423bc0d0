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

static const char *
get_text(DsValue *record, const char *name, const char *fallback)
{
  const char *text = ds_value_get_string(record, name);
  return text ? text : fallback;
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
        .name = get_text(entry, "name", "texture"),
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
        .name = get_text(entry, "uniform", ds_value_get_string(entry, "name")),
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
        .role = get_text(entry, "role", ""),
        .written = ds_value_get_boolean(entry, "written", FALSE),
    };
  }
  event->buffers = buffers;
}

static void
read_groups(DsCapture *self, DsEvent *event, DsValue *list, GroupStack *stack)
{
  guint depth = MIN(ds_value_get_n_children(list), MAX_GROUP_DEPTH);

  for (guint i = 0; i < depth; i++) {
    DsValue *entry = ds_value_get_child(list, i);
    const char *name = get_text(entry, "name", "");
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
ds_capture_add_events(DsCapture *self, GPtrArray *records)
{
  GroupStack groups = {0};
  guint last_call = 0;

  self->n_events = records->len;
  self->events = ds_capture_own(self, g_new0(DsEvent, records->len));
  for (guint i = 0; i < records->len; i++) {
    DsValue *record = records->pdata[i];
    DsEvent *event = &self->events[i];
    const char *kind = get_text(record, "kind", "unknown");
    guint call_index = ds_record_get_count(record, "call_index", 0);

    *event = (DsEvent){
        .number = i + 1,
        .kind = parse_kind(kind),
        .kind_name = kind,
        .call = get_text(record, "call", "?"),
        .first_call = MIN(last_call + 1, call_index),
        .call_index = call_index,
        .context = ds_record_get_count(record, "context", 0),
        .thread = ds_record_get_count(record, "thread", 0),
        .surface = ds_record_get_count(record, "surface", 0),
        .framebuffer = (guint64)ds_value_get_int(record, "framebuffer", 0),
        .program = (guint64)ds_value_get_int(record, "program", 0),
        .topology = ds_value_get_string(record, "topology"),
        .vertices = get_measure(record, "vertices"),
        .instances = get_measure(record, "instances"),
        .primitives = get_measure(record, "primitives"),
        .pixels_changed = get_measure(record, "pixels_changed"),
        .changed_bounds = read_bounds(ds_value_lookup(record, "changed_bounds")),
        .images = parse_images(record),
        .images_reason = get_text(record, "images_reason", ds_value_get_missing(record, NULL)),
        .omitted = ds_value_get_missing(record, "state"),
        .error = ds_value_get_string(record, "error"),
        .statistics = ds_value_lookup(record, "statistics"),
        .record = record,
    };
    last_call = MAX(last_call, call_index);
    read_outputs(self, event, ds_value_lookup(record, "outputs"));
    read_inputs(self, event, ds_value_lookup(record, "inputs"));
    read_buffers(self, event, ds_value_lookup(record, "buffers"));
    read_groups(self, event, ds_value_lookup(record, "groups"), &groups);
  }
}
