#include "model/ds-tile-walk.h"

static void
compare_tiles(const guint8 *before, const guint8 *after, const DsTileRect *rect, gsize pixel_size,
              guint8 *changed)
{
  for (gsize y = 0; y < rect->height; y++) {
    for (gsize i = y * DS_TILE_SIDE; i < y * DS_TILE_SIDE + rect->width; i++) {
      if (!before)
        changed[i] = 1;
      else if (pixel_size == 4) /* the usual size, which the compiler compares as one word */
        changed[i] = memcmp(before + i * 4, after + i * 4, 4) != 0;
      else
        changed[i] = memcmp(before + i * pixel_size, after + i * pixel_size, pixel_size) != 0;
    }
  }
}

gboolean
ds_tile_walk(DsTileWalk *walk, guint tile, DsMoment from, DsMoment to, DsTileChangeFunc func,
             gpointer data, GError **error)
{
  const DsTileHistory *history = walk->view->history;
  const DsPlane *plane = walk->view->plane;
  const gsize pixel_size = ds_pixel_format_size(&plane->format), stride = DS_TILE_SIDE * pixel_size;
  guint8 tiles[2][DS_TILE_MAX_SIZE], changed[DS_TILE_SIDE * DS_TILE_SIDE];
  const guint8 *before = NULL;
  DsTileRect rect = {0};

  ds_tile_rect(plane->width, plane->height, tile, &rect);
  for (guint32 i = history->starts[tile]; i < history->starts[tile + 1]; i++) {
    const DsTileVersion version = history->versions[i];
    const DsTileRow *row = ds_tile_history_get_row(history, version);
    const DsMoment moment = DS_MOMENT(row->event, row->after);
    guint8 *after = tiles[i % 2];

    if (moment <= from)
      continue;
    if (moment > to)
      break;
    if (!before) {
      memset(changed, 0, sizeof changed);
      if (i > history->starts[tile]) {
        before = tiles[(i + 1) % 2];
        if (!ds_tile_decoder_read(&walk->decoder, walk->capture, walk->view,
                                  history->versions[i - 1], tiles[(i + 1) % 2], stride, error))
          return FALSE;
      }
    }
    if (!ds_tile_decoder_read(&walk->decoder, walk->capture, walk->view, version, after, stride,
                              error))
      return FALSE;

    compare_tiles(before, after, &rect, pixel_size, changed);
    if (!func(&(DsTileChange){tile, rect, row->event, row->after, pixel_size, after, changed},
              data))
      break;
    before = after;
  }
  return TRUE;
}

void
ds_tile_walk_clear(DsTileWalk *walk)
{
  ds_tile_decoder_clear(&walk->decoder);
}
