/* Places what a GLSL compiler or linker said at the lines of the source. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct {
  guint line; /* from 1; 0 if it belongs to none */
  gboolean is_warning;
  char *text;
} DsCompileMessage;

/* A DsCompileMessage for each message. A linker gives no lines, so its message goes to the first
 * line that has a name which it quotes. */
GArray *ds_compile_log_parse(const char *log, const char *source);

G_END_DECLS
