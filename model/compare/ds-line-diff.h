/* The lines in which two texts differ. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct {
  char mark;        /* ' ' in both, '-' only in A, '+' only in B, or '@' for lines left out */
  guint numbers[2]; /* from 1; 0 on the side that lacks it */
  char *text;       /* with no line end; empty for '@' */
} DsDiffLine;

/* DsDiffLine: the lines that differ, with `context` equal lines around them. NULL is no text. */
GArray *ds_line_diff(const char *a, const char *b, guint context);

G_END_DECLS
