/* Works out where a draw's vertices land, for fixed function and for plain vertex shaders. */
#pragma once

#include "model/ds-geometry.h"

/* It follows sums and products of attributes, uniforms and constructors through the top level of
 * main(). Anything else that could touch gl_Position makes it give up rather than estimate. */
typedef struct _DsPosition DsPosition;

/* NULL if the position cannot be worked out for certain. `geometry` must outlive it. */
DsPosition *ds_position_new(DsValue *state, DsGeometry *geometry);
void ds_position_free(DsPosition *self);

/* A vertex in clip space. False if an attribute of it was not recorded. */
gboolean ds_position_evaluate(DsPosition *self, guint row, guint instance, double clip[4]);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsPosition, ds_position_free)
