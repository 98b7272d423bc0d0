#include "config.h"

#include "model/ds-geometry.h"

#include <glib/gi18n-lib.h>

#include "model/ds-vertex-format.h"

/* Recorded bytes, and where element 0 lies relative to them, which may be before their start. */
typedef struct {
  GBytes *data;
  gint64 origin;
  gint64 stride;
} Stream;

typedef struct {
  DsAttribute public;
  DsVertexFormat format;
  Stream stream;
  DsValue *current;
} Attribute;

typedef struct {
  guint first_row;
  gint64 first, instances, base_vertex, base_instance;
} Draw;

struct _DsGeometry {
  DsValue *state;
  const char *topology;
  Stream indices; /* with no data if the draw is not indexed */
  gint64 restart_index;
  Draw *draws;
  Attribute *attributes;
  guint n_draws, n_attributes, n_rows, n_instances;
};

/* Bounded, so that sums and products of two or three of them cannot overflow. */
static gint64
get_bounded(DsValue *entry, const char *name, gint64 fallback, int bits)
{
  const gint64 value = ds_value_get_int(entry, name, fallback), limit = (gint64)1 << bits;
  return CLAMP(value, -limit, limit);
}

static gboolean
open_stream(Stream *stream, DsCapture *capture, DsValue *entry, const char *stride, GError **error)
{
  stream->data = ds_capture_read_data(
      capture, ds_value_get_missing(entry, NULL) ? entry : ds_value_lookup(entry, "data"), error);
  stream->origin = get_bounded(entry, "offset", 0, 60) - get_bounded(entry, "data_offset", 0, 60);
  stream->stride = get_bounded(entry, stride, 0, 24);
  return stream->data != NULL;
}

static const guint8 *
find_element(const Stream *stream, gint64 element, gsize size)
{
  gsize length = 0;
  const guint8 *bytes = stream->data ? g_bytes_get_data(stream->data, &length) : NULL;
  const gint64 at = stream->origin + element * stream->stride;

  return bytes && element >= 0 && at >= 0 && (guint64)at + size <= length ? bytes + at : NULL;
}

static void
read_attribute(Attribute *attribute, DsCapture *capture, DsValue *entry)
{
  DsAttribute *info = &attribute->public;
  const DsVertexFormat *format = &attribute->format;
  g_autoptr(GError) error = NULL;

  info->name = ds_value_get_string(entry, "name") ?: "?";
  info->location = (int)get_bounded(entry, "location", -1, 30);
  info->enabled = ds_value_get_boolean(entry, "enabled", FALSE);
  if (!info->enabled) {
    attribute->current = ds_value_lookup(entry, "value");
    info->components = CLAMP(ds_value_get_n_numbers(attribute->current), 1, 4);
    info->scalar = ds_value_get_scalar(attribute->current);
    info->format = g_strdup(_("constant"));
    if (ds_value_get_n_numbers(attribute->current) == 0)
      info->missing =
          g_strdup(ds_value_get_missing(entry, "value") ?: _("The value was not recorded"));
    return;
  }

  if (!ds_vertex_format_parse(entry, &attribute->format))
    info->missing = g_strdup(_("Its type is not one that can be decoded"));
  else if (!open_stream(&attribute->stream, capture, entry, "stride", &error))
    info->missing = g_strdup(error->message);
  info->components = MAX(format->components, 1);
  info->divisor = (guint)ds_value_get_int(entry, "divisor", 0);
  info->scalar =
      format->normalized || format->packing != DS_PACKING_NONE ? DS_SCALAR_F32 : format->scalar;
  info->format = g_strdup_printf(
      "%u × %s%s%s", info->components, ds_enum_short_name(ds_value_get_string(entry, "type")),
      format->bgra ? ", BGRA" : "", format->normalized ? _(", normalized") : "");
}

static void
read_draws(DsGeometry *self, DsValue *list)
{
  self->n_draws = ds_value_get_n_children(list);
  self->draws = g_new(Draw, self->n_draws);
  for (guint i = 0; i < self->n_draws; i++) {
    DsValue *entry = ds_value_get_child(list, i);
    const gint64 count = get_bounded(entry, "count", 0, 32);
    self->draws[i] = (Draw){
        .first_row = self->n_rows,
        .first = get_bounded(entry, "first", 0, 34),
        .instances = get_bounded(entry, "instances", 1, 30),
        .base_vertex = get_bounded(entry, "base_vertex", 0, 32),
        .base_instance = get_bounded(entry, "base_instance", 0, 32),
    };
    self->n_rows += (guint)CLAMP(count, 0, G_MAXINT - (gint64)self->n_rows);
    self->n_instances = (guint)MAX(self->draws[i].instances, self->n_instances);
  }
}

DsGeometry *
ds_geometry_new(DsCapture *capture, DsValue *state, GError **error)
{
  DsValue *input = ds_value_lookup(state, "vertex_input"),
          *indices = ds_value_lookup(input, "indices");
  const char *missing = ds_value_get_missing(state, "vertex_input.draws");

  if (!missing)
    missing = ds_value_get_missing(input, "attributes");
  if (missing || !input) {
    g_set_error_literal(error, DS_ERROR, missing ? DS_ERROR_UNAVAILABLE : DS_ERROR_NOT_FOUND,
                        missing ?: _("This event has no vertices"));
    return NULL;
  }

  g_autoptr(DsGeometry) self = g_atomic_rc_box_new0(DsGeometry);
  self->state = ds_value_ref(state);
  self->topology = ds_value_get_string(input, "topology") ?: "";
  self->restart_index = ds_value_lookup(indices, "restart_index")
                            ? (gint64)(guint32)ds_value_get_int(indices, "restart_index", 0)
                            : DS_UNKNOWN;
  if (indices && !open_stream(&self->indices, capture, indices, "size", error)) {
    g_prefix_error(error, "%s", _("The indices are missing: "));
    return NULL;
  }
  read_draws(self, ds_value_lookup(input, "draws"));

  DsValue *attributes = ds_value_lookup(input, "attributes");
  self->n_attributes = ds_value_get_n_children(attributes);
  self->attributes = g_new0(Attribute, self->n_attributes);
  for (guint i = 0; i < self->n_attributes; i++)
    read_attribute(&self->attributes[i], capture, ds_value_get_child(attributes, i));
  return g_steal_pointer(&self);
}

DsGeometry *
ds_geometry_read(DsCapture *capture, guint event, GError **error)
{
  const DsEvent *info = ds_capture_require_event(capture, event, error);

  if (info && info->kind != DS_EVENT_DRAW && info->kind != DS_EVENT_LIST) {
    g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND,
                _("Event %u is not a draw, so it has no vertices"), event);
    return NULL;
  }
  g_autoptr(DsValue) state = info ? ds_capture_read_state(capture, event, error) : NULL;
  return state ? ds_geometry_new(capture, state, error) : NULL;
}

DsGeometry *
ds_geometry_ref(DsGeometry *self)
{
  return g_atomic_rc_box_acquire(self);
}

static void
clear_geometry(gpointer data)
{
  DsGeometry *self = data;

  for (guint i = 0; i < self->n_attributes; i++) {
    g_free(self->attributes[i].public.format);
    g_free(self->attributes[i].public.missing);
    g_bytes_unref(self->attributes[i].stream.data);
  }
  g_free(self->attributes);
  g_free(self->draws);
  g_bytes_unref(self->indices.data);
  ds_value_unref(self->state);
}

void
ds_geometry_unref(DsGeometry *self)
{
  g_atomic_rc_box_release_full(self, clear_geometry);
}

const char *
ds_geometry_get_topology(DsGeometry *self)
{
  return self->topology;
}

guint
ds_geometry_get_patch_size(DsGeometry *self)
{
  return (guint)ds_value_get_int(self->state, "tessellation.patch_vertices", 3);
}

gboolean
ds_geometry_is_indexed(DsGeometry *self)
{
  return self->indices.data != NULL;
}

guint
ds_geometry_get_n_draws(DsGeometry *self)
{
  return self->n_draws;
}

guint
ds_geometry_get_n_instances(DsGeometry *self)
{
  return self->n_instances;
}

guint
ds_geometry_get_n_attributes(DsGeometry *self)
{
  return self->n_attributes;
}

const DsAttribute *
ds_geometry_get_attribute(DsGeometry *self, guint attribute)
{
  return attribute < self->n_attributes ? &self->attributes[attribute].public : NULL;
}

int
ds_geometry_guess_position(DsGeometry *self)
{
  int best = -1, best_score = 0;

  for (guint i = 0; i < self->n_attributes; i++) {
    const DsAttribute *attribute = &self->attributes[i].public;
    const gboolean named =
        strcasestr(attribute->name, "pos") || strcasestr(attribute->name, "vert");
    const gboolean other = strcasestr(attribute->name, "norm") ||
                           strcasestr(attribute->name, "col") || strcasestr(attribute->name, "tex");
    const int score = 1 + 16 * (attribute->divisor == 0) + 8 * (attribute->components >= 2) +
                      4 * !other + 2 * named + (attribute->location == 0);
    if (attribute->enabled && !attribute->missing && score > best_score) {
      best = (int)i;
      best_score = score;
    }
  }
  return best;
}

guint
ds_geometry_get_n_rows(DsGeometry *self)
{
  return self->n_rows;
}

DsVertexRow
ds_geometry_get_row(DsGeometry *self, guint row)
{
  DsVertexRow result = {.index = DS_UNKNOWN, .vertex = DS_UNKNOWN};

  if (row >= self->n_rows)
    return result;
  for (guint end = self->n_draws; end - result.draw > 1;) {
    guint middle = result.draw + (end - result.draw) / 2;
    if (self->draws[middle].first_row <= row)
      result.draw = middle;
    else
      end = middle;
  }

  const Draw *draw = &self->draws[result.draw];
  const gint64 position = draw->first + (row - draw->first_row), size = self->indices.stride;
  if (!self->indices.data) {
    result.vertex = MAX(position, DS_UNKNOWN);
    return result;
  }

  const guint8 *bytes =
      size >= 1 && size <= 4 ? find_element(&self->indices, position, (gsize)size) : NULL;
  if (bytes) {
    guint32 index = 0;
    memcpy(&index, bytes, (gsize)size);
    result.index = index;
    result.restart = result.index == self->restart_index;
    result.vertex = result.restart ? DS_UNKNOWN : MAX(result.index + draw->base_vertex, DS_UNKNOWN);
  }
  return result;
}

gboolean
ds_geometry_get_value(DsGeometry *self, guint attribute, guint row, guint instance, double value[4])
{
  const DsVertexRow vertex = ds_geometry_get_row(self, row);

  memcpy(value, (double[]){0, 0, 0, 1}, 4 * sizeof *value);
  if (attribute >= self->n_attributes || vertex.vertex < 0 ||
      self->attributes[attribute].public.missing)
    return FALSE;

  const Attribute *source = &self->attributes[attribute];
  const Draw *draw = &self->draws[vertex.draw];
  if (instance > 0 && instance >= draw->instances)
    return FALSE;
  if (!source->public.enabled) {
    for (guint i = 0; i < source->public.components; i++)
      value[i] = ds_value_get_number(source->current, i);
    return TRUE;
  }

  const guint divisor = source->public.divisor;
  const guint8 *bytes = find_element(
      &source->stream, divisor ? draw->base_instance + instance / divisor : vertex.vertex,
      source->format.size);
  if (bytes)
    ds_vertex_format_decode(&source->format, bytes, value);
  return bytes != NULL;
}
