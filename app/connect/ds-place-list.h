/* The connection dialog's sidebar: the kinds of target, the ADB devices as they come and go, and
 * the targets that are remembered. */
#pragma once

#include <adwaita.h>

#include "remote/host/machine/ds-address.h"

G_BEGIN_DECLS

typedef struct {
  DsTransport transport;
  char *address; /* NULL if the user has to give one, or if there is no device */
  char *title;
  char *problem; /* NULL, or why there is nothing to connect to */
} DsTargetPlace;

/* Emits "selected" when the place or its state changes, and then "activated" if that was by a click
 * or Enter. */
#define DS_TYPE_PLACE_LIST (ds_place_list_get_type())
G_DECLARE_FINAL_TYPE(DsPlaceList, ds_place_list, DS, PLACE_LIST, AdwBin)

const DsTargetPlace *ds_place_list_get_selected(DsPlaceList *self);

/* Selects this machine if there is no such place. A device is selected once it is listed. */
void ds_place_list_select(DsPlaceList *self, const char *address);

/* Remembers a host, and selects its row without a signal. */
void ds_place_list_remember(DsPlaceList *self, const DsAddress *address);

G_END_DECLS
