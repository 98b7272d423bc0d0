/* The options of `record` that edit the program between two captures. */
#pragma once

#include "app/cli/ds-cli.h"

G_BEGIN_DECLS

typedef struct {
  GStrv shaders, constants, settings, hidden; /* as given */
  char *frame, *revert_frame, *scope;

  GPtrArray *edits; /* DsEdit: one for each of `shaders`, then the rest */
} DsEditOptions;

/* clang-format off */
#define DS_EDIT_OPTION_ENTRIES(options) \
  {"edit-frame", 0, 0, G_OPTION_ARG_STRING, (void *)&(options).frame, \
   N_("Capture frame N, make the edits below to its events, and capture the next"), "N"}, \
  {"edit-shader", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&(options).shaders, \
   N_("Replace a shader of an event’s program"), N_("EVENT:STAGE=FILE")}, \
  {"edit-constant", 0, 0, G_OPTION_ARG_STRING_ARRAY, (void *)&(options).constants, \
   N_("Override a uniform"), N_("EVENT:NAME=X[,Y…]")}, \
  {"edit-state", 0, 0, G_OPTION_ARG_STRING_ARRAY, (void *)&(options).settings, \
   N_("Override blend, depth or cull state, as in 12:depth_test=off"), N_("EVENT:NAME=VALUE")}, \
  {"hide-draw", 0, 0, G_OPTION_ARG_STRING_ARRAY, (void *)&(options).hidden, \
   N_("Leave a draw out"), N_("EVENT")}, \
  {"edit-scope", 0, 0, G_OPTION_ARG_STRING, (void *)&(options).scope, \
   N_("What overriding and hiding apply to: draw (the default) or program"), N_("SCOPE")}, \
  {"revert-frame", 0, 0, G_OPTION_ARG_STRING, (void *)&(options).revert_frame, \
   N_("Revert the edits as frame N begins, and capture it"), "N"}
/* clang-format on */

/* Adds to a plan's `controls`, and to `frames`, the values of --frame. */
gboolean ds_edit_options_parse(DsEditOptions *options, GPtrArray *controls, GStrv *frames,
                               GError **error);

/* After the recording: fails if the edits were refused, having printed the compiler's messages. */
gboolean ds_edit_options_check(const DsEditOptions *options, DsSession *session, guint first_run,
                               GError **error);

void ds_edit_options_clear(DsEditOptions *options);

G_END_DECLS
