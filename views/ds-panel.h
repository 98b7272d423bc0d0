/* The base of every dockable panel: it follows the selection, and explains why it is empty. */
#pragma once

#include <adwaita.h>

#include "model/ds-selection.h"

G_BEGIN_DECLS

/* A change of session implies all the others, and a change of capture all those after it. */
typedef enum {
  DS_CHANGE_SESSION = 1 << 0,
  DS_CHANGE_CAPTURE = 1 << 1,
  DS_CHANGE_EVENT = 1 << 2,
  DS_CHANGE_RESOURCE = 1 << 3,
  DS_CHANGE_PIXEL = 1 << 4,
  DS_CHANGE_OTHER = 1 << 5, /* any other property of the selection, or the panel's own request */
  DS_CHANGE_ALL = (1 << 6) - 1,
} DsChange;

/* The "content" property takes the place of AdwBin's "child". A <child> of a subclass's template
 * becomes the content. */
#define DS_TYPE_PANEL (ds_panel_get_type())
G_DECLARE_DERIVABLE_TYPE(DsPanel, ds_panel, DS, PANEL, AdwBin)

struct _DsPanelClass {
  AdwBinClass parent_class;

  /* Called before the next paint with all that changed since the last call; the first call has
   * DS_CHANGE_ALL. Never called while the panel is hidden, or before it has a selection.
   * The exception: when the session goes away, hidden panels are told too, to let go of it. */
  void (*update)(DsPanel *self, DsChange changes);
};

/* The "selection" property. It is set once, after construction. */
DsSelection *ds_panel_get_selection(DsPanel *self);

/* Asks for update() with `changes`, as soon as the panel is in view. */
void ds_panel_queue_update(DsPanel *self, DsChange changes);

/* Asks for update() with DS_CHANGE_OTHER at each `signal` of `source`. Repeating it does nothing.
 */
void ds_panel_follow(DsPanel *self, gpointer source, const char *signal);

/* What the panel shows. Texts are plain, not markup; `hint` says what to do next and may be NULL.
 * Loading leaves the present view in place for a moment, so that quick work never flickers. */
void ds_panel_show_content(DsPanel *self);
void ds_panel_show_loading(DsPanel *self);
void ds_panel_show_empty(DsPanel *self, const char *title, const char *hint);
void ds_panel_show_no_capture(DsPanel *self);
void ds_panel_show_failed(DsPanel *self, const char *title, const GError *error);

/* Brings the panel with this id into view, in the window that holds `widget`. */
void ds_panel_present(GtkWidget *widget, const char *id);

/* Shows a short plain message in the window that holds `widget`. */
void ds_panel_toast(GtkWidget *widget, const char *text);

G_END_DECLS
