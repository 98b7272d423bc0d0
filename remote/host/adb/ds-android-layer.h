/* Making Android load the layer into an app, and putting the device back as it was.
 *
 * The settings that do it are global and survive a reboot. So the way back is written down on the
 * device before anything changes, and a shell there follows it as soon as the host hangs up,
 * whatever the cause. If that shell dies too, the next host to connect does it. The functions
 * block.
 */
#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

typedef struct _DsAndroidLayer DsAndroidLayer;

/* `package` must be a well-formed name. `environment` is the agent's, and may be NULL. The app is
 * stopped if it runs. On failure, the device is left as it was. Cancel only for a device that has
 * stopped answering: a change that is given up half way may land after it has been undone. */
DsAndroidLayer *ds_android_layer_install(const char *serial, const char *package,
                                         const char *const *environment, GCancellable *cancellable,
                                         GError **error);

/* Restores the device, and frees `self`. */
gboolean ds_android_layer_remove(DsAndroidLayer *self, GCancellable *cancellable, GError **error);

/* Undoes what a launch that is over has left behind. */
gboolean ds_android_layer_recover(const char *serial, GCancellable *cancellable, GError **error);

G_END_DECLS
