/* The rows of a comparison as two lanes of colour, A above B, with a tick between passes. */
#pragma once

#include "views/compare/ds-compare-panel.h"

G_BEGIN_DECLS

#define DS_TYPE_MATCH_STRIP (ds_match_strip_get_type())
G_DECLARE_FINAL_TYPE(DsMatchStrip, ds_match_strip, DS, MATCH_STRIP, GtkWidget)

/* Draws what `comparer` has now. */
void ds_match_strip_update(DsMatchStrip *self, DsComparer *comparer);

G_END_DECLS
