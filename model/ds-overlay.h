/* Facts about each pixel of a picture, to draw over it. */
#pragma once

#include "model/ds-display.h"

G_BEGIN_DECLS

typedef enum {
  DS_OVERLAY_CHANGED,      /* 1 where the event changed the pixel */
  DS_OVERLAY_CHANGE_COUNT, /* how many events changed it, from the last clear up to the event */
  DS_OVERLAY_NON_FINITE,   /* a DsNonFinite */
} DsOverlayKind;

typedef enum {
  DS_FINITE,
  DS_NON_FINITE_NAN,
  DS_NON_FINITE_POSITIVE,
  DS_NON_FINITE_NEGATIVE,
} DsNonFinite;

/* One number for each pixel, in rows from the top. */
typedef struct {
  DsOverlayKind kind;
  guint width, height;
  guint16 *values;
  guint maximum;
  guint64 n_pixels;                                 /* that are not 0 */
  guint64 n_non_finite[DS_NON_FINITE_NEGATIVE + 1]; /* by DsNonFinite */
} DsOverlay;

/* Blocks. */
DsOverlay *ds_overlay_new(DsImageReader *reader, const DsImageRef *ref, DsOverlayKind kind,
                          GError **error);
void ds_overlay_free(DsOverlay *self);

/* The RGBA that stands for a value, for a legend. */
void ds_overlay_get_color(const DsOverlay *self, guint value, guint8 rgba[4]);
/* `base` with the overlay painted on it; with NULL, the translucent overlay alone. */
DsBitmap *ds_overlay_paint(const DsOverlay *self, const DsBitmap *base);

/* The viewport and the scissor box of `state`, in an image `height` pixels high. False if the
 * event has none, or the scissor test is off. */
gboolean ds_overlay_get_viewport(DsValue *state, guint height, DsRect *rect);
gboolean ds_overlay_get_scissor(DsValue *state, guint height, DsRect *rect);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsOverlay, ds_overlay_free)

G_END_DECLS
