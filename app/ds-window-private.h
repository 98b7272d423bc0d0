/* What the files that make up DsWindow share. */
#pragma once

#include "app/dock/ds-dock.h"
#include "app/ds-banner.h"
#include "app/ds-capture-button.h"
#include "app/ds-document.h"
#include "app/ds-status-bar.h"
#include "app/ds-window.h"
#include "model/ds-selection.h"
#include "model/ds-worker.h"
#include "views/conditions/ds-time-bar.h"

G_BEGIN_DECLS

/* What is to happen once the user has settled what becomes of an unsaved recording. */
typedef enum {
  DS_NEXT_NOTHING,
  DS_NEXT_LOAD,
  DS_NEXT_START_PAGE,
  DS_NEXT_QUIT,
} DsNext;

struct _DsWindow {
  AdwApplicationWindow parent_instance;

  DsDocument *document;
  DsSelection *selection;
  DsWorker *capture_loader;
  DsWorker *preview_loader;   /* of the picture that is shown while the first capture loads */
  DsWorker *other_opener;     /* of a session to compare with */
  gboolean show_next_capture; /* the user asked for the capture that is on its way */
  gboolean raise_on_capture;

  DsNext next;
  DsSource *next_source;
  DsSource *last_program;
  DsMachine *last_machine; /* NULL for this one */
  DsWorker *device_search;
  gboolean loading;

  DsMode mode;
  GVariant *preset; /* the dock as the mode's preset left it; NULL if the user's was loaded */
  gboolean has_layout;

  GtkStack *pages;
  GtkStack *title_stack;
  GtkLabel *document_label;
  GtkPicture *waiting_picture;
  GtkLabel *waiting_title;
  GtkLabel *waiting_notice;
  GtkWidget *waiting_stop;
  GtkWidget *live_controls;
  GtkWidget *save_button;
  GtkWidget *stop_button;
  DsCaptureButton *capture_button;
  DsTimeBar *time_bar;
  DsBanner *target_banner;
  DsBanner *capture_banner;
  DsDock *dock;
  DsStatusBar *status_bar;
  GtkMenuButton *main_menu;
  GtkBox *mode_buttons;
  GMenu *controls_menu;
  GMenu *modes_menu;
  GMenu *panels_menu;
};

/* ds-window.c */
void ds_window_set_document(DsWindow *self, DsDocument *document, gboolean keep_old);
void ds_window_sync(DsWindow *self);
/* NULL unless a program is being recorded. */
DsTarget *ds_window_get_target(DsWindow *self);
/* Once the document has a new target. */
void ds_window_follow_target(DsWindow *self);

/* connect/ds-window-connect.c */
void ds_window_ask_connect(DsWindow *self);

/* ds-window-actions.c */
void ds_window_init_actions(DsWindow *self);
void ds_window_sync_actions(DsWindow *self);
void ds_window_enable_action(DsWindow *self, const char *name, gboolean enabled);
void ds_window_set_action_state(DsWindow *self, const char *name, GVariant *state);

/* ds-window-captures.c */
void ds_window_init_captures(DsWindow *self);
/* Number 0 is the last one. */
void ds_window_select_capture(DsWindow *self, guint number);
/* Opens one that is loaded already in the frame debugger. */
void ds_window_show_capture(DsWindow *self, DsCapture *capture);
void ds_window_drop_preview(DsWindow *self);
void ds_window_capture_finished(DsWindow *self, guint number);

/* ds-window-compare.c */
void ds_window_init_compare(DsWindow *self);
void ds_window_sync_compare(DsWindow *self);
/* Carries out "next-draw" or its like in the Compare mode, and else returns false. */
gboolean ds_window_step_comparison(DsWindow *self, const char *action);

/* ds-window-controls.c */
void ds_window_init_controls(DsWindow *self);

/* ds-window-edits.c */
void ds_window_init_edits(DsWindow *self);

/* ds-window-files.c */
void ds_window_ask_open(DsWindow *self);
void ds_window_ask_save(DsWindow *self);
void ds_window_leave_document(DsWindow *self, DsNext next);
/* `details` may be NULL. */
void ds_window_show_error(DsWindow *self, const char *heading, const GError *error,
                          const char *details);

/* ds-window-layout.c */
void ds_window_init_layout(DsWindow *self);
void ds_window_set_mode(DsWindow *self, DsMode mode);
void ds_window_save_layout(DsWindow *self);

/* ds-window-profile.c */
void ds_window_init_profile(DsWindow *self);
void ds_window_sync_profile(DsWindow *self);

/* ds-window-review.c */
void ds_window_init_review(DsWindow *self);
void ds_window_sync_review(DsWindow *self);
/* Goes on to a note's place, if that is why a capture was loaded. */
void ds_window_finish_travel(DsWindow *self);
/* For when the session has gained something other than by recording. */
void ds_window_reread(DsWindow *self);

/* ds-window-share.c */
void ds_window_init_sharing(DsWindow *self);

G_END_DECLS
