/* A page of state as plain data: sections of labelled rows. It is written off the main thread, and
 * remembers which nodes of the state it has shown, so that the rest can be listed too. */
#pragma once

#include "views/ds-text-link.h"

G_BEGIN_DECLS

typedef enum {
  DS_ROW_SECTION, /* opens a card; `text`, if any, is its switch */
  DS_ROW_VALUE,
  DS_ROW_SWITCH,
  DS_ROW_COLOR,
  DS_ROW_CHANNELS,
  DS_ROW_MATRIX,
  DS_ROW_LINK,
  DS_ROW_SLOT,    /* something bound: `badge`, `label`, a link and `detail`, beside `image` */
  DS_ROW_REGIONS, /* `numbers`: the target's size, the viewport, and the scissor box if it is on */
  DS_ROW_MISSING,
  DS_ROW_NOTE,
  DS_ROW_WARNING,
  DS_N_ROW_KINDS
} DsRowKind;

typedef struct {
  DsRowKind kind;
  char *label, *text, *badge, *detail;
  char *previous; /* the text that it had, if that differs */
  gboolean changed;
  gboolean unused; /* has no effect on this event, or is at its default */
  gboolean on;
  DsLinkTarget link;
  DsImageRef image;
  guint n_numbers;
  double numbers[16], previous_numbers[16];
} DsSheetRow;

typedef struct {
  DsCapture *capture;
  const DsEvent *event;
  DsStateDiff *diff;
  DsValue *state;
  GPtrArray *rows;   /* DsSheetRow */
  GHashTable *shown; /* DsValue */
  gboolean unused;   /* while set, the rows that are added are unused */
} DsSheet;

/* `capture` and `diff` must outlive the sheet. One that shows no state needs no `diff`. */
DsSheet *ds_sheet_new(DsCapture *capture, guint event, DsStateDiff *diff);
void ds_sheet_free(DsSheet *self);

/* Looks a node up, and counts it as shown. */
DsValue *ds_sheet_take(DsSheet *self, DsValue *group, const char *path);
/* The same for each of several names, separated by spaces. Returns whether any has changed. */
gboolean ds_sheet_take_all(DsSheet *self, DsValue *group, const char *paths);

DsSheetRow *ds_sheet_add(DsSheet *self, DsRowKind kind, const char *label, const char *text);
DsSheetRow *ds_sheet_add_printf(DsSheet *self, DsRowKind kind, const char *label,
                                const char *format, ...) G_GNUC_PRINTF(4, 5);

/* A section lasts until the next, and is left out if nothing is in it. */
void ds_sheet_add_section(DsSheet *self, const char *title);
/* A section whose rows are unused while the boolean at `path` is off. */
void ds_sheet_add_switched_section(DsSheet *self, const char *title, DsValue *group,
                                   const char *path);

/* Shows a node in the way that suits its name and type. Returns NULL if it is absent, has been
 * shown already, or took several rows. */
DsSheetRow *ds_sheet_add_value(DsSheet *self, const char *label, DsValue *group, const char *path);

typedef struct {
  const char *path;
  const char *label;   /* not yet translated */
  const char *neutral; /* if not NULL, the row is unused while it has this text and is unchanged */
} DsSheetField;

/* `fields` ends with a NULL path. */
void ds_sheet_add_fields(DsSheet *self, DsValue *group, const DsSheetField *fields);

/* The same, with the rows unused unless `in_effect`. */
void ds_sheet_add_fields_if(DsSheet *self, gboolean in_effect, DsValue *group,
                            const DsSheetField *fields);

/* One row made of several nodes, whose texts `format` gets in the order of `paths`. If any is
 * absent or missing, nothing is added and none counts as shown. */
typedef char *(*DsSheetFormat)(char **texts);
DsSheetRow *ds_sheet_add_formula(DsSheet *self, const char *label, DsValue *group,
                                 const char *paths, DsSheetFormat format);
/* A format that lists the texts, or gives just one if they are all the same. */
char *ds_sheet_format_list(char **texts);

/* A slot that links to the resource at `path`, with its picture if it is an image. */
DsSheetRow *ds_sheet_add_slot(DsSheet *self, const char *badge, const char *label, DsValue *group,
                              const char *path);
/* The same for a resource that is not a node of the state. */
DsSheetRow *ds_sheet_add_resource(DsSheet *self, const char *badge, const char *label,
                                  guint64 serial);

/* Every child of `group` that has not been shown, labelled from its name. */
void ds_sheet_add_rest(DsSheet *self, DsValue *group);

/* Marks the rows from index `first` on. */
void ds_sheet_mark_unused(DsSheet *self, guint first);

char *ds_sheet_format_node(DsSheet *self, DsValue *node);

/* Returns the rows to display, borrowed: without the unused ones, unless they are asked for, and
 * without empty sections. */
GPtrArray *ds_sheet_select_rows(DsSheet *self, gboolean with_unused);
char *ds_sheet_to_text(DsSheet *self, gboolean with_unused);

G_END_DECLS
