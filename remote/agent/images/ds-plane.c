#include "remote/agent/images/ds-plane.h"

#include "remote/agent/capture/ds-store.h"
#include "remote/agent/images/ds-readback.h"

#include <stdlib.h>
#include <string.h>

#define MAX_COPY_BYTES ((size_t)512 << 20)
#define BAND_BYTES ((size_t)384 << 10)
#define MAX_PIXELS_SAMPLED_PER_EVENT (256 * 256)

typedef struct {
  DsPlaneKey key;
  unsigned id; /* 0 until it is declared */
  const char *missing;
  bool recorded; /* the host's newest tiles are its contents */
  bool by_bands; /* it costs no more to read in parts than at once */
  DsBuffer copy; /* those contents, in GL's row order; empty unless it is being written */
} Plane;

static struct Planes {
  unsigned last_id;
  size_t copy_bytes;
  DsBuffer pixels;
} planes;

static void
drop_copy(Plane *plane)
{
  planes.copy_bytes -= plane->copy.length;
  ds_buffer_clear(&plane->copy);
}

static void
free_plane(void *plane)
{
  drop_copy(plane);
  free(plane);
}

void
ds_planes_free(DsImage *image)
{
  ds_map_clear(&image->planes, free_plane);
}

void
ds_planes_clear(void)
{
  ds_buffer_clear(&planes.pixels);
  planes = (struct Planes){0};
  ds_dirty_clear();

  ds_readback_clear();
}

static Plane *
plane_of(const DsView *view, int layer, int sample)
{
  uint64_t key = (uint64_t)(view->aspect + 1) << 56 | (uint64_t)(uint8_t)view->level << 48 |
                 (uint64_t)(uint8_t)sample << 40 | (uint32_t)layer;
  Plane *plane = ds_map_get_or_add(&view->image->planes, key, sizeof *plane);
  if (plane)
    plane->key = (DsPlaneKey){view->aspect, view->level, layer, sample};
  return plane;
}

/* Level -1 is every level. */
static void
invalidate(DsImage *image, int level, bool redefined)
{
  image->all_recorded = false;
  for (size_t i = 0; i < image->planes.capacity; i++) {
    Plane *plane = image->planes.slots[i].value;
    if (!plane || (level >= 0 && plane->key.level != level))
      continue;
    plane->recorded = false;
    if (redefined) {
      drop_copy(plane);
      plane->id = 0;
    }
  }
}

void
ds_planes_forget_level(DsImage *image, int level)
{
  invalidate(image, level, true);
}

void
ds_planes_mark_all_stale(DsImage *image)
{
  invalidate(image, -1, false);
}

/* A window is only ever stored resolved. */
static int
count_sample_planes(const DsImage *image)
{
  return image->kind ? image->samples : 0;
}

static void
mark_stale(const DsView *view, int layer, int first_sample)
{
  view->image->all_recorded = false;
  for (int sample = first_sample; sample < view->image->samples; sample++) {
    Plane *plane = plane_of(view, layer, sample);
    if (plane)
      plane->recorded = false;
  }
}

void
ds_view_mark_stale(const DsView *view)
{
  for (int i = 0; i < view->layers; i++)
    mark_stale(view, view->layer + i, -1);
}

static void
declare(const DsView *view, Plane *plane, unsigned event, const DsReadback *result)
{
  const DsImageLevel *level = ds_image_level(view->image, view->level);
  DsPixelFormat format = level->format.aspects[view->aspect];
  DsBuffer record = {0};

  plane->id = ++planes.last_id;
  plane->missing = result->missing;
  size_t group = ds_tree_group(&record, NULL);
  ds_tree_int(&record, "plane", plane->id);
  ds_tree_resource(&record, "resource", view->image->serial);
  ds_tree_string(&record, "aspect", ds_aspect_names[view->aspect]);
  ds_tree_int(&record, "level", view->level);
  ds_tree_int(&record, "layer", plane->key.layer);
  ds_tree_int(&record, "sample", plane->key.sample);
  ds_tree_int(&record, "event", event);
  ds_tree_int(&record, "width", DS_MIN(DS_MAX(level->width, 1), DS_IMAGE_MAX_SIDE));
  ds_tree_int(&record, "height", DS_MIN(DS_MAX(level->height, 1), DS_IMAGE_MAX_SIDE));
  format.channels = DS_MAX(format.channels, 1);
  ds_pixel_format_write(&record, "format", &format);
  if (result->missing)
    ds_tree_string(&record, "missing", result->missing);
  else if (plane->key.sample >= 0 && ds_view_defers_samples(view))
    ds_tree_string(&record, "note",
                   N_("Single samples are recorded only at the end of each pass."));
  else if (result->note)
    ds_tree_string(&record, "note", result->note);
  ds_tree_end(&record, group);
  ds_store_record(DS_RECORD_PLANE, &record);
  ds_buffer_clear(&record);
}

typedef struct {
  unsigned event;
  bool after, watched;
  DsRect region;
  DsChanges *changes; /* NULL if pixels need not be counted */
} Refresh;

/* For a plane that has no copy to compare with. `known` says that the host has its pixels. */
static void
take_whole(Plane *plane, DsTileBatch *batch, bool known, const Refresh *how)
{
  if (!known || how->after)
    ds_dirty_take_all(batch, planes.pixels.data, how->changes);
  if (how->watched && (!how->after || planes.copy_bytes < MAX_COPY_BYTES / 8)) {
    ds_buffer_append(&plane->copy, planes.pixels.data, planes.pixels.length);
    planes.copy_bytes += plane->copy.length;
  }
}

/* Takes from the top of `rest` as many rows of tiles as stay in the processor's cache. */
static DsRect
take_band(DsRect *rest, const DsTileBatch *batch)
{
  size_t tile_row_size = (size_t)rest->width * batch->pixel_size * DS_TILE_SIDE;
  int above = (int)batch->height - rest->y - rest->height;
  int rows = (int)DS_MAX(BAND_BYTES / tile_row_size, 1) * DS_TILE_SIDE - above % DS_TILE_SIDE;

  rows = DS_MIN(rows, rest->height);
  rest->height -= rows;
  return (DsRect){rest->x, rest->y + rest->height, rest->width, rows};
}

/* Reads and compares a region of a plane that has a copy. False if the driver would not have it. */
static bool
merge_by_bands(const DsImage *image, Plane *plane, DsTileBatch *batch, DsRect rest,
               DsChanges *changes, int64_t *changed)
{
  bool read = true;

  *changed = 0;
  while (read && (rest = ds_dirty_narrow(changes, rest, (int)batch->height)).height) {
    DsRect band = take_band(&rest, batch);
    read = !ds_readback(image, &plane->key, band, true, &planes.pixels).missing;
    if (read)
      *changed += ds_dirty_merge(batch, plane->copy.data, planes.pixels.data, band, changes);
  }
  ds_dirty_send(batch, plane->copy.data);
  return read;
}

static int64_t
refresh(const DsView *view, int layer, int sample, Refresh how)
{
  DsImage *image = view->image;
  const DsImageLevel *level = ds_image_level(image, view->level);
  const DsRect whole = {0, 0, level->width, level->height};
  Plane *plane = plane_of(view, layer, sample);
  if (!plane || ds_store_failure())
    return -1;

  how.watched |= image->aliased;
  bool known = plane->id && plane->recorded && !(image->aliased && !how.after);
  if (known && plane->missing && !how.after)
    return -1;
  if (known && !how.after && (plane->copy.length || !how.watched))
    return 0;
  DsRect region = known && plane->copy.length ? ds_rect_intersect(how.region, whole) : whole;
  if (!region.width && whole.width)
    return 0;

  const DsPixelFormat *format = &level->format.aspects[view->aspect];
  int64_t changed = (int64_t)whole.width * whole.height;
  DsTileBatch batch = {.plane = plane->id,
                       .event = how.event,
                       .after = how.after,
                       .width = (uint32_t)whole.width,
                       .height = (uint32_t)whole.height,
                       .pixel_size = ds_pixel_format_size(format),
                       .channel_size = ds_scalar_size(format->scalar)};
  if (!plane->by_bands || !plane->copy.length ||
      !merge_by_bands(image, plane, &batch, region, how.changes, &changed)) {
    DsReadback result = ds_readback(image, &plane->key, region, how.watched, &planes.pixels);
    if (!plane->id || result.missing != plane->missing) {
      declare(view, plane, how.event, &result);
      drop_copy(plane);
      known = false;
    }
    batch.plane = plane->id;
    plane->by_bands = result.direct && ds_thread.context->timing.is_software;
    if (plane->copy.length) {
      changed = ds_dirty_merge(&batch, plane->copy.data, planes.pixels.data, region, how.changes);
      ds_dirty_send(&batch, plane->copy.data);
    } else if (!result.missing) {
      take_whole(plane, &batch, known, &how);
    }
  }
  plane->recorded = true;
  if (how.after && planes.copy_bytes > MAX_COPY_BYTES)
    drop_copy(plane);
  return plane->missing ? -1 : changed;
}

bool
ds_view_defers_samples(const DsView *view)
{
  const DsImageLevel *level = ds_image_level(view->image, view->level);
  return count_sample_planes(view->image) &&
         level->width * level->height > MAX_PIXELS_SAMPLED_PER_EVENT;
}

static void
refresh_layers(const DsView *view, int first_sample, int end_sample, Refresh how)
{
  ds_readback_forget();
  for (int i = 0; i < view->layers; i++)
    for (int sample = first_sample; sample < end_sample; sample++)
      refresh(view, view->layer + i, sample, how);
  ds_readback_forget();
}

void
ds_view_record_before(const DsView *view, unsigned event, bool watched)
{
  int samples = watched && ds_view_defers_samples(view) ? 0 : count_sample_planes(view->image);
  refresh_layers(view, -1, samples,
                 (Refresh){.event = event, .watched = watched, .region = DS_WHOLE_IMAGE});
}

uint64_t
ds_view_verify(const DsView *view, unsigned event)
{
  DsChanges changes = {0};
  Plane *plane = plane_of(view, view->layer, -1);
  if (!plane || !plane->recorded || !plane->copy.length)
    return 0;
  plane->recorded = false;
  ds_dirty_next_layer();
  refresh(view, view->layer, -1, (Refresh){.event = event, .watched = true, .changes = &changes});
  return changes.count;
}

void
ds_image_record_before(DsImage *image, unsigned event)
{
  if (image->all_recorded && !image->aliased)
    return;
  for (int level = 0; level < DS_MAX_LEVELS; level++)
    for (DsAspect aspect = 0; aspect < DS_N_ASPECTS; aspect++)
      if (image->levels[level].format.aspects[aspect].channels)
        ds_view_record_before(&(DsView){image, aspect, level, 0, image->levels[level].layers},
                              event, false);
  if (image->missing && !image->levels[0].width)
    ds_view_record_before(&(DsView){image, DS_ASPECT_COLOR, 0, 0, 1}, event, false);
  image->all_recorded = true;
}

int64_t
ds_view_record_after(const DsView *view, int layer, unsigned event, DsRect region,
                     DsChanges *changes)
{
  Refresh how = {.event = event, .after = true, .watched = true, .region = region};
  if (layer == view->layer)
    ds_readback_forget();
  if (ds_view_defers_samples(view))
    mark_stale(view, layer, 0);
  else
    for (int sample = 0; sample < count_sample_planes(view->image); sample++)
      refresh(view, layer, sample, how);
  how.changes = changes;
  return refresh(view, layer, -1, how);
}

void
ds_view_record_samples(const DsView *view, unsigned event)
{
  if (ds_view_defers_samples(view))
    refresh_layers(view, 0, count_sample_planes(view->image),
                   (Refresh){.event = event, .after = true, .region = DS_WHOLE_IMAGE});
}
