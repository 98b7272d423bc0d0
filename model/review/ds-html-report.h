/* One page of HTML about a capture or a comparison, for someone who has no Drawscope. It holds its
 * pictures and its style, and has no script. */
#pragma once

#include "model/compare/ds-comparison.h"

G_BEGIN_DECLS

/* Capture 0 is the last; a session that has none gives a page about its run. `name` is the
 * session's. Blocks. */
GBytes *ds_html_report_capture(DsSession *session, guint number, const char *name,
                               GCancellable *cancellable, GError **error);

/* `names` are those of the two sessions. Blocks. */
GBytes *ds_html_report_comparison(DsComparison *comparison, const char *const names[2],
                                  GCancellable *cancellable, GError **error);

G_END_DECLS
