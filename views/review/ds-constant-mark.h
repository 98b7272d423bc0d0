/* A mark that shows while a constant of the selected event has a note, and else is hidden. */
#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define DS_TYPE_CONSTANT_MARK (ds_constant_mark_get_type())
G_DECLARE_FINAL_TYPE(DsConstantMark, ds_constant_mark, DS, CONSTANT_MARK, GtkWidget)

GtkWidget *ds_constant_mark_new(void);
void ds_constant_mark_set(GtkWidget *mark, const char *path);

G_END_DECLS
