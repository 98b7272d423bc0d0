/* What a window has open: a session, the target that feeds it, and whether it is saved. */
#pragma once

#include "app/ds-source.h"
#include "model/ds-session.h"
#include "model/ds-target.h"

G_BEGIN_DECLS

/* For the main thread, which never waits for the disk. Emits "changed" when anything that a getter
 * returns may differ, and "failed" (GError *) when the target ends badly or storing fails. */
#define DS_TYPE_DOCUMENT (ds_document_get_type())
G_DECLARE_FINAL_TYPE(DsDocument, ds_document, DS, DOCUMENT, GObject)

/* Opens the file, or starts recording. A document that is returned must be closed. */
void ds_document_new_async(DsSource *source, GAsyncReadyCallback callback, gpointer data);
DsDocument *ds_document_new_finish(GAsyncResult *result, GError **error);

/* A recording whose target has ended can go on, with a further run of the same program. */
gboolean ds_document_can_continue(DsDocument *self, const DsSource *source);
gboolean ds_document_continue(DsDocument *self, DsSource *source, GError **error);

DsSource *ds_document_get_source(DsDocument *self);
DsSession *ds_document_get_session(DsDocument *self);

/* NULL for a file, and once the target has ended. */
DsTarget *ds_document_get_target(DsDocument *self);

/* The file that it was opened from or last saved to; NULL if there is none. */
const char *ds_document_get_path(DsDocument *self);

/* A file name, fit to show and to suggest. */
char *ds_document_dup_name(DsDocument *self);

/* The last lines that a launched program wrote. */
char *ds_document_dup_output(DsDocument *self);

/* Whether nothing has been recorded in it yet. */
gboolean ds_document_is_empty(DsDocument *self);
gboolean ds_document_is_unsaved(DsDocument *self);
gboolean ds_document_is_saving(DsDocument *self);

/* With `final`, the target is ended first, so that nothing is left unsaved. */
void ds_document_save_async(DsDocument *self, const char *path, gboolean final,
                            GAsyncReadyCallback callback, gpointer data);
gboolean ds_document_save_finish(DsDocument *self, GAsyncResult *result, GError **error);

/* Ends the target and closes the session, keeping the application alive meanwhile. An unsaved
 * recording is deleted unless `keep` is set; the start page then offers it. */
void ds_document_close(DsDocument *self, gboolean keep);

G_END_DECLS
