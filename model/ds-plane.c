#include "config.h"

#include "model/ds-plane.h"

#include <glib/gi18n-lib.h>

#include "model/ds-capture-private.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int
compare_places(const DsPlane *a, const DsPlane *b)
{
  int order = COMPARE(a->resource, b->resource);
  order = order ? order : COMPARE(a->aspect, b->aspect);
  order = order ? order : COMPARE(a->level, b->level);
  return order ? order : COMPARE(a->layer, b->layer);
}

static int
compare_planes(gconstpointer first, gconstpointer second)
{
  const DsPlane *a = first, *b = second;
  int order = compare_places(a, b);
  order = order ? order : COMPARE(a->sample, b->sample);
  order = order ? order : COMPARE(a->event, b->event);
  return order ? order : COMPARE(a->id, b->id);
}

static gboolean
parse_format(DsValue *record, DsPixelFormat *format)
{
  DsValue *bits = ds_value_lookup(record, "bits");
  gint64 scalar = ds_value_get_int(record, "scalar", -1);
  guint channels = ds_value_get_n_numbers(bits);

  if (scalar < 0 || scalar >= DS_N_SCALARS || ds_scalar_size((DsScalar)scalar) > 4 ||
      ds_value_get_scalar(bits) != DS_SCALAR_U8 || channels < 1 || channels > 4)
    return FALSE;
  *format = (DsPixelFormat){
      .scalar = (DsScalar)scalar,
      .channels = (uint8_t)channels,
      .normalized = ds_value_get_boolean(record, "normalized", FALSE),
      .srgb = ds_value_get_boolean(record, "srgb", FALSE),
  };
  for (guint i = 0; i < channels; i++)
    format->bits[i] = (uint8_t)ds_value_get_number(bits, i);
  return TRUE;
}

static void
free_history(DsTileHistory *history)
{
  g_array_unref(history->rows);
  g_free(history->starts);
  g_free(history->versions);
  g_free(history);
}

static void
clear_plane(gpointer plane)
{
  g_clear_pointer(&((DsPlane *)plane)->history, free_history);
}

void
ds_capture_add_planes(DsCapture *self, GPtrArray *records)
{
  self->planes = g_array_sized_new(FALSE, FALSE, sizeof(DsPlane), records->len);
  g_array_set_clear_func(self->planes, clear_plane);

  for (guint i = 0; i < records->len; i++) {
    DsValue *record = records->pdata[i];
    gint64 sample = ds_value_get_int(record, "sample", -1);
    DsPlane plane = {
        .id = ds_record_get_count(record, "plane", 0),
        .resource = (guint64)ds_value_get_int(record, "resource", 0),
        .aspect = ds_aspect_from_string(ds_value_get_string(record, "aspect")),
        .level = ds_record_get_count(record, "level", 0),
        .layer = ds_record_get_count(record, "layer", 0),
        .sample = (int)CLAMP(sample, -1, 1024),
        .event = ds_record_get_count(record, "event", 0),
        .width = ds_record_get_count(record, "width", 0),
        .height = ds_record_get_count(record, "height", 0),
        .missing = ds_value_get_string(record, "missing"),
        .note = ds_value_get_string(record, "note"),
    };
    if (!plane.missing)
      plane.missing = ds_value_get_missing(record, "missing");
    gboolean usable = parse_format(ds_value_lookup(record, "format"), &plane.format) &&
                      MIN(plane.width, plane.height) > 0 &&
                      MAX(plane.width, plane.height) <= DS_IMAGE_MAX_SIDE;
    if (!usable && !plane.missing)
      plane.missing = MAX(plane.width, plane.height) > DS_IMAGE_MAX_SIDE
                          ? _("it is over the limit of 32,768 pixels a side")
                          : _("its size or format is not one that can be shown");
    g_array_append_val(self->planes, plane);
  }
  g_array_sort(self->planes, compare_planes);
}

/* Finds the run of planes at a reference's level and layer, of all samples and times. */
static const DsPlane *
find_place(DsCapture *capture, const DsImageRef *ref, guint *count)
{
  const DsPlane key = {
      .resource = ref->resource, .aspect = ref->aspect, .level = ref->level, .layer = ref->layer};
  const DsPlane *planes = (const DsPlane *)capture->planes->data;
  guint low = 0, high = capture->planes->len;

  while (low < high) {
    guint middle = low + (high - low) / 2;
    if (compare_places(&planes[middle], &key) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  while (high < capture->planes->len && compare_places(&planes[high], &key) == 0)
    high++;
  *count = high - low;
  return *count ? &planes[low] : NULL;
}

guint
ds_image_count_samples(DsCapture *capture, const DsImageRef *ref)
{
  guint count;
  const DsPlane *planes = find_place(capture, ref, &count);
  return planes ? (guint)(planes[count - 1].sample + 1) : 0;
}

static void
explain_absence(DsCapture *capture, const DsImageRef *ref, GError **error)
{
  const DsResource *resource = ds_capture_lookup_resource(capture, ref->resource);
  const DsEvent *event = ds_capture_get_event(capture, ref->event);
  const char *title = ds_capture_get_resource_title(capture, ref->resource);

  if (resource && !ds_resource_is_image(resource))
    g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND, _("%s is not an image"), title);
  else if (resource && ref->level > 0 && ref->level >= resource->levels)
    g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND, _("%s has no mip level %u"), title,
                ref->level);
  else if (resource && ref->layer >= ds_resource_get_n_layers(resource, ref->level))
    g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND, _("%s has no layer %u"), title, ref->layer);
  else if (resource && resource->aspects && !(resource->aspects & 1U << ref->aspect))
    g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND, _("%s has no %s aspect"), title,
                ds_aspect_to_string(ref->aspect));
  else if (event && event->images_reason)
    g_set_error(error, DS_ERROR, DS_ERROR_UNAVAILABLE, _("%s was not recorded: %s"), title,
                event->images_reason);
  else
    g_set_error(error, DS_ERROR, DS_ERROR_UNAVAILABLE,
                _("This part of %s was not recorded, as no recorded event uses it"), title);
}

const DsPlane *
ds_plane_find(DsCapture *capture, const DsImageRef *ref, GError **error)
{
  guint count;
  const DsPlane *planes = find_place(capture, ref, &count), *found = NULL;
  const char *title = ds_capture_get_resource_title(capture, ref->resource);

  if (!planes) {
    explain_absence(capture, ref, error);
    return NULL;
  }

  gboolean only_resolved = planes[count - 1].sample < 0;
  int sample =
      ref->sample < 0 || (ref->sample == 0 && only_resolved) ? planes[0].sample : ref->sample;
  for (guint i = 0; i < count; i++)
    if (planes[i].sample == sample && (!found || planes[i].event <= ref->event))
      found = &planes[i];

  if (!found)
    g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND, _("Sample %d of %s was not recorded"), sample,
                title);
  else if (found->missing)
    g_set_error(error, DS_ERROR, DS_ERROR_UNAVAILABLE, _("%s is missing: %s"), title,
                found->missing);
  return found && !found->missing ? found : NULL;
}

static guint
count_tiles(const DsPlane *plane)
{
  return ds_tile_span(plane->width) * ds_tile_span(plane->height);
}

static DsTileHistory *
index_rows(const DsPlane *plane, GArray *rows)
{
  DsTileHistory *history = g_new(DsTileHistory, 1);
  const guint n_tiles = count_tiles(plane);
  const guint n_rows = MIN(rows->len, DS_NO_TILE / DS_TILES_PER_PACK);
  guint32 *starts = g_new0(guint32, n_tiles + 2);

  /* A counting sort by tile. While versions are placed, starts[T + 1] is the cursor of tile T. */
  for (guint i = 0; i < n_rows; i++) {
    const DsTileRow *row = &g_array_index(rows, DsTileRow, i);
    for (guint slot = 0; slot < row->n_tiles; slot++)
      if (row->tiles[slot] < n_tiles)
        starts[row->tiles[slot] + 2]++;
  }
  for (guint tile = 0; tile < n_tiles; tile++)
    starts[tile + 2] += starts[tile + 1];

  *history = (DsTileHistory){rows, n_tiles, starts, g_new(DsTileVersion, starts[n_tiles + 1] + 1)};
  for (guint i = 0; i < n_rows; i++) {
    const DsTileRow *row = &g_array_index(rows, DsTileRow, i);
    for (guint slot = 0; slot < row->n_tiles; slot++)
      if (row->tiles[slot] < n_tiles)
        history->versions[starts[row->tiles[slot] + 1]++] = i * DS_TILES_PER_PACK + slot;
  }
  return history;
}

/* Lasts as long as the capture. Blocks the first time. */
static const DsTileHistory *
get_history(DsCapture *capture, const DsPlane *plane, GError **error)
{
  DsPlane *owned = (DsPlane *)plane;
  DsTileHistory *history = g_atomic_pointer_get(&owned->history);
  if (history)
    return history;

  GArray *rows = ds_session_read_tiles(capture->session, capture->info->number, plane->id, error);
  if (!rows)
    return NULL;
  history = index_rows(plane, rows);
  if (!g_atomic_pointer_compare_and_exchange(&owned->history, NULL, history))
    free_history(history);
  return g_atomic_pointer_get(&owned->history);
}

gboolean
ds_plane_skip_history(DsCapture *capture, const DsPlane *plane, guint event, GError **error)
{
  GArray *rows = ds_session_read_newest_tiles(capture->session, capture->info->number, plane->id,
                                              event, count_tiles(plane), error);

  if (rows)
    ((DsPlane *)plane)->history = index_rows(plane, rows);
  return rows != NULL;
}

const DsTileRow *
ds_tile_history_get_row(const DsTileHistory *history, DsTileVersion version)
{
  return &g_array_index(history->rows, DsTileRow, version / DS_TILES_PER_PACK);
}

DsMoment
ds_tile_history_get_moment(const DsTileHistory *history, DsTileVersion version)
{
  const DsTileRow *row = ds_tile_history_get_row(history, version);
  return DS_MOMENT(row->event, row->after);
}

DsTileVersion
ds_tile_history_find(const DsTileHistory *history, guint tile, DsMoment moment)
{
  guint32 low = history->starts[tile], high = history->starts[tile + 1];

  while (low < high) {
    guint32 middle = low + (high - low) / 2;
    if (ds_tile_history_get_moment(history, history->versions[middle]) <= moment)
      low = middle + 1;
    else
      high = middle;
  }
  return low > history->starts[tile] ? history->versions[low - 1] : DS_NO_TILE;
}

guint
ds_tile_history_count_rows(const DsTileHistory *history, DsMoment moment)
{
  guint low = 0, high = history->rows->len;

  while (low < high) {
    guint middle = low + (high - low) / 2;
    if (ds_tile_history_get_moment(history, middle * DS_TILES_PER_PACK) <= moment)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static gboolean
has_input(const DsEvent *event, guint64 resource)
{
  for (guint i = 0; i < event->n_inputs; i++)
    if (event->inputs[i].resource == resource)
      return TRUE;
  return FALSE;
}

/* The last event up to `moment` that wrote the picture with nobody reading it back since. */
static const DsEvent *
find_unseen_write(DsCapture *capture, const DsImageRef *ref, DsMoment since, DsMoment moment,
                  gboolean *undefined)
{
  const DsResource *resource = ds_capture_lookup_resource(capture, ref->resource);

  for (guint i = resource ? ds_resource_find_use(resource, moment / 2 + 1) : 0; i > 0; i--) {
    const DsEvent *event = ds_capture_get_event(capture, resource->uses[i - 1].event);
    const DsOutput *output = ds_event_find_covering_output(event, ref);
    DsMoment end = DS_MOMENT(event->number, TRUE);

    if (end < since)
      break;
    if (output && end <= moment) {
      *undefined |= output->undefined;
      if (event->images == DS_IMAGES_EXACT || end == since || output->undefined)
        break;
      if (resource->uses[i - 1].written && output->written)
        return event;
    }
    if (has_input(event, ref->resource) && (event->images != DS_IMAGES_NONE || end > moment))
      break;
  }
  return NULL;
}

static gboolean
is_written_between(DsCapture *capture, const DsImageRef *ref, DsMoment from, DsMoment to)
{
  const DsResource *resource = ds_capture_lookup_resource(capture, ref->resource);

  for (guint i = 0; resource && i < resource->n_uses; i++) {
    DsMoment end = DS_MOMENT(resource->uses[i].event, TRUE);
    if (end > from && end <= to && resource->uses[i].written &&
        ds_event_find_covering_output(ds_capture_get_event(capture, resource->uses[i].event), ref))
      return TRUE;
  }
  return FALSE;
}

gboolean
ds_plane_view_init(DsPlaneView *view, DsCapture *capture, const DsImageRef *ref, GError **error)
{
  const char *title = ds_capture_get_resource_title(capture, ref->resource);

  *view = (DsPlaneView){.moment = DS_MOMENT(ref->event, ref->after)};
  view->plane = ds_plane_find(capture, ref, error);
  view->history = view->plane ? get_history(capture, view->plane, error) : NULL;
  if (!view->history)
    return FALSE;

  guint n_rows = ds_tile_history_count_rows(view->history, view->moment);
  DsMoment stored = 0;
  if (view->history->rows->len > 0)
    stored = ds_tile_history_get_moment(view->history, (MAX(n_rows, 1) - 1) * DS_TILES_PER_PACK);
  if (n_rows == 0) {
    /* Images are read at their first use, and hold the same until something writes them. */
    if (stored == 0 || stored % 2 || is_written_between(capture, ref, view->moment, stored)) {
      const DsEvent *event = ds_capture_get_event(capture, ref->event);
      if (event && event->images_reason)
        explain_absence(capture, ref, error);
      else
        g_set_error(error, DS_ERROR, DS_ERROR_UNAVAILABLE,
                    _("%s was not recorded this early in the frame"), title);
      return FALSE;
    }
    view->moment = stored;
  }

  const DsEvent *unseen = find_unseen_write(capture, ref, stored, view->moment, &view->undefined);
  if (unseen && unseen->images == DS_IMAGES_NONE) {
    g_set_error(error, DS_ERROR, DS_ERROR_UNAVAILABLE, _("%s was not read back after event %u: %s"),
                title, unseen->number,
                unseen->images_reason ? unseen->images_reason : _("no reason was recorded"));
    return FALSE;
  }

  view->stale = unseen != NULL;
  if (unseen)
    view->note = g_strdup_printf(
        _("%s was read back only at the end of the pass, so this lacks what event %u did"), title,
        unseen->number);
  else if (view->undefined)
    view->note = g_strdup(_("Undefined: the program invalidated these contents"));
  else if (g_strcmp0(view->plane->note, _("approximate")) == 0) /* notes come translated */
    view->note = g_strdup(_("Depth is approximate: this driver lets only a shader read it"));
  else if (view->plane->note && *view->plane->note)
    view->note = g_strdup(view->plane->note);
  return TRUE;
}

void
ds_plane_view_clear(DsPlaneView *view)
{
  g_clear_pointer(&view->note, g_free);
}

gboolean
ds_tile_decoder_read(DsTileDecoder *decoder, DsCapture *capture, const DsPlaneView *view,
                     DsTileVersion version, guint8 *pixels, gsize stride, GError **error)
{
  const DsPlane *plane = view->plane;
  const DsTileRow *row = ds_tile_history_get_row(view->history, version);
  const guint slot = version % DS_TILES_PER_PACK;
  DsTileRect rect;

  if (!decoder->pack || memcmp(&decoder->hash, &row->pack, sizeof row->pack) != 0) {
    g_clear_pointer(&decoder->pack, g_bytes_unref);
    decoder->pack = ds_session_read_blob(capture->session, &row->pack, error);
    decoder->hash = row->pack;
    if (!decoder->pack)
      return FALSE;
  }
  if (!decoder->codec)
    decoder->codec = ds_tile_codec_new();

  gsize size;
  const guint8 *pack = g_bytes_get_data(decoder->pack, &size);
  if (decoder->codec && ds_tile_rect(plane->width, plane->height, row->tiles[slot], &rect) &&
      ds_tile_decode(decoder->codec, pack, size, slot, pixels, stride, &rect,
                     ds_pixel_format_size(&plane->format)))
    return TRUE;
  g_set_error(error, DS_ERROR, DS_ERROR_DAMAGED, _("The pixels of %s at event %u are damaged"),
              ds_capture_get_resource_title(capture, plane->resource), row->event);
  return FALSE;
}

void
ds_tile_decoder_clear(DsTileDecoder *decoder)
{
  g_clear_pointer(&decoder->codec, ds_tile_codec_free);
  g_clear_pointer(&decoder->pack, g_bytes_unref);
}

DsPixel
ds_pixel_decode(const DsPixelFormat *format, const guint8 *bytes)
{
  DsPixel pixel = {.n_channels = format->channels};
  for (guint i = 0; i < format->channels; i++)
    pixel.value[i] = ds_pixel_format_read(format, bytes, i);
  return pixel;
}
