/* Makes a source view editable: keeps its drafts, marks the compiler's messages at their lines, and
 * has the bar that applies them. */
#pragma once

#include <gtksourceview/gtksource.h>

#include "model/edits/ds-editor.h"

G_BEGIN_DECLS

#define DS_TYPE_SHADER_EDITOR (ds_shader_editor_get_type())
G_DECLARE_FINAL_TYPE(DsShaderEditor, ds_shader_editor, DS, SHADER_EDITOR, GtkBox)

/* Once, before the rest. It emits "wants-shader" (guint) for the shader that has errors to show,
 * and whenever the text on view is no longer the one to show. */
void ds_shader_editor_attach(DsShaderEditor *self, DsSelection *selection, GtkSourceView *view);

/* Turns to one of an event's `shaders`, and returns the text to show. `state` may be NULL. Call the
 * second once it is in the view. */
const char *ds_shader_editor_begin(DsShaderEditor *self, DsCapture *capture, guint event,
                                   DsValue *state, guint shader);
void ds_shader_editor_end(DsShaderEditor *self);

G_END_DECLS
