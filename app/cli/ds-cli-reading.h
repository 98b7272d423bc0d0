/* What the subcommands that read a capture share: choosing it, an event, an image and a pixel. */
#pragma once

#include "app/cli/ds-cli.h"
#include "model/ds-image.h"

/* The options that a subcommand takes besides --capture. */
typedef enum {
  DS_READ_CAPTURE = 0,
  DS_READ_OPTIONAL_EVENT = 1 << 0,
  DS_READ_EVENT = 1 << 1,
  DS_READ_IMAGE = 1 << 2, /* at the last event, unless one is given */
  DS_READ_PIXEL = 1 << 3,
} DsReadFlags;

typedef struct {
  DsCapture *capture;
  const DsEvent *event; /* NULL if it is optional and was not given */
  DsImageRef image;
  guint x, y;
} DsReading;

/* Parses the command line, with the subcommand's own `entries` (or NULL), and loads the capture. */
gboolean ds_reading_open(DsReading *self, DsCli *cli, DsReadFlags flags,
                         const GOptionEntry *entries, GError **error);
void ds_reading_clear(DsReading *self);

/* Takes an image, or NULL, and refuses it if it lacks what an unread event did. */
DsImage *ds_cli_require_exact(DsImage *image, GError **error);

#define DS_ROWS_OPTION(text)                                                                       \
  {                                                                                                \
    "rows", 0, 0, G_OPTION_ARG_STRING, text, N_("Only these rows, from 0"), N_("FIRST-LAST")       \
  }
/* The rows that it chooses, of `count`: all of them for NULL. `end` is one past the last. */
gboolean ds_cli_parse_rows(const char *text, guint count, guint *first, guint *end, GError **error);

/* Writes bytes to the file that the user named, unless that is the session itself. */
gboolean ds_cli_save_bytes(DsSession *session, GBytes *bytes, const char *path, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DsReading, ds_reading_clear)
