/* Finds the ranges of buffers in an event's state, and how the event read each. */
#include "config.h"

#include "model/ds-buffer-view.h"

#include <glib/gi18n-lib.h>

#include "model/ds-vertex-format.h"

typedef struct {
  DsCapture *capture;
  guint event;
  guint64 only; /* a buffer, or 0 for all */
  GPtrArray *ranges;
} Collector;

static void
free_range(gpointer data)
{
  DsBufferRange *range = data;
  g_free(range->name);
  g_free(range->missing);
  g_free(range->layout);
  g_bytes_unref(range->data);
  g_bytes_unref(range->data_after);
  g_free(range);
}

static GBytes *
read_from(DsCapture *capture, DsValue *blob, guint64 skip, GError **error)
{
  g_autoptr(GBytes) bytes = ds_capture_read_data(capture, blob, error);
  if (!bytes)
    return NULL;
  skip = MIN(skip, g_bytes_get_size(bytes));
  return g_bytes_new_from_bytes(bytes, skip, g_bytes_get_size(bytes) - skip);
}

static guint64
get_offset(DsValue *entry, const char *name)
{
  return (guint64)ds_value_get_int(entry, name, 0);
}

/* The range starts at the first recorded row of `stride` bytes from the entry's offset. */
static void
add_range(Collector *collector, DsValue *entry, const char *role, const char *name,
          const char *layout, guint64 stride)
{
  const guint64 buffer = get_offset(entry, "buffer"), recorded = get_offset(entry, "data_offset");
  const guint64 offset = ds_value_lookup(entry, "offset") ? get_offset(entry, "offset") : recorded;
  g_autoptr(GError) error = NULL;

  if (!entry || (collector->only && buffer != collector->only))
    return;

  stride = MAX(stride, 1);
  const guint64 skip =
      offset >= recorded ? offset - recorded : (stride - (recorded - offset) % stride) % stride;
  DsBufferRange *range = g_new(DsBufferRange, 1);
  *range = (DsBufferRange){
      .event = collector->event,
      .role = role,
      .name = g_strdup(name ? name : ""),
      .buffer = buffer,
      .offset = (gint64)(recorded + skip),
      .data = read_from(collector->capture,
                        ds_value_get_missing(entry, NULL) ? entry : ds_value_lookup(entry, "data"),
                        skip, &error),
      .data_after = read_from(collector->capture, ds_value_lookup(entry, "data_after"), skip, NULL),
      .layout = g_strdup(layout),
  };
  range->missing = error ? g_strdup(error->message) : NULL;
  g_ptr_array_add(collector->ranges, range);
}

static void
append_field(GString *layout, DsValue *attribute, const DsVertexFormat *format)
{
  static const char *const plain[DS_N_SCALARS] = {"u8",  "i8",  "u16", "i16", "u32", "i32",
                                                  "u64", "i64", "f16", "f32", "f64"};
  static const char *const normalized[] = {"unorm8", "snorm8", "unorm16", "snorm16"};
  g_autofree char *name =
      g_strdelimit(g_strdup(ds_value_get_string(attribute, "name") ?: ""), ",;", ' ');

  if (format->packing > DS_PACKING_FIXED)
    g_string_append(layout, "hex32");
  else if (format->scalar == DS_SCALAR_F32 && format->components > 1)
    g_string_append_printf(layout, "vec%u", format->components);
  else
    g_string_append_printf(layout, format->components > 1 ? "%sx%u" : "%s",
                           (format->normalized && format->scalar <= DS_SCALAR_I16
                                ? normalized
                                : plain)[format->scalar],
                           format->components);
  g_string_append_printf(layout, " %s", name);
}

static int
compare_offsets(gconstpointer a, gconstpointer b)
{
  guint64 first = get_offset(*(DsValue *const *)a, "offset"),
          second = get_offset(*(DsValue *const *)b, "offset");
  return (first > second) - (first < second);
}

static gboolean
same_field(DsValue *a, DsValue *b, const char *name)
{
  return ds_value_equal(ds_value_lookup(a, name), ds_value_lookup(b, name));
}

/* Takes the first attribute out of `pending`, with those that are interleaved with it. */
static void
add_interleaved(Collector *collector, GPtrArray *pending)
{
  DsValue *first = pending->pdata[0];
  const guint64 stride = get_offset(first, "stride");
  g_autoptr(GString) layout = g_string_new(NULL), names = g_string_new(NULL);
  guint64 used = 0;

  for (guint i = 0; i < pending->len;) {
    DsValue *attribute = pending->pdata[i];
    const guint64 at = get_offset(attribute, "offset") - get_offset(first, "offset");
    DsVertexFormat format = {DS_SCALAR_U8, DS_PACKING_NONE, 1, .size = 1};
    ds_vertex_format_parse(attribute, &format);

    /* Client memory has no identity, so only shared bytes show that arrays belong together. */
    if (attribute != first &&
        (at < used || at >= stride || at + format.size > stride ||
         !same_field(first, attribute, "stride") || !same_field(first, attribute, "buffer") ||
         !same_field(first, attribute, "data"))) {
      i++;
      continue;
    }
    if (at > used)
      g_string_append_printf(layout, ", pad%" G_GUINT64_FORMAT, at - used);
    append_field(g_string_append(layout, layout->len ? ", " : ""), attribute, &format);
    g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                           ds_value_get_string(attribute, "name") ?: "");
    used = at + format.size;
    g_ptr_array_remove_index(pending, i);
  }
  if (stride > used)
    g_string_append_printf(layout, ", pad%" G_GUINT64_FORMAT, stride - used);
  add_range(collector, first, "vertex", names->str, layout->str, stride);
}

static void
add_vertex_input(Collector *collector, DsValue *input)
{
  DsValue *attributes = ds_value_lookup(input, "attributes"),
          *indices = ds_value_lookup(input, "indices");
  g_autoptr(GPtrArray) pending = g_ptr_array_new();
  const guint64 size = get_offset(indices, "size");

  for (guint i = 0; i < MIN(ds_value_get_n_children(attributes), 256); i++)
    if (ds_value_get_boolean(ds_value_get_child(attributes, i), "enabled", FALSE))
      g_ptr_array_add(pending, ds_value_get_child(attributes, i));
  g_ptr_array_sort(pending, compare_offsets);
  while (pending->len > 0)
    add_interleaved(collector, pending);

  add_range(collector, indices, "index", NULL,
            size == 1   ? "u8 index"
            : size == 2 ? "u16 index"
                        : "u32 index",
            size);
  add_range(collector, ds_value_lookup(input, "indirect"), "indirect", NULL,
            indices ? "uint count, uint instances, uint first, int base_vertex, uint base_instance"
                    : "uint count, uint instances, uint first, uint base_instance",
            1);
}

static GPtrArray *
collect(DsCapture *capture, guint event, guint64 only, GError **error)
{
  g_autoptr(DsValue) state = ds_capture_read_state(capture, event, error);
  if (!state)
    return NULL;

  Collector collector = {capture, event, only, g_ptr_array_new_with_free_func(free_range)};
  DsValue *sets = ds_value_lookup(state, "constants"), *storage = ds_value_lookup(state, "storage");
  DsValue *feedback = ds_value_lookup(state, "stream_output.buffers");

  add_vertex_input(&collector, ds_value_lookup(state, "vertex_input"));
  for (guint i = 0; i < ds_value_get_n_children(sets); i++) {
    DsValue *set = ds_value_get_child(sets, i);
    if (ds_value_get_string(set, "block"))
      add_range(&collector, set, "uniform", ds_value_get_string(set, "block"), "vec4", 1);
  }
  for (guint i = 0; i < ds_value_get_n_children(storage); i++) {
    DsValue *entry = ds_value_get_child(storage, i);
    gboolean atomic = ds_value_has_string(entry, "kind", "atomic");
    add_range(&collector, entry, atomic ? "atomic" : "storage", ds_value_get_string(entry, "name"),
              atomic ? "uint" : "hex32x4", 1);
  }
  for (guint i = 0; i < ds_value_get_n_children(feedback); i++)
    add_range(&collector, ds_value_get_child(feedback, i), "feedback", NULL, "vec4", 1);
  return collector.ranges;
}

GPtrArray *
ds_buffer_ranges_of_event(DsCapture *capture, guint event, GError **error)
{
  return collect(capture, event, 0, error);
}

GPtrArray *
ds_buffer_ranges_of_resource(DsCapture *capture, guint64 buffer, guint event, GError **error)
{
  const DsResource *resource = ds_capture_lookup_resource(capture, buffer);

  if (!resource || resource->kind != DS_RESOURCE_BUFFER) {
    g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND,
                _("The capture has no buffer with the serial %llu"), (unsigned long long)buffer);
    return NULL;
  }
  if (resource->n_uses == 0) {
    g_set_error(error, DS_ERROR, DS_ERROR_UNAVAILABLE,
                _("%s was not recorded, as no event uses it"), resource->title);
    return NULL;
  }
  guint index = ds_resource_find_use(resource, MIN(event, G_MAXUINT - 1) + 1);
  return collect(capture, resource->uses[MAX(index, 1) - 1].event, buffer, error);
}
