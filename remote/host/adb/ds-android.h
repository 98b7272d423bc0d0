/* An Android device as a machine. Its programs are apps that have the layer. To launch one, the
 * command is PACKAGE or PACKAGE/ACTIVITY, followed by options of `am start`. */
#pragma once

#include "remote/host/machine/ds-machine.h"

G_BEGIN_DECLS

#define DS_TYPE_ANDROID (ds_android_get_type())
G_DECLARE_FINAL_TYPE(DsAndroid, ds_android, DS, ANDROID, DsMachine)

/* For ds_adb_connect(). It first undoes what an earlier launch has left behind. */
DsMachine *ds_android_connect(const DsAddress *address, const DsConnectOptions *options,
                              GCancellable *cancellable, GError **error);

/* The names of the debuggable packages, sorted. Blocks. */
GStrv ds_android_list_packages(DsAndroid *self, GCancellable *cancellable, GError **error);

G_END_DECLS
