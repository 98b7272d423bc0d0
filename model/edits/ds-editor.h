/* Live editing in a window: sends the user's edits to the program, and follows what comes of them.
 */
#pragma once

#include "model/ds-selection.h"
#include "model/edits/ds-edit-history.h"
#include "model/edits/ds-shader-drafts.h"

G_BEGIN_DECLS

/* For the main thread only. The last two signals are for the latest request, and carry a borrowed
 * DsEditAnswer:
 *
 *   "changed" ()    anything that a getter returns may differ, or a draft does
 *   "answered"      the program took it or refused it
 *   "captured"      the frame after it is stored */
#define DS_TYPE_EDITOR (ds_editor_get_type())
G_DECLARE_FINAL_TYPE(DsEditor, ds_editor, DS, EDITOR, GObject)

/* The one that belongs to a selection. */
DsEditor *ds_editor_get(DsSelection *selection);

/* Whether a program is running. */
gboolean ds_editor_is_live(DsEditor *self);

/* Why the selected event cannot be edited, or NULL if it can. */
const char *ds_editor_get_obstacle(DsEditor *self);

/* NULL until the session has been read. */
const DsEditHistory *ds_editor_get_history(DsEditor *self);

/* The DsEdit that are in effect in the running program, borrowed; NULL if there are none. */
GPtrArray *ds_editor_get_active(DsEditor *self, guint *run);

/* The applied request that the selected capture belongs to, or else the last; NULL unless both of
 * its captures are stored. */
const DsEditAnswer *ds_editor_get_pair(DsEditor *self);

/* Whether a request has not been answered yet, or its captures are still to come. */
gboolean ds_editor_is_waiting(DsEditor *self);

/* An edit that starts from the selected event. This and applying need no obstacle to stand. */
DsEdit *ds_editor_new_edit(DsEditor *self, DsEditKind kind, const char *name, const char *text);
void ds_editor_apply(DsEditor *self, GPtrArray *edits);

/* An edit's id, or DS_ALL_EDITS. */
void ds_editor_revert(DsEditor *self, gint64 id);

/* Whether the source view takes changes, and those that it has taken. Whoever changes a draft calls
 * ds_editor_changed(). */
gboolean ds_editor_is_drafting(DsEditor *self);
void ds_editor_set_drafting(DsEditor *self, gboolean drafting);
DsShaderDrafts *ds_editor_get_drafts(DsEditor *self);
void ds_editor_changed(DsEditor *self);

G_END_DECLS
