/* The lines of the console: the log, with what else the session says about each run. */
#pragma once

#include "model/ds-session.h"

G_BEGIN_DECLS

/* The console keeps this many of the newest lines. */
#define DS_CONSOLE_MAX_LINES 20000

#define DS_TYPE_CONSOLE_LINE (ds_console_line_get_type())
G_DECLARE_FINAL_TYPE(DsConsoleLine, ds_console_line, DS, CONSOLE_LINE, GObject)

struct _DsConsoleLine {
  GObject parent_instance;
  double time;        /* NaN if it has none */
  guint64 frame;      /* 0 if it has none */
  const char *source; /* a word to show, translated */
  gboolean is_output; /* written by the program */
  gboolean is_warning, is_error;
  char *text;
};

/* Remembers what it has read. Reference counted; for one thread at a time. */
typedef struct _DsConsoleReader DsConsoleReader;

DsConsoleReader *ds_console_reader_new(DsSession *session);
DsConsoleReader *ds_console_reader_ref(DsConsoleReader *self);
void ds_console_reader_unref(DsConsoleReader *self);

/* The DsConsoleLine that are new since the last call. Blocks. */
GPtrArray *ds_console_reader_read(DsConsoleReader *self, GCancellable *cancellable, GError **error);

G_END_DECLS
