/* Live editing: the host's requests, and the edits that are in effect. See docs/live-editing.md. */
#pragma once

#include "remote/agent/gl/ds-function.h"
#include "remote/agent/link/ds-topic.h"

extern const DsTopic ds_edit_topic;

/* These run with the capture lock held. Edits change only between frames, before the frame's hooks
 * and capture are settled. */
void ds_edits_begin_frame(void);

/* As a capture takes an event: remembers a draw so that it can be edited later, and adds to
 * `fields` the edits that apply to it. */
void ds_edits_note_event(const DsCall *call, DsRole role, unsigned event, DsBuffer *fields);
