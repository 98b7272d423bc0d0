/* The lines of the console: the log, with what else the session says about each run. */
#pragma once

#include "model/ds-log-filter.h"

G_BEGIN_DECLS

/* The console keeps this many of the newest lines. */
#define DS_CONSOLE_MAX_LINES 20000

#define DS_TYPE_CONSOLE_LINE (ds_console_line_get_type())
G_DECLARE_FINAL_TYPE(DsConsoleLine, ds_console_line, DS, CONSOLE_LINE, GObject)

struct _DsConsoleLine {
  GObject parent_instance;
  DsLogLine *entry;  /* a fact about the run has no time, and the source "program" */
  const char *title; /* a word to show for its source, translated */
};

/* Remembers what it has read. Reference counted; for one thread at a time. */
typedef struct _DsConsoleReader DsConsoleReader;

DsConsoleReader *ds_console_reader_new(DsSession *session);
DsConsoleReader *ds_console_reader_ref(DsConsoleReader *self);
void ds_console_reader_unref(DsConsoleReader *self);

/* The DsConsoleLine that are new since the last call, repeats folded. Blocks. */
GPtrArray *ds_console_reader_read(DsConsoleReader *self, GCancellable *cancellable, GError **error);

G_END_DECLS
