/* A view of shader source, in which uniforms are underlined and show their values. */
#pragma once

#include <gtksourceview/gtksource.h>

#include "model/ds-constants.h"

G_BEGIN_DECLS

#define DS_TYPE_SOURCE_VIEW (ds_source_view_get_type())
G_DECLARE_FINAL_TYPE(DsSourceView, ds_source_view, DS, SOURCE_VIEW, GtkSourceView)

/* The cursor and the scroll position stay if the source is the one already shown. `constants` may
 * be NULL, and is if `capture` is. */
void ds_source_view_show(DsSourceView *self, const char *source, gboolean glsl, DsCapture *capture,
                         DsConstant *constants);

/* Fills `box` with the value of the uniform at the cursor. False if there is none. */
gboolean ds_source_view_describe_cursor(DsSourceView *self, GtkBox *box);

G_END_DECLS
