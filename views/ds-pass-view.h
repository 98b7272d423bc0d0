/* The passes of a frame in order, joined by lines from each to those that it feeds. */
#pragma once

#include <adwaita.h>

#include "model/ds-selection.h"

G_BEGIN_DECLS

#define DS_TYPE_PASS_VIEW (ds_pass_view_get_type())
G_DECLARE_FINAL_TYPE(DsPassView, ds_pass_view, DS, PASS_VIEW, AdwBin)

/* Shows the selection's capture, with the pass of its event picked out. */
void ds_pass_view_follow(DsPassView *self, DsSelection *selection);

G_END_DECLS
