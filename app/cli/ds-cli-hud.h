/* The options for the heads-up display, which `run` and `record` share. */
#pragma once

#include "app/cli/ds-cli.h"

G_BEGIN_DECLS

typedef struct {
  gboolean on;
  GStrv counters;
  char *key;
} DsHudOptions;

/* clang-format off */
#define DS_HUD_OPTION_ENTRIES(options) \
  {"hud", 0, 0, G_OPTION_ARG_NONE, &(options).on, \
   N_("Draw the heads-up display over the program"), NULL}, \
  {"hud-counter", 0, 0, G_OPTION_ARG_STRING_ARRAY, (void *)&(options).counters, \
   N_("Graph these counters on it; implies --hud"), "ID[,ID…]"}, \
  {"hud-key", 0, 0, G_OPTION_ARG_STRING, (void *)&(options).key, \
   N_("The key that gives it the keyboard (default: Shift+F12); implies --hud"), N_("KEY")}
/* clang-format on */

/* Checks them, and puts the key where a program that is `launched` from here finds it. */
gboolean ds_hud_options_apply(DsHudOptions *options, gboolean launched, GError **error);
void ds_hud_options_clear(DsHudOptions *options);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DsHudOptions, ds_hud_options_clear)

G_END_DECLS
