/* Notes in a view of shader source: marks in its margin, and its cursor as the place of a new one.
 */
#pragma once

#include <gtksourceview/gtksource.h>

#include "model/review/ds-anchor.h"

G_BEGIN_DECLS

/* Call before showing one of the shaders of `event`. If a note is being visited, this sets
 * `stage` and `rank` to the shader that its author saw. */
void ds_source_notes_choose(GtkSourceView *view, guint event, DsStage *stage, guint *rank);

/* Call after it. `shader` says which is shown, and has no line; NULL is none. */
void ds_source_notes_show(GtkSourceView *view, const DsShaderLine *shader);

G_END_DECLS
