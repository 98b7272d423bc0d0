#include "remote/agent/images/ds-plane.h"

#include "model/codec/ds-kernels.h"
#include "remote/agent/capture/ds-store.h"
#include "remote/agent/images/ds-readback.h"

#include <stdlib.h>
#include <string.h>

#define MAX_COPY_BYTES ((size_t)512 << 20)
#define MAX_PIXELS_SAMPLED_PER_EVENT (256 * 256)

typedef struct {
  DsPlaneKey key;
  unsigned id; /* 0 until it is declared */
  const char *missing;
  bool recorded; /* the host's newest tiles are its contents */
  DsBuffer copy; /* those contents, in GL's row order; empty unless it is being written */
} Plane;

/* Which pixels of one row of a tile are already counted; none, unless `stamp` is the current one.
 */
typedef struct {
  uint32_t stamp, bits;
} Counted;

static struct Planes {
  unsigned last_id;
  size_t copy_bytes;
  DsBuffer pixels, tiles;
  DsTileBatch batch;
  DsBuffer mask; /* Counted, row by row */
  size_t mask_columns;
  uint32_t stamp;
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
  ds_buffer_clear(&planes.tiles);
  ds_buffer_clear(&planes.mask);
  planes = (struct Planes){0};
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

static void
send_batch(void)
{
  if (planes.batch.count)
    ds_store_tiles(&planes.batch, &planes.tiles);
  planes.batch.count = 0;
  ds_buffer_reset(&planes.tiles);
}

/* `pixels` is the whole plane in GL's row order, which tiles turn the right way up. */
static void
add_tile(uint32_t index, const uint8_t *pixels)
{
  DsTileBatch *batch = &planes.batch;
  DsTileRect tile;
  ds_tile_rect(batch->width, batch->height, index, &tile);

  size_t row_size = tile.width * batch->pixel_size;
  uint8_t *out = ds_buffer_grow(&planes.tiles, row_size * tile.height);
  for (size_t y = 0; out && y < tile.height; y++)
    memcpy(out + y * row_size,
           pixels + ((batch->height - 1 - tile.y - y) * batch->width + tile.x) * batch->pixel_size,
           row_size);
  batch->tiles[batch->count++] = index;
  if (batch->count == DS_TILES_PER_PACK)
    send_batch();
}

void
ds_changes_next_layer(void)
{
  planes.stamp++;
}

/* Makes the mask at least this large, keeping its marks. */
static bool
prepare_mask(int width, int height)
{
  size_t old_width = planes.mask_columns * sizeof(Counted),
         rows = old_width ? planes.mask.length / old_width : 0;
  size_t new_width = DS_MAX(old_width, ds_tile_span((uint32_t)width) * sizeof(Counted));
  DsBuffer larger = {0};
  if (new_width == old_width && (size_t)height <= rows)
    return true;
  if (!ds_buffer_grow(&larger, new_width * DS_MAX(rows, (size_t)height)))
    return false;

  memset(larger.data, 0, larger.length);
  for (size_t y = 0; y < rows; y++)
    memcpy(larger.data + y * new_width, planes.mask.data + y * old_width, old_width);
  ds_buffer_clear(&planes.mask);
  planes.mask = larger;
  planes.mask_columns = new_width / sizeof(Counted);
  return true;
}

static void
extend(DsChanges *changes, int left, int top, int right, int bottom)
{
  bool first = changes->right == 0;
  changes->left = first ? left : DS_MIN(changes->left, left);
  changes->top = first ? top : DS_MIN(changes->top, top);
  changes->right = DS_MAX(changes->right, right);
  changes->bottom = DS_MAX(changes->bottom, bottom);
}

/* Counts the changed pixels, a bit for each, of the part of GL's row `y` in a column of tiles. */
static int
count_run(uint32_t bits, int column, int y, DsChanges *changes)
{
  Counted *counted = (Counted *)planes.mask.data + (size_t)y * planes.mask_columns + column;
  uint32_t before = counted->stamp == planes.stamp ? counted->bits : 0;
  int left = column * DS_TILE_SIDE, top = (int)planes.batch.height - 1 - y;

  extend(changes, left + __builtin_ctz(bits), top, left + 32 - __builtin_clz(bits), top + 1);
  *counted = (Counted){planes.stamp, before | bits};
  changes->count += (uint64_t)__builtin_popcount(bits & ~before);
  return __builtin_popcount(bits);
}

/* Brings the plane's copy up to date with the pixels just read, and sends the tiles that differ. */
static int64_t
merge(Plane *plane, DsRect region, DsChanges *changes)
{
  const DsTileBatch *batch = &planes.batch;
  const size_t size = batch->pixel_size, row_size = (size_t)region.width * size;
  const int height = (int)batch->height, right = region.x + region.width;
  const uint32_t columns = ds_tile_span(batch->width);
  const DsKernels *kernels = ds_kernels();
  int64_t changed = 0;

  for (int tile_row = (height - region.y - region.height) / DS_TILE_SIDE;
       tile_row * DS_TILE_SIDE < height - region.y; tile_row++) {
    bool dirty[DS_IMAGE_MAX_SIDE / DS_TILE_SIDE] = {0};
    int end = DS_MIN(height - tile_row * DS_TILE_SIDE, region.y + region.height);

    for (int y = DS_MAX(height - (tile_row + 1) * DS_TILE_SIDE, region.y); y < end; y++) {
      uint8_t *old = plane->copy.data + ((size_t)y * batch->width + (size_t)region.x) * size;
      const uint8_t *new = planes.pixels.data + (size_t)(y - region.y) * row_size;
      if (memcmp(old, new, row_size) == 0)
        continue;
      for (int x = region.x, count; x < right; x += count) {
        size_t at = (size_t)(x - region.x) * size;
        count = DS_MIN(DS_TILE_SIDE - x % DS_TILE_SIDE, right - x);
        uint32_t bits = kernels->compare(old + at, new + at, (size_t)count, size);
        if (!bits)
          continue;
        dirty[x / DS_TILE_SIDE] = true;
        changed += changes ? count_run(bits << x % DS_TILE_SIDE, x / DS_TILE_SIDE, y, changes) : 0;
        memcpy(old + at, new + at, (size_t)count * size);
      }
    }
    for (uint32_t column = 0; column < columns; column++)
      if (dirty[column])
        add_tile((uint32_t)tile_row * columns + column, plane->copy.data);
  }
  return changed;
}

typedef struct {
  unsigned event;
  bool after, watched;
  DsRect region;
  DsChanges *changes; /* NULL if pixels need not be counted */
} Refresh;

/* For a plane that has no copy to compare with. `known` says that the host has its pixels. */
static void
take_whole(Plane *plane, bool known, const Refresh *how)
{
  const DsTileBatch *batch = &planes.batch;
  uint32_t count =
      !known || how->after ? ds_tile_span(batch->width) * ds_tile_span(batch->height) : 0;
  for (uint32_t i = 0; i < count; i++)
    add_tile(i, planes.pixels.data);

  if (how->changes) { /* storage that the event itself defined */
    how->changes->count += (uint64_t)batch->width * batch->height;
    extend(how->changes, 0, 0, (int)batch->width, (int)batch->height);
  }
  if (how->watched && (!how->after || planes.copy_bytes < MAX_COPY_BYTES / 8)) {
    ds_buffer_append(&plane->copy, planes.pixels.data, planes.pixels.length);
    planes.copy_bytes += plane->copy.length;
  }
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

  DsReadback result = ds_readback(image, &plane->key, region, how.watched, &planes.pixels);
  if (!plane->id || result.missing != plane->missing) {
    declare(view, plane, how.event, &result);
    drop_copy(plane);
    known = false;
  }
  plane->recorded = true;
  if (result.missing)
    return -1;

  int64_t changed = (int64_t)whole.width * whole.height;
  planes.batch =
      (DsTileBatch){.plane = plane->id,
                    .event = how.event,
                    .after = how.after,
                    .width = (uint32_t)whole.width,
                    .height = (uint32_t)whole.height,
                    .pixel_size = ds_pixel_format_size(&level->format.aspects[view->aspect])};
  if (plane->copy.length)
    changed = merge(plane, region,
                    how.changes && prepare_mask(whole.width, whole.height) ? how.changes : NULL);
  else
    take_whole(plane, known, &how);
  send_batch();
  if (how.after && planes.copy_bytes > MAX_COPY_BYTES)
    drop_copy(plane);
  return changed;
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
  ds_changes_next_layer();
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
