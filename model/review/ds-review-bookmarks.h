/* Keeps the bookmarks of a selection in step with those among a session's notes. */
#pragma once

#include "model/review/ds-review.h"

G_BEGIN_DECLS

/* Lasts as long as the selection. Where the session cannot be written to, bookmarks last until it
 * is closed. */
void ds_review_keep_bookmarks(DsReview *review, DsSelection *selection);

G_END_DECLS
