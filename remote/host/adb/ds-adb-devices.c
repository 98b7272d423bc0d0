#include "config.h"

#include "remote/host/adb/ds-adb-devices.h"

#include <glib/gi18n-lib.h>

#include "model/ds-error.h"
#include "remote/host/adb/ds-adb.h"

/* The server does not announce every change: not the one from offline to unauthorized, for one. */
#define POLL_INTERVAL G_TIME_SPAN_SECOND

static const struct {
  const char *state;
  const char *problem;
} problems[] = {
    {"unauthorized", N_("%s has not authorized this computer. Unlock it and accept “Allow USB "
                        "debugging”; if it does not ask, plug it in again")},
    {"offline", N_("%s is offline. Plug it in again, or run “adb reconnect offline”")},
    {"no permissions", N_("You may not open the USB device of %s. Install Android’s udev rules, "
                          "join the group “plugdev”, and plug it in again")},
    {"authorizing", N_("%s is still connecting; try again in a moment")},
    {"connecting", N_("%s is still connecting; try again in a moment")},
};

static void
device_free(gpointer data)
{
  DsAdbDevice *device = data;

  g_free(device->serial);
  g_free(device->state);
  g_free(device->model);
  g_free(device);
}

static int
compare_serials(gconstpointer a, gconstpointer b)
{
  return strcmp((*(DsAdbDevice *const *)a)->serial, (*(DsAdbDevice *const *)b)->serial);
}

GPtrArray *
ds_adb_parse_devices(const char *answer)
{
  /* A serial may hold spaces, so the state is found by its word. */
  g_autoptr(GRegex) pattern = g_regex_new(
      "^(.+?)[ \\t]+(device|offline|unauthorized|authorizing|connecting|no permissions|bootloader|"
      "recovery|rescue|sideload|host|detached|unknown)(?= |$)(?:.* model:(\\S+))?",
      G_REGEX_MULTILINE, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  GPtrArray *devices = g_ptr_array_new_with_free_func(device_free);

  for (g_regex_match(pattern, answer, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    DsAdbDevice *device = g_new0(DsAdbDevice, 1);

    device->serial = g_match_info_fetch(match, 1);
    device->state = g_match_info_fetch(match, 2);
    if (g_match_info_get_match_count(match) > 3)
      device->model = g_strdelimit(g_match_info_fetch(match, 3), "_", ' ');
    g_ptr_array_add(devices, device);
  }
  g_ptr_array_sort(devices, compare_serials);
  return devices;
}

GPtrArray *
ds_adb_list_devices(GCancellable *cancellable, GError **error)
{
  g_autofree char *answer = ds_adb_query("host:devices-l", cancellable, error);
  return answer ? ds_adb_parse_devices(answer) : NULL;
}

static gboolean
is_same_list(GPtrArray *a, GPtrArray *b)
{
  for (guint i = 0; a->len == b->len && i < a->len; i++) {
    const DsAdbDevice *first = a->pdata[i], *second = b->pdata[i];
    if (!g_str_equal(first->serial, second->serial) || !g_str_equal(first->state, second->state))
      return FALSE;
  }
  return a->len == b->len;
}

GPtrArray *
ds_adb_wait_for_devices(GPtrArray *known, GCancellable *cancellable, GError **error)
{
  g_autoptr(GSocketConnection) news = ds_adb_open(NULL, "host:track-devices", cancellable, error);

  while (news) {
    g_autoptr(GPtrArray) devices = ds_adb_list_devices(cancellable, error);
    if (!devices || !known || !is_same_list(known, devices))
      return g_steal_pointer(&devices);

    if (g_socket_condition_timed_wait(g_socket_connection_get_socket(news), G_IO_IN, POLL_INTERVAL,
                                      cancellable, NULL)) {
      g_autofree char *announcement = ds_adb_read_answer(news, cancellable, error);
      if (!announcement)
        break;
    }
  }
  return NULL;
}

char *
ds_adb_device_dup_problem(const DsAdbDevice *device)
{
  if (g_str_equal(device->state, "device"))
    return NULL;
  for (gsize i = 0; i < G_N_ELEMENTS(problems); i++)
    if (g_str_equal(device->state, problems[i].state))
      return g_strdup_printf(_(problems[i].problem), device->serial);
  return g_strdup_printf(_("%s is in the state “%s”; start its system first"), device->serial,
                         device->state);
}

static char *
join_serials(GPtrArray *devices)
{
  GString *text = g_string_new(NULL);

  for (guint i = 0; i < devices->len; i++)
    g_string_append_printf(text, i ? ", %s" : "%s", ((DsAdbDevice *)devices->pdata[i])->serial);
  return g_string_free(text, FALSE);
}

const DsAdbDevice *
ds_adb_choose_device(GPtrArray *devices, const char *serial, GError **error)
{
  g_autofree char *serials = join_serials(devices);
  const DsAdbDevice *chosen = NULL;

  if (!serial || !*serial)
    serial = g_getenv("ANDROID_SERIAL");
  if (serial && !*serial)
    serial = NULL;
  for (guint i = 0; i < devices->len; i++)
    if (serial ? g_str_equal(((DsAdbDevice *)devices->pdata[i])->serial, serial)
               : devices->len == 1)
      chosen = devices->pdata[i];

  g_autofree char *problem = chosen ? ds_adb_device_dup_problem(chosen) : NULL;
  if (problem)
    g_set_error_literal(error, DS_ERROR, DS_ERROR_REFUSED, problem);
  else if (chosen)
    return chosen;
  else if (devices->len == 0)
    g_set_error_literal(error, DS_ERROR, DS_ERROR_NOT_FOUND,
                        _("adb sees no device. Plug one in and turn on USB debugging, or run “adb "
                          "connect HOST”"));
  else if (serial)
    g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND, _("adb sees no device “%s”, only %s"), serial,
                serials);
  else
    g_set_error(error, DS_ERROR, DS_ERROR_INVALID,
                _("There are several devices; choose one with adb://SERIAL: %s"), serials);
  return NULL;
}
