/* The commands that profile a frame and diagnose the running program. */
#include "app/ds-window-private.h"
#include "model/profile/ds-profiling.h"

static void
profile_frame(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  DsWindow *self = data;
  DsCaptureRequest request = ds_capture_button_get_request(self->capture_button);

  request.count = 1;
  self->show_next_capture = TRUE;
  ds_profiling_profile_frame(ds_profiling_get(self->selection), ds_window_get_target(self),
                             &request);
  ds_window_set_mode(self, DS_MODE_PROFILE);
  ds_selection_reveal(self->selection, "costs");
}

static void
on_capture_cancelled(DsWindow *self)
{
  ds_profiling_cancel(ds_profiling_get(self->selection), ds_window_get_target(self));
}

static void
diagnose(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  DsWindow *self = data;

  ds_profiling_diagnose(ds_profiling_get(self->selection), ds_window_get_target(self));
  ds_window_set_mode(self, DS_MODE_PROFILE);
  ds_selection_reveal(self->selection, "diagnosis");
}

static void
finish_diagnosis(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  ds_diagnoser_stop(ds_profiling_get_diagnoser(ds_profiling_get(DS_WINDOW(data)->selection)));
}

static const GActionEntry actions[] = {
    {"profile-frame", .activate = profile_frame},
    {"diagnose", .activate = diagnose},
    {"finish-diagnosis", .activate = finish_diagnosis},
};

void
ds_window_sync_profile(DsWindow *self)
{
  DsProfiling *profiling = ds_profiling_get(self->selection);
  DsTarget *target = ds_window_get_target(self);
  gboolean is_diagnosing = ds_profiling_get_diagnoser(profiling) != NULL;
  gboolean is_free = self->has_layout && target != NULL &&
                     ds_target_get_state(target) == DS_TARGET_RUNNING && !is_diagnosing;

  ds_window_enable_action(self, "profile-frame", is_free);
  ds_window_enable_action(self, "diagnose", is_free);
  ds_window_enable_action(self, "finish-diagnosis", is_diagnosing);
}

void
ds_window_init_profile(DsWindow *self)
{
  g_action_map_add_action_entries(G_ACTION_MAP(self), actions, G_N_ELEMENTS(actions), self);
  g_signal_connect_swapped(g_action_map_lookup_action(G_ACTION_MAP(self), "cancel-capture"),
                           "activate", G_CALLBACK(on_capture_cancelled), self);
  g_signal_connect_object(ds_profiling_get(self->selection), "diagnosis-changed",
                          G_CALLBACK(ds_window_sync_profile), self, G_CONNECT_SWAPPED);
}
