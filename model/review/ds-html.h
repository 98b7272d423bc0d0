/* The parts that the HTML reports share. */
#pragma once

#include "config.h"

#include <glib/gi18n-lib.h>

#include "model/ds-display.h"
#include "model/ds-run-snapshot.h"
#include "model/review/ds-html-report.h"
#include "model/review/ds-notes.h"

G_BEGIN_DECLS

/* ds-html.c. The format is markup, and every argument is escaped: nothing else adds to a page. */
void ds_html(GString *page, const char *format, ...) G_GNUC_PRINTF(2, 3);

GString *ds_html_begin(const char *title, const char *subtitle);
GBytes *ds_html_end(GString *page);

void ds_html_image(GString *page, const DsBitmap *bitmap, const char *description);
/* One key figure, inside a <dl class="figures">. Takes `value`. */
void ds_html_figure(GString *page, const char *name, char *value);
/* The head of a table, which this opens. A heading that starts with '>' is of numbers. */
void ds_html_begin_table(GString *page, const char *const *headings);
void ds_html_end_table(GString *page);
/* Says so if a list of `count` items was cut short at `most`. */
void ds_html_admit_rest(GString *page, guint most, guint count);
/* The frame times of one run, or of two. Nothing if none was measured. */
void ds_html_frame_times(GString *page, DsRunSnapshot *const *runs, guint n_runs);

/* ds-html-capture.c. `capture` may be NULL in the first. */
void ds_html_origin(GString *page, const DsRunInfo *run, DsCapture *capture);
gboolean ds_html_advice(GString *page, DsCapture *capture, const char *heading,
                        GCancellable *cancellable, GError **error);

/* ds-html-notes.c. The threads on a capture (which may be NULL), on a run, and if `run` is not 0,
 * on the session. */
GPtrArray *ds_html_choose_threads(const DsNotes *notes, DsCapture *capture, guint run);
/* A picture of `image` with a numbered mark for each of the threads that is in it. */
void ds_html_marked_image(GString *page, const DsBitmap *bitmap, const DsImageRef *image,
                          GPtrArray *threads, const char *description);
void ds_html_notes(GString *page, GPtrArray *threads, DsCapture *capture, const char *heading);

G_END_DECLS
