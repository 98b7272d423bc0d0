/* Compares what two events wrote, decoding only tiles that they changed and stored differently. */
#include "model/compare/ds-output-difference.h"

#include "model/compare/ds-comparison-private.h"
#include "model/compare/ds-image-difference.h"
#include "model/ds-pixel-history.h"
#include "model/ds-plane.h"

/* What an event did to one plane. */
typedef struct {
  DsCapture *capture;
  DsPlaneView view;
  DsMoment start;
  DsTileDecoder decoder;
  const DsTileRow *rows;
  guint n_rows;
  gsize pixel_size;
  gboolean known_before, damaged;
  guint8 before[DS_TILE_MAX_SIZE], after[DS_TILE_MAX_SIZE];
} Write;

static void
write_free(Write *write)
{
  ds_plane_view_clear(&write->view);
  ds_tile_decoder_clear(&write->decoder);
  g_free(write);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Write, write_free)

/* An event that moved is judged once both sides have made it, along with those that it passed. */
static Write *
write_new(DsComparison *comparison, const DsComparisonRow *row, DsSide side, const DsOutput *output,
          guint layer)
{
  DsCapture *capture = ds_comparison_get_capture(comparison, side);
  const guint event = row->events[side];
  g_autoptr(Write) write = g_new0(Write, 1);
  DsImageRef ref = ds_output_get_image(output, MAX(event, row->reached[side]));

  ref.layer += layer;
  if (!ds_plane_view_init(&write->view, capture, &ref, NULL) || write->view.undefined)
    return NULL;

  const DsTileHistory *history = write->view.history;
  const guint first = ds_tile_history_count_rows(history, DS_MOMENT(event, FALSE));
  write->capture = capture;
  write->start = DS_MOMENT(event, FALSE);
  write->n_rows = ds_tile_history_count_rows(history, DS_MOMENT(event, TRUE)) - first;
  write->rows = write->n_rows ? &g_array_index(history->rows, DsTileRow, first) : NULL;
  write->pixel_size = ds_pixel_format_size(&write->view.plane->format);
  return g_steal_pointer(&write);
}

static gboolean
write_decode(Write *write, DsTileVersion version, guint8 *pixels)
{
  if (version == DS_NO_TILE)
    return FALSE;

  const gboolean decoded =
      ds_tile_decoder_read(&write->decoder, write->capture, &write->view, version, pixels,
                           DS_TILE_SIDE * write->pixel_size, NULL);
  write->damaged |= !decoded;
  return decoded;
}

static gboolean
write_read_tile(Write *write, guint tile)
{
  const DsTileHistory *history = write->view.history;
  const DsTileVersion after = ds_tile_history_find(history, tile, write->view.moment);
  const DsTileVersion before = ds_tile_history_find(history, tile, write->start);

  write->known_before = write_decode(write, before, write->before);
  return write_decode(write, after, write->after);
}

static gboolean
write_changed(const Write *write, gsize pixel)
{
  const gsize at = pixel * write->pixel_size;
  return !write->known_before ||
         memcmp(write->before + at, write->after + at, write->pixel_size) != 0;
}

static gboolean
are_stored_alike(const Write *a, const Write *b)
{
  if (a->view.moment > a->start + 1 || b->view.moment > b->start + 1)
    return FALSE;
  for (guint i = 0; a->n_rows == b->n_rows && i < a->n_rows; i++)
    if (memcmp(&a->rows[i].pack, &b->rows[i].pack, sizeof(DsHash)) != 0 ||
        memcmp(a->rows[i].tiles, b->rows[i].tiles, sizeof a->rows[i].tiles) != 0)
      return FALSE;
  return a->n_rows == b->n_rows;
}

/* With no `b`, the event is compared with its absence. */
static void
compare_tile(Write *a, Write *b, guint tile, const DsPixelRule *rule, DsFirstDifference *result)
{
  DsTileRect rect;

  if (!ds_tile_rect(a->view.plane->width, a->view.plane->height, tile, &rect) ||
      !write_read_tile(a, tile) || (b && !write_read_tile(b, tile)))
    return;

  for (guint y = 0; y < rect.height; y++) {
    for (guint x = 0; x < rect.width; x++) {
      const gsize at = (gsize)y * DS_TILE_SIDE + x;
      const guint8 *first = a->after + at * a->pixel_size;
      const guint8 *second = b ? b->after + at * b->pixel_size : a->before + at * a->pixel_size;

      if (b || a->known_before) {
        if ((rule->alike && memcmp(first, second, a->pixel_size) == 0) ||
            (b && !write_changed(a, at) && !write_changed(b, at)))
          continue;
        const DsPixel pixels[2] = {ds_pixel_decode(&rule->formats[0], first),
                                   ds_pixel_decode(&rule->formats[1], second)};
        if (!ds_pixel_rule_differs(rule, &pixels[0], &pixels[1]))
          continue;
      }
      if (result->n_pixels++ == 0) {
        result->has_pixel = TRUE;
        result->x = rect.x + x;
        result->y = rect.y + y;
      }
    }
  }
}

static void
mark_tiles(const Write *write, guint8 *marks)
{
  for (guint i = 0; write && i < write->n_rows; i++)
    for (guint slot = 0; slot < write->rows[i].n_tiles; slot++)
      if (write->rows[i].tiles[slot] < write->view.history->n_tiles)
        marks[write->rows[i].tiles[slot]] = 1;
}

static gboolean
writes_differ(Write *a, Write *b, double tolerance, DsFirstDifference *result)
{
  const DsPlane *first = a->view.plane, *second = b ? b->view.plane : first;
  DsPixelRule rule;

  result->n_pixels = 0;
  if (a->n_rows == 0 && (!b || b->n_rows == 0))
    return FALSE;
  if (first->width != second->width || first->height != second->height) {
    result->n_pixels = DS_UNKNOWN;
    return TRUE;
  }
  ds_pixel_rule_init(&rule, &first->format, &second->format, tolerance);
  if (b && rule.alike && are_stored_alike(a, b))
    return FALSE;

  g_autofree guint8 *marks = g_malloc0(a->view.history->n_tiles);
  mark_tiles(a, marks);
  mark_tiles(b, marks);
  for (guint tile = 0; tile < a->view.history->n_tiles; tile++)
    if (marks[tile])
      compare_tile(a, b, tile, &rule, result);
  return result->n_pixels > 0;
}

/* `other` is NULL if the other side lacks the event, or that output of it. */
static gboolean
images_differ(DsComparison *comparison, const DsComparisonRow *row, DsSide side,
              const DsOutput *output, const DsOutput *other, DsFirstDifference *result,
              gboolean *damaged)
{
  DsCapture *capture = ds_comparison_get_capture(comparison, side);
  const DsResource *resource = ds_capture_lookup_resource(capture, output->resource);
  const guint n_layers =
      MIN(output->layers, resource ? ds_resource_get_n_layers(resource, output->level) : 1);

  for (guint layer = 0; layer < CLAMP(n_layers, 1, DS_IMAGE_MAX_SIDE); layer++) {
    g_autoptr(Write) a = write_new(comparison, row, side, output, layer);
    g_autoptr(Write) b = other ? write_new(comparison, row, DS_SIDE_B, other, layer) : NULL;

    if (a && (b || !other) &&
        writes_differ(a, b, ds_comparison_get_tolerance(comparison)->pixel, result)) {
      result->output = g_strdup(output->name);
      return TRUE;
    }
    *damaged |= (a && a->damaged) || (b && b->damaged);
  }
  return FALSE;
}

static gboolean
writes_buffers(const DsEvent *event)
{
  for (guint i = 0; event && i < event->n_buffers; i++)
    if (event->buffers[i].written)
      return TRUE;
  return FALSE;
}

static gboolean
buffers_differ(DsComparison *comparison, const DsComparisonRow *row, DsFirstDifference *result)
{
  static const char *const lists[] = {"storage", "stream_output.buffers", "images"};
  const DsSide lead = row->events[DS_SIDE_A] ? DS_SIDE_A : DS_SIDE_B;
  const DsSide other = row->events[DS_SIDE_B] ? DS_SIDE_B : DS_SIDE_A;
  DsCapture *first = ds_comparison_get_capture(comparison, lead);
  DsCapture *second = ds_comparison_get_capture(comparison, other);
  g_autoptr(DsValue) a = ds_capture_read_state(first, row->events[lead], NULL);
  g_autoptr(DsValue) b = ds_capture_read_state(second, row->events[other], NULL);

  for (guint i = 0; i < G_N_ELEMENTS(lists); i++) {
    DsValue *list = ds_value_lookup(a, lists[i]);

    for (guint j = 0; j < ds_value_get_n_children(list); j++) {
      DsValue *entry = ds_value_get_child(list, j);
      guint64 digests[2];

      if (ds_range_digest(first, entry, "data_after", &digests[0]) &&
          ds_range_digest(second, ds_value_get_child(ds_value_lookup(b, lists[i]), j),
                          lead == other ? "data" : "data_after", &digests[1]) &&
          digests[0] != digests[1]) {
        result->output = g_strdup(ds_value_get_string(entry, "name") ?: lists[i]);
        result->n_pixels = DS_UNKNOWN;
        return TRUE;
      }
    }
  }
  return FALSE;
}

gboolean
ds_outputs_differ(DsComparison *comparison, const DsComparisonRow *row, DsFirstDifference *result,
                  gboolean *damaged)
{
  const DsEvent *a = ds_comparison_get_event(comparison, row, DS_SIDE_A);
  const DsEvent *b = ds_comparison_get_event(comparison, row, DS_SIDE_B);

  if (row->match == DS_MATCH_MOVED && row->n_differences == 0 &&
      (row->reached[DS_SIDE_A] < row->events[DS_SIDE_A] ||
       row->reached[DS_SIDE_B] < row->events[DS_SIDE_B]))
    return FALSE;
  for (guint i = 0; a && i < a->n_outputs; i++) {
    const DsOutput *output = &a->outputs[i];
    const DsOutput *other = ds_event_find_same_output(b, a, i);

    if ((output->written || (other && other->written)) &&
        images_differ(comparison, row, DS_SIDE_A, output, other, result, damaged))
      return TRUE;
  }
  for (guint i = 0; b && i < b->n_outputs; i++)
    if (b->outputs[i].written && !ds_event_find_same_output(a, b, i) &&
        images_differ(comparison, row, DS_SIDE_B, &b->outputs[i], NULL, result, damaged))
      return TRUE;
  return (writes_buffers(a) || writes_buffers(b)) && buffers_differ(comparison, row, result);
}

gboolean
ds_pixels_differ(DsComparison *comparison, const DsImageRef images[2], guint x, guint y)
{
  DsCapture *a = ds_comparison_get_capture(comparison, DS_SIDE_A);
  DsCapture *b = ds_comparison_get_capture(comparison, DS_SIDE_B);
  guint widths[2], heights[2];
  DsPixel pixels[2];
  DsPixelRule rule;

  if (!ds_image_query(a, &images[0], &widths[0], &heights[0], NULL, NULL) ||
      !ds_image_query(b, &images[1], &widths[1], &heights[1], NULL, NULL))
    return FALSE;

  g_autoptr(DsImage) first = ds_pixel_read(a, &images[0], x, y, NULL);
  g_autoptr(DsImage) second =
      ds_pixel_read(b, &images[1], ds_stretch_position(x, widths[0], widths[1]),
                    ds_stretch_position(y, heights[0], heights[1]), NULL);
  if (!first || !second || !ds_image_get_pixel(first, 0, 0, &pixels[0]) ||
      !ds_image_get_pixel(second, 0, 0, &pixels[1]))
    return FALSE;
  ds_pixel_rule_init(&rule, &first->format, &second->format,
                     ds_comparison_get_tolerance(comparison)->pixel);
  return ds_pixel_rule_differs(&rule, &pixels[0], &pixels[1]);
}
