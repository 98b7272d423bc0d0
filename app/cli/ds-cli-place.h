/* The options that name a place in a session, which `note add` and `link` share. */
#pragma once

#include "app/cli/ds-cli.h"
#include "model/review/ds-anchor.h"

typedef struct {
  char *capture, *event, *at, *attachment, *texture, *shader, *line, *constant, *time, *run;
} DsPlaceOptions;

/* The GOptionEntry of each, then `own`, which may be NULL. */
GArray *ds_place_options_list(DsPlaceOptions *self, const GOptionEntry *own);
/* Fails unless the session has that place. With no option, it is the session itself. */
DsAnchor *ds_place_options_resolve(const DsPlaceOptions *self, DsSession *session, GError **error);
void ds_place_options_clear(DsPlaceOptions *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DsPlaceOptions, ds_place_options_clear)
