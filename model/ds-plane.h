/* One mip level, layer, aspect and sample of an image, and the history of its tiles. */
#pragma once

#include "model/ds-image.h"

/* A point in the frame: 2N as event N found things, and 2N + 1 after it. */
typedef guint64 DsMoment;
#define DS_MOMENT(event, after) ((DsMoment)(event)*2 + ((after) ? 1 : 0))

/* One stored tile: its DsTileRow's index times DS_TILES_PER_PACK, plus its slot in the pack. */
typedef guint32 DsTileVersion;
#define DS_NO_TILE G_MAXUINT32

typedef struct {
  GArray *rows; /* DsTileRow */
  guint n_tiles;
  /* The versions of tile T, oldest first, run from starts[T] up to starts[T + 1]. */
  guint32 *starts;
  DsTileVersion *versions;
} DsTileHistory;

typedef struct {
  guint id;
  guint64 resource;
  DsAspect aspect;
  guint level, layer;
  int sample;
  guint event; /* the first that it applies to */
  guint width, height;
  DsPixelFormat format;
  const char *missing, *note;
  DsTileHistory *history; /* read when it is first viewed */
} DsPlane;

/* The plane that holds a picture. Fails with the reason if it has no pixels. */
const DsPlane *ds_plane_find(DsCapture *capture, const DsImageRef *ref, GError **error);

/* Gives a plane, in place of its history, only the tiles that it has after `event`. For a capture
 * that nobody shares, and of which nothing else is viewed. Blocks. */
gboolean ds_plane_skip_history(DsCapture *capture, const DsPlane *plane, guint event,
                               GError **error);

/* How a reference maps to a plane's tiles, and how far they can be trusted. */
typedef struct {
  const DsPlane *plane;
  const DsTileHistory *history;
  DsMoment moment;
  char *note; /* see DsImage */
  gboolean stale, undefined;
} DsPlaneView;

gboolean ds_plane_view_init(DsPlaneView *view, DsCapture *capture, const DsImageRef *ref,
                            GError **error);
void ds_plane_view_clear(DsPlaneView *view);

const DsTileRow *ds_tile_history_get_row(const DsTileHistory *history, DsTileVersion version);
DsMoment ds_tile_history_get_moment(const DsTileHistory *history, DsTileVersion version);
/* How many rows had been stored by that moment. */
guint ds_tile_history_count_rows(const DsTileHistory *history, DsMoment moment);
/* The newest version of a tile at that moment, or DS_NO_TILE. */
DsTileVersion ds_tile_history_find(const DsTileHistory *history, guint tile, DsMoment moment);

/* Decodes tiles, keeping the last pack that it read. All zeroes is a new one. */
typedef struct {
  DsTileCodec *codec;
  GBytes *pack;
  DsHash hash;
} DsTileDecoder;

/* `pixels` is where the tile's top left pixel goes. */
gboolean ds_tile_decoder_read(DsTileDecoder *decoder, DsCapture *capture, const DsPlaneView *view,
                              DsTileVersion version, guint8 *pixels, gsize stride, GError **error);
void ds_tile_decoder_clear(DsTileDecoder *decoder);

DsPixel ds_pixel_decode(const DsPixelFormat *format, const guint8 *bytes);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DsPlaneView, ds_plane_view_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DsTileDecoder, ds_tile_decoder_clear)
