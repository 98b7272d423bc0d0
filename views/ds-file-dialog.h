/* Asks the user for a local file or folder. */
#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

typedef enum {
  DS_FILE_OPEN,
  DS_FILE_SAVE,
  DS_FILE_FOLDER,
} DsFileAction;

typedef struct {
  DsFileAction action;
  const char *title;
  const char *name;        /* suggested when saving; may be NULL */
  const char *filter_name; /* with `suffix`; may be NULL */
  const char *suffix;      /* without its dot */
} DsFileQuestion;

/* `path` is NULL if the user cancelled. */
typedef void (*DsFileChosen)(gpointer owner, const char *path);

/* `owner` is a widget in the parent window. `chosen` is not called if it has left the window. */
void ds_file_dialog_ask(gpointer owner, const DsFileQuestion *question, DsFileChosen chosen);

G_END_DECLS
