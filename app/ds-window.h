/* The workbench window: one document, one selection, and the panels that show them. */
#pragma once

#include <adwaita.h>

#include "app/ds-source.h"

G_BEGIN_DECLS

#define DS_TYPE_WINDOW (ds_window_get_type())
G_DECLARE_FINAL_TYPE(DsWindow, ds_window, DS, WINDOW, AdwApplicationWindow)

/* Each asks first about an unsaved recording, and keeps what is open if the new one fails. */
void ds_window_load(DsWindow *self, DsSource *source);
void ds_window_open_or_launch(DsWindow *self, const char *const *argv);
void ds_window_launch_demo(DsWindow *self);
/* False unless the arguments are a reference, a session and a reference, or a file's URI. */
gboolean ds_window_open_reference(DsWindow *self, const char *const *argv);

/* The same, but that a program which the open session has recorded goes on in it. */
void ds_window_attach(DsWindow *self, DsSource *source);

/* For start-up: attaches to the program on an ADB device, if there is just one and the user has
 * begun nothing else meanwhile. It says nothing otherwise. */
void ds_window_look_for_programs(DsWindow *self);

/* For a signal: an unsaved recording is kept, for the next start page to offer. */
void ds_window_close_unasked(DsWindow *self);

G_END_DECLS
