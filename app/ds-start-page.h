/* What the window shows with nothing open: the ways to begin, and recent sessions. */
#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

#define DS_TYPE_START_PAGE (ds_start_page_get_type())
G_DECLARE_FINAL_TYPE(DsStartPage, ds_start_page, DS, START_PAGE, AdwBin)

G_END_DECLS
