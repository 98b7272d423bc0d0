#include "model/ds-target.h"

const char *const ds_capture_levels[] = {"state", "pass", "draw", NULL};
const char *const ds_frame_delimiters[] = {"present", "finish", "flush", "clear",
                                           "marker",  "exit",   NULL};

G_DEFINE_INTERFACE(DsTarget, ds_target, G_TYPE_OBJECT)

static void
ds_target_default_init(DsTargetInterface *iface)
{
  GType type = G_TYPE_FROM_INTERFACE(iface);
  g_signal_new("changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new("output", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2, G_TYPE_INT,
               G_TYPE_BYTES);
  g_signal_new("notice", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
               G_TYPE_STRING);
  g_signal_new("ended", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_ERROR);
}

DsTargetState
ds_target_get_state(DsTarget *self)
{
  return DS_TARGET_GET_IFACE(self)->get_state(self);
}

const char *
ds_target_get_name(DsTarget *self)
{
  return DS_TARGET_GET_IFACE(self)->get_name(self);
}

gboolean
ds_target_is_launched(DsTarget *self)
{
  return DS_TARGET_GET_IFACE(self)->is_launched(self);
}

void
ds_target_capture(DsTarget *self, const DsCaptureRequest *request)
{
  DS_TARGET_GET_IFACE(self)->capture(self, request);
}

void
ds_target_cancel_capture(DsTarget *self)
{
  DS_TARGET_GET_IFACE(self)->cancel_capture(self);
}

void
ds_target_watch(DsTarget *self, const DsWatch *change)
{
  DS_TARGET_GET_IFACE(self)->watch(self, change);
}

const DsWatch *
ds_target_get_watch(DsTarget *self)
{
  return DS_TARGET_GET_IFACE(self)->get_watch(self);
}

void
ds_target_control(DsTarget *self, GBytes *command)
{
  DS_TARGET_GET_IFACE(self)->control(self, command);
}

void
ds_target_detach(DsTarget *self)
{
  DS_TARGET_GET_IFACE(self)->detach(self);
}

void
ds_target_end(DsTarget *self)
{
  DS_TARGET_GET_IFACE(self)->end(self);
}
