/* A small bar chart with labels beneath it, whose tooltip describes the bar under the pointer. */
#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define DS_TYPE_BARS (ds_bars_get_type())
G_DECLARE_FINAL_TYPE(DsBars, ds_bars, DS, BARS, GtkWidget)

void ds_bars_clear(DsBars *self);

/* `label` is for the bar's left edge, and is shown if there is room. Both texts may be NULL. */
void ds_bars_add(DsBars *self, double value, const char *label, const char *description);

G_END_DECLS
