/* The heads-up display: when it is drawn, and what its keys do. */
#pragma once

#include "model/codec/ds-tree.h"
#include "remote/agent/ds-context.h"
#include "remote/wire/ds-key.h"

/* After a capture has read the present's image. */
void ds_hud_before_present(const DsSurface *surface);

/* Takes `hud` and `hud_counters` from a CONFIGURE command. They last until that host leaves. */
void ds_hud_configure(const DsNode *command);
void ds_hud_host_left(void);

/* From any thread: whether keys are of any interest, and whether all are the display's. */
bool ds_hud_is_listening(void);
bool ds_hud_has_keyboard(void);

/* Offers a key that has gone down. Returns whether the display took it from the program. */
bool ds_hud_press(DsKey key);
