/* The header of a dock frame: titled tabs that can be dragged to any other frame, and a menu.
 * libpanel's own headers show no titles at the edges, and keep centre and edge panels apart. */
#pragma once

#include <libpanel.h>

G_BEGIN_DECLS

#define DS_TYPE_TAB_STRIP (ds_tab_strip_get_type())
G_DECLARE_FINAL_TYPE(DsTabStrip, ds_tab_strip, DS, TAB_STRIP, GtkWidget)

G_END_DECLS
