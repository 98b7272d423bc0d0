/* Shows a paused frame only up to one event.
 *
 * The program draws all of its frame, so nothing that it reads back changes. The image that the
 * event drew to is read as the event leaves it, and put over the window for the present. */
#pragma once

#include "remote/agent/ds-context.h"

/* From any thread, for the frames to come. 0 shows them whole. */
void ds_cut_set(unsigned event);

/* Whether the last frame lacked that event, or its image could not be read. */
bool ds_cut_is_missing(void);

void ds_cut_before_present(const DsSurface *surface);
