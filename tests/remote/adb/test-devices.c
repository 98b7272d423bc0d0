/* The states and serial numbers that only real hardware would make a server report. */
#include "model/ds-error.h"
#include "remote/host/adb/ds-adb-devices.h"

static const char answer[] =
    "R58M               device usb:1-4 product:a52 model:SM_A525F device:a52 transport_id:3\n"
    "0A11               no permissions (missing udev rules? user is in the plugdev group); see "
    "[http://developer.android.com/tools/device.html] usb:1-2 transport_id:2\n"
    "adb-7 (2)._adb-tls-connect._tcp offline transport_id:4\n"
    "ZX1                recovery usb:1-1 transport_id:5\n";

static void
check_refusal(GPtrArray *devices, const char *serial, int code, const char *words)
{
  g_autoptr(GError) error = NULL;

  g_assert_null(ds_adb_choose_device(devices, serial, &error));
  g_assert_error(error, DS_ERROR, code);
  g_assert_nonnull(strstr(error->message, words));
}

static void
test_each_state_has_its_advice(void)
{
  g_autoptr(GPtrArray) devices = ds_adb_parse_devices(answer);

  g_assert_cmpuint(devices->len, ==, 4);
  g_assert_cmpstr(ds_adb_choose_device(devices, "R58M", NULL)->model, ==, "SM A525F");
  check_refusal(devices, "0A11", DS_ERROR_REFUSED, "udev");
  check_refusal(devices, "adb-7 (2)._adb-tls-connect._tcp", DS_ERROR_REFUSED, "offline");
  check_refusal(devices, "ZX1", DS_ERROR_REFUSED, "recovery");
  check_refusal(devices, "R58", DS_ERROR_NOT_FOUND, "only 0A11, R58M");
}

static void
test_the_only_device_is_the_default(void)
{
  g_autoptr(GPtrArray) none = ds_adb_parse_devices("");
  g_autoptr(GPtrArray) one = ds_adb_parse_devices("board\tdevice\n");
  g_autoptr(GPtrArray) several = ds_adb_parse_devices(answer);

  g_unsetenv("ANDROID_SERIAL");
  check_refusal(none, NULL, DS_ERROR_NOT_FOUND, "USB debugging");
  g_assert_cmpstr(ds_adb_choose_device(one, NULL, NULL)->serial, ==, "board");
  check_refusal(several, NULL, DS_ERROR_INVALID, "adb://SERIAL");
  g_setenv("ANDROID_SERIAL", "R58M", TRUE);
  g_assert_cmpstr(ds_adb_choose_device(several, NULL, NULL)->serial, ==, "R58M");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/adb/each-state-has-its-advice", test_each_state_has_its_advice);
  g_test_add_func("/adb/the-only-device-is-the-default", test_the_only_device_is_the_default);
  return g_test_run();
}
