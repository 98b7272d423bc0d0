/* Walks a plane's history tile by tile, for analyses of which pixels changed when. */
#pragma once

#include "model/ds-plane.h"

/* One new version of a tile. The pixel at x, y within `rect` is number y * DS_TILE_SIDE + x. */
typedef struct {
  guint tile;
  DsTileRect rect;
  guint event;
  gboolean after; /* false if the change was only noticed at the event, not made by it */
  gsize pixel_size;
  const guint8 *pixels;
  const guint8 *changed; /* a byte for each pixel: 1 if it differs from the version before */
} DsTileChange;

/* Returns false to skip the rest of this tile's versions. */
typedef gboolean (*DsTileChangeFunc)(const DsTileChange *change, gpointer data);

typedef struct {
  DsCapture *capture;
  const DsPlaneView *view;
  DsTileDecoder decoder;
} DsTileWalk;

/* Calls `func` for each version of `tile` stored after `from`, up to and including `to`. With no
 * earlier version, every pixel counts as changed. */
gboolean ds_tile_walk(DsTileWalk *walk, guint tile, DsMoment from, DsMoment to,
                      DsTileChangeFunc func, gpointer data, GError **error);
void ds_tile_walk_clear(DsTileWalk *walk);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DsTileWalk, ds_tile_walk_clear)
