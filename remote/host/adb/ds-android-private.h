/* What listing, attaching and launching share on Android. */
#pragma once

#include "remote/host/adb/ds-android.h"
#include "remote/host/machine/ds-ports.h"

G_BEGIN_DECLS

const char *ds_android_get_serial(DsAndroid *self);
DsPorts ds_android_get_ports(DsAndroid *self);
gboolean ds_android_is_package_name(const char *text);

/* DsProgram. With `seen`, a set of strings, only those that it has not had before. Blocks. */
GPtrArray *ds_android_find_programs(DsAndroid *self, GHashTable *seen, GCancellable *cancellable,
                                    GError **error);

DsTarget *ds_android_attach(DsMachine *machine, int pid, const DsTargetPlan *plan,
                            DsRecorder *recorder, GError **error);
DsTarget *ds_android_launch(DsMachine *machine, const DsCommandLine *command,
                            const DsTargetPlan *plan, DsRecorder *recorder, GError **error);

G_END_DECLS
