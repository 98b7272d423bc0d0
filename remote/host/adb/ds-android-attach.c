/* An app's process that was attached to, with its logcat. */
#include "config.h"

#include "remote/host/adb/ds-android-private.h"

#include <glib/gi18n-lib.h>

#include "remote/host/adb/ds-logcat.h"

#define DS_TYPE_ANDROID_ATTACH (ds_android_attach_get_type())
G_DECLARE_FINAL_TYPE(DsAndroidAttach, ds_android_attach, DS, ANDROID_ATTACH, DsLiveTarget)

struct _DsAndroidAttach {
  DsLiveTarget parent;
  DsLogcat *logcat;
  int pid;
};

G_DEFINE_FINAL_TYPE(DsAndroidAttach, ds_android_attach, DS_TYPE_LIVE_TARGET)

static void
run_began(DsLiveTarget *target, guint run)
{
  DsAndroidAttach *self = DS_ANDROID_ATTACH(target);

  ds_logcat_set_run(self->logcat, run);
  ds_logcat_follow(self->logcat, self->pid);
}

static gboolean
finish(DsLiveTarget *target, DsProgramFate fate)
{
  return ds_logcat_finish(DS_ANDROID_ATTACH(target)->logcat);
}

static void
ds_android_attach_finalize(GObject *object)
{
  ds_logcat_free(DS_ANDROID_ATTACH(object)->logcat);
  G_OBJECT_CLASS(ds_android_attach_parent_class)->finalize(object);
}

static void
ds_android_attach_class_init(DsAndroidAttachClass *class)
{
  G_OBJECT_CLASS(class)->finalize = ds_android_attach_finalize;
  DS_LIVE_TARGET_CLASS(class)->run_began = run_began;
  DS_LIVE_TARGET_CLASS(class)->finish = finish;
}

static void
ds_android_attach_init(DsAndroidAttach *self)
{
}

DsTarget *
ds_android_attach(DsMachine *machine, int pid, const DsTargetPlan *plan, DsRecorder *recorder,
                  GError **error)
{
  DsAndroidAttach *self = g_object_new(DS_TYPE_ANDROID_ATTACH, NULL);
  DsPorts ports = ds_android_get_ports(DS_ANDROID(machine));
  g_autofree char *name = g_strdup_printf(_("process %d"), pid);

  self->pid = pid;
  self->logcat = ds_logcat_new(ds_android_get_serial(DS_ANDROID(machine)), recorder);
  ds_live_target_start(DS_LIVE_TARGET(self), name, plan, recorder);
  ds_ports_link(&ports, DS_LIVE_TARGET(self), pid, 0);
  return DS_TARGET(self);
}
