/* What a draw's state says about the fate of its fragments, in the terms that verdicts need. */
#pragma once

#include "model/ds-capture.h"

/* What a draw does with the colour that is already in an attachment. */
typedef enum {
  DS_BLEND_REPLACES,
  DS_BLEND_MAY_COVER, /* as with alpha blending: it depends on the fragment */
  DS_BLEND_KEEPS,     /* the old colour still counts, as when adding or multiplying */
  DS_BLEND_IGNORES,   /* the factors leave the old colour as it is */
} DsBlendEffect;

/* The entry of `raster_operations.targets` for an attachment, or NULL. */
DsValue *ds_draw_find_target(DsValue *state, const char *attachment);
DsBlendEffect ds_draw_get_blend_effect(DsValue *target);
/* How many of red, green and blue the colour mask lets through. */
guint ds_draw_count_unmasked(DsValue *target);

/* Whether it writes buffers or storage images, which matter whatever becomes of its pixels. */
gboolean ds_draw_has_side_effects(const DsEvent *event);
/* Samples that passed every test; 1 if it is only known that some did; or DS_UNKNOWN. */
gint64 ds_draw_get_samples_passed(const DsEvent *event);

/* Applies a GL comparison, such as "GL_LESS". An unknown one passes. */
gboolean ds_draw_compare(const char *function, double incoming, double stored);

/* Narrows `rect` to its part within `other`. False if nothing is left. */
gboolean ds_rect_intersect(DsRect *rect, const DsRect *other);
