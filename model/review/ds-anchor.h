/* A place in a session, with how it was being looked at: what a note or a reference points to. */
#pragma once

#include "model/ds-display.h"
#include "model/ds-selection.h"

G_BEGIN_DECLS

typedef enum {
  DS_ANCHOR_SESSION,
  DS_ANCHOR_CAPTURE,
  DS_ANCHOR_EVENT,
  DS_ANCHOR_PIXEL,
  DS_ANCHOR_REGION,
  DS_ANCHOR_LINE,
  DS_ANCHOR_CONSTANT,
  DS_ANCHOR_TIME,
  DS_ANCHOR_FRAME, /* of a program's own note */
  DS_N_ANCHOR_KINDS,
} DsAnchorKind;

/* One line of one shader. */
typedef struct {
  guint64 program;
  DsStage stage;
  guint rank; /* among the shaders of that stage */
  guint line; /* from 1; 0 for none */
} DsShaderLine;

/* Runs and captures are named by UUID, which every copy of a session shares. `kind` says which of
 * the fields is the subject; the others say what else was selected. */
typedef struct {
  DsAnchorKind kind;
  char *run, *capture; /* may be NULL */
  guint event;
  DsView view;
  guint64 resource;
  DsStage stage;
  DsImageRef image; /* the resource, aspect, level and layer that `area` is in */
  DsRect area;      /* the picked pixel or the region; empty for none */
  DsShaderLine shader;
  char *constant; /* its path, or NULL */
  guint surface;
  guint64 frame;
  double from, to; /* seconds from the start of the run */
  GTree *look;     /* what panels remember, by keys such as "image.zoom" */
} DsAnchor;

DsAnchor *ds_anchor_new(DsAnchorKind kind);
/* With the selection's capture, event, view, resource, stage and pixel, if the kind lies in a
 * capture. `run` is the UUID of the run, or NULL. */
DsAnchor *ds_anchor_new_from_selection(DsAnchorKind kind, DsSelection *selection, const char *run);
DsAnchor *ds_anchor_copy(const DsAnchor *self);
void ds_anchor_free(DsAnchor *self);

/* Selects all that the function above took, but for the capture. */
void ds_anchor_select(const DsAnchor *self, DsSelection *selection);

/* The text form is the query part of a URI, and starts with "on=KIND". Unknown keys are ignored. */
char *ds_anchor_to_string(const DsAnchor *self);
DsAnchor *ds_anchor_parse(const char *text, GError **error);

/* Keys have a dot. Getting gives NULL or `fallback` for one that is absent or malformed. */
void ds_anchor_set_look(DsAnchor *self, const char *key, const char *value);
void ds_anchor_set_look_number(DsAnchor *self, const char *key, double value);
const char *ds_anchor_get_look(const DsAnchor *self, const char *key);
double ds_anchor_get_look_number(const DsAnchor *self, const char *key, double fallback);

/* The channels, range and transfer of the image on view. Getting changes what the anchor has. */
void ds_anchor_set_display(DsAnchor *self, const DsDisplay *display);
void ds_anchor_get_display(const DsAnchor *self, DsDisplay *display);

/* Such as "pixel". */
const char *ds_anchor_kind_to_string(DsAnchorKind kind);
/* Such as "Pixel 10, 20 at event 7". The capture is named if it is the subject. */
char *ds_anchor_describe(const DsAnchor *self, guint capture);
/* The source of that shader in an event's state, or NULL. `program`, if not NULL, is set to the
 * program that the state names for it, or else left alone. */
const char *ds_shader_line_find_source(const DsShaderLine *self, DsValue *state, guint64 *program);
/* Whether its area is in this picture, at whatever event. */
gboolean ds_anchor_is_in_image(const DsAnchor *self, const DsImageRef *image);

/* A reference is a URI that holds the session's path, which may be empty, and an anchor. */
#define DS_REFERENCE_SCHEME "drawscope"
gboolean ds_is_reference(const char *text);
char *ds_reference_format(const char *path, const DsAnchor *anchor);
DsAnchor *ds_reference_parse(const char *text, char **path, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsAnchor, ds_anchor_free)

G_END_DECLS
