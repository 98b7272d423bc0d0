/* The preferences window. Each row changes its setting at once. */
#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

void ds_preferences_present(GtkWindow *parent);

G_END_DECLS
