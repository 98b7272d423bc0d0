/* The devices that the adb server knows, and what keeps one from being used. The functions block.
 */
#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

typedef struct {
  char *serial;
  char *state; /* the server's word: "device" when it is ready */
  char *model; /* NULL if unknown */
} DsAdbDevice;

/* DsAdbDevice, by serial. */
GPtrArray *ds_adb_list_devices(GCancellable *cancellable, GError **error);

/* The same, once the list differs from `known`, which may be NULL. */
GPtrArray *ds_adb_wait_for_devices(GPtrArray *known, GCancellable *cancellable, GError **error);

/* From the answer to "host:devices-l". */
GPtrArray *ds_adb_parse_devices(const char *answer);

/* What the user can do about a device that is not ready; NULL if it is. */
char *ds_adb_device_dup_problem(const DsAdbDevice *device);

/* The device that is meant, if it is ready. With no `serial`, that is ANDROID_SERIAL or else the
 * only one. */
const DsAdbDevice *ds_adb_choose_device(GPtrArray *devices, const char *serial, GError **error);

G_END_DECLS
