#include "model/ds-tile-update.h"

#define MAX_HELPERS 7
/* Fewer would not repay the start of a thread. */
#define TILES_PER_HELPER 64

typedef struct {
  DsTileVersion version;
  guint tile;
} Update;

typedef struct {
  DsCapture *capture;
  const DsPlaneView *view;
  guint8 *pixels;
  DsTileVersion *versions;
  GArray *updates;
  int next; /* the first update that no thread has taken */
} Job;

static int
compare_updates(gconstpointer a, gconstpointer b)
{
  DsTileVersion first = ((const Update *)a)->version, second = ((const Update *)b)->version;
  return (first > second) - (first < second);
}

static gboolean
update_tile(Job *job, DsTileDecoder *decoder, const Update *update, GError **error)
{
  const DsPlane *plane = job->view->plane;
  const gsize pixel_size = ds_pixel_format_size(&plane->format), stride = plane->width * pixel_size;
  DsTileRect rect = {0};

  ds_tile_rect(plane->width, plane->height, update->tile, &rect);
  guint8 *corner = job->pixels + rect.y * stride + rect.x * pixel_size;
  if (update->version == DS_NO_TILE) {
    for (guint y = 0; y < rect.height; y++)
      memset(corner + y * stride, 0, rect.width * pixel_size);
  } else if (!ds_tile_decoder_read(decoder, job->capture, job->view, update->version, corner,
                                   stride, error)) {
    return FALSE; /* a failed decode writes nothing, so the old version is still there */
  }
  job->versions[update->tile] = update->version;
  return TRUE;
}

static gboolean
take_updates(Job *job, DsTileDecoder *decoder, GError **error)
{
  const guint count = job->updates->len;

  for (guint first; (first = (guint)g_atomic_int_add(&job->next, DS_TILES_PER_PACK)) < count;)
    for (guint i = first; i < MIN(first + DS_TILES_PER_PACK, count); i++)
      if (!update_tile(job, decoder, &g_array_index(job->updates, Update, i), error))
        return FALSE;
  return TRUE;
}

static gpointer
help(gpointer job)
{
  g_auto(DsTileDecoder) decoder = {0};
  take_updates(job, &decoder, NULL);
  return NULL;
}

gboolean
ds_tiles_update(DsTileDecoder *decoder, DsCapture *capture, const DsPlaneView *view, guint8 *pixels,
                DsTileVersion *versions, const DsTileVersion *wanted, GError **error)
{
  g_autoptr(GArray) updates = g_array_new(FALSE, FALSE, sizeof(Update));
  Job job = {capture, view, pixels, versions, updates, 0};
  GThread *helpers[MAX_HELPERS];
  guint n_helpers = 0;

  for (guint tile = 0; tile < view->history->n_tiles; tile++) {
    Update update = {wanted[tile], tile};
    if (versions[tile] != wanted[tile])
      g_array_append_val(updates, update);
  }
  g_array_sort(updates, compare_updates); /* so that a pack's tiles are decoded together */

  guint most = MIN(updates->len / TILES_PER_HELPER, MAX_HELPERS);
  most = most ? MIN(most, g_get_num_processors() - 1) : 0;
  while (n_helpers < most && (helpers[n_helpers] = g_thread_try_new("ds-tiles", help, &job, NULL)))
    n_helpers++;
  take_updates(&job, decoder, NULL);
  while (n_helpers > 0)
    g_thread_join(helpers[--n_helpers]);

  /* What failed is tried again in order, so that the error does not depend on the threads. */
  for (guint i = 0; i < updates->len; i++) {
    const Update *update = &g_array_index(updates, Update, i);
    if (versions[update->tile] != update->version && !update_tile(&job, decoder, update, error))
      return FALSE;
  }
  return TRUE;
}
