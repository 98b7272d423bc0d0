/* Shader source that the user has changed and not yet applied. It outlasts the selected event. */
#pragma once

#include "model/ds-capture.h"
#include "model/edits/ds-edit.h"

G_BEGIN_DECLS

typedef struct _DsShaderDrafts DsShaderDrafts;

DsShaderDrafts *ds_shader_drafts_new(void);
void ds_shader_drafts_free(DsShaderDrafts *self);

/* Turns to the shaders of an event, whose `state` may be NULL. A draft that one of them now equals
 * is dropped. */
void ds_shader_drafts_visit(DsShaderDrafts *self, DsCapture *capture, guint event, DsValue *state);

/* These take a position in that state's `shaders`. The text is the draft, or else the source. */
const char *ds_shader_drafts_get_text(DsShaderDrafts *self, guint shader);
void ds_shader_drafts_set_text(DsShaderDrafts *self, guint shader, const char *text);
gboolean ds_shader_drafts_is_changed(DsShaderDrafts *self, guint shader);

/* The position of the shader that an edit is of, or -1 if the event does not run it. */
int ds_shader_drafts_find_shader(DsShaderDrafts *self, const DsEdit *edit);

/* A DsEdit for each changed shader of the event; none unless it is the one visited. */
GPtrArray *ds_shader_drafts_list(DsShaderDrafts *self, DsCapture *capture, guint event);

/* Those of the visited event. */
void ds_shader_drafts_discard(DsShaderDrafts *self);

G_END_DECLS
