#include "config.h"

#include "model/ds-pixel-history.h"

#include <glib/gi18n-lib.h>

#include "model/ds-plane.h"

/* One pixel of one plane. */
typedef struct {
  DsCapture *capture;
  DsPlaneView view;
  DsTileDecoder decoder;
  guint tile;
  gsize offset; /* in a decoded tile */
  gsize size;
} Probe;

static void
probe_clear(Probe *probe)
{
  ds_plane_view_clear(&probe->view);
  ds_tile_decoder_clear(&probe->decoder);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Probe, probe_clear)

static gboolean
probe_init(Probe *probe, DsCapture *capture, const DsImageRef *ref, guint x, guint y,
           GError **error)
{
  if (!ds_plane_view_init(&probe->view, capture, ref, error))
    return FALSE;

  const DsPlane *plane = probe->view.plane;
  if (x >= plane->width || y >= plane->height) {
    g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND,
                _("The pixel %u,%u is outside the image, which is %u×%u"), x, y, plane->width,
                plane->height);
    return FALSE;
  }
  probe->capture = capture;
  probe->size = ds_pixel_format_size(&plane->format);
  probe->tile = y / DS_TILE_SIDE * ds_tile_span(plane->width) + x / DS_TILE_SIDE;
  probe->offset = (y % DS_TILE_SIDE * DS_TILE_SIDE + x % DS_TILE_SIDE) * probe->size;
  return TRUE;
}

static gboolean
probe_read(Probe *probe, DsTileVersion version, guint8 *bytes, GError **error)
{
  guint8 tile[DS_TILE_MAX_SIZE];

  if (!ds_tile_decoder_read(&probe->decoder, probe->capture, &probe->view, version, tile,
                            DS_TILE_SIDE * probe->size, error))
    return FALSE;
  memcpy(bytes, tile + probe->offset, probe->size);
  return TRUE;
}

DsImage *
ds_pixel_read(DsCapture *capture, const DsImageRef *ref, guint x, guint y, GError **error)
{
  g_auto(Probe) probe = {0};

  if (!probe_init(&probe, capture, ref, x, y, error))
    return NULL;
  DsTileVersion version = ds_tile_history_find(probe.view.history, probe.tile, probe.view.moment);
  if (version == DS_NO_TILE) {
    g_set_error(error, DS_ERROR, DS_ERROR_UNAVAILABLE, _("The pixel %u,%u was not recorded"), x, y);
    return NULL;
  }

  g_autoptr(DsImage) image = ds_image_new(1, 1, &probe.view.plane->format, error);
  if (!image || !probe_read(&probe, version, image->pixels, error))
    return NULL;
  image->ref = *ref;
  image->note = g_steal_pointer(&probe.view.note);
  image->stale = probe.view.stale;
  image->undefined = probe.view.undefined;
  return g_steal_pointer(&image);
}

/* The first of the unread writes whose changes were counted for `event`. */
static guint
find_first_suspect(DsCapture *capture, guint64 serial, guint event)
{
  const DsResource *resource = ds_capture_lookup_resource(capture, serial);

  for (guint i = resource ? ds_resource_find_use(resource, event) : 0; i > 0; i--) {
    const DsResourceUse *use = &resource->uses[i - 1];
    if (ds_capture_get_event(capture, use->event)->images != DS_IMAGES_DEFERRED)
      break;
    event = use->written ? use->event : event;
  }
  return event;
}

GArray *
ds_pixel_history(DsCapture *capture, const DsImageRef *ref, guint x, guint y, GError **error)
{
  g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(DsPixelChange));
  g_auto(Probe) probe = {0};
  guint8 before[DS_PIXEL_MAX_SIZE], after[DS_PIXEL_MAX_SIZE];
  gboolean known = FALSE;

  if (!probe_init(&probe, capture, ref, x, y, error))
    return NULL;

  const DsTileHistory *history = probe.view.history;
  const DsPixelFormat *format = &probe.view.plane->format;
  for (guint32 i = history->starts[probe.tile]; i < history->starts[probe.tile + 1]; i++) {
    const DsTileRow *row = ds_tile_history_get_row(history, history->versions[i]);
    if (DS_MOMENT(row->event, row->after) > probe.view.moment)
      break;
    if (!probe_read(&probe, history->versions[i], after, error))
      return NULL;

    if (row->after && ds_capture_get_event(capture, row->event) &&
        (!known || memcmp(before, after, probe.size) != 0)) {
      DsPixelChange change = {
          .event = row->event,
          .before = known ? ds_pixel_decode(format, before) : (DsPixel){0},
          .after = ds_pixel_decode(format, after),
          .first_event = find_first_suspect(capture, ref->resource, row->event),
      };
      g_array_append_val(changes, change);
    }
    memcpy(before, after, probe.size);
    known = TRUE;
  }
  return g_steal_pointer(&changes);
}
