/* The Capture button with its options, which gives way to progress and Cancel during a capture. */
#pragma once

#include <adwaita.h>

#include "model/ds-target.h"

G_BEGIN_DECLS

#define DS_TYPE_CAPTURE_BUTTON (ds_capture_button_get_type())
G_DECLARE_FINAL_TYPE(DsCaptureButton, ds_capture_button, DS, CAPTURE_BUTTON, AdwBin)

/* What the options ask for. */
DsCaptureRequest ds_capture_button_get_request(DsCaptureButton *self);

void ds_capture_button_set_busy(DsCaptureButton *self, gboolean busy);
void ds_capture_button_set_progress(DsCaptureButton *self, guint events, guint64 bytes);

G_END_DECLS
