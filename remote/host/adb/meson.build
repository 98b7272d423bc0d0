host_sources += files(
  'ds-adb-command.c',
  'ds-adb-connect.c',
  'ds-adb-devices.c',
  'ds-adb.c',
  'ds-android-attach.c',
  'ds-android-launch.c',
  'ds-android-layer.c',
  'ds-android.c',
  'ds-logcat.c',
)
