#include "config.h"

#include "remote/host/adb/ds-android-layer.h"

#include <glib/gi18n-lib.h>

#include "model/ds-error.h"
#include "remote/host/adb/ds-adb-command.h"
#include "remote/host/adb/ds-adb.h"
#include "remote/host/ds-paths.h"
#include "remote/wire/ds-android.h"
#include "remote/wire/ds-wire.h"

#define FOLDER "/data/local/tmp/drawscope"
#define OWNER FOLDER "/owner" /* the pid of the keeper */
#define UNDO FOLDER "/undo"
#define UNSET "null" /* as `settings get` has it */

/* "Launch Again" starts while the launch before it is still ending. */
#define OWNER_WAIT_SECONDS "15"

#define SHELL_FUNCTIONS                                                                            \
  "undo() { { [ ! -f " UNDO " ] || sh " UNDO "; } && rm -rf " FOLDER "; }\n"                       \
  "is_owned() { owner=$(cat " OWNER " 2>/dev/null) && [ \"$owner\" != $$ ] &&\n"                   \
  "  grep -qs is_owned \"/proc/$owner/cmdline\"; }\n"

/* Prints its pid once the device is its own, and restores it when its input ends. */
static const char keeper_script[] =
    SHELL_FUNCTIONS "waited=0\n"
                    "while is_owned; do\n"
                    "  [ $((waited += 1)) -le $((" OWNER_WAIT_SECONDS " * 10)) ] || exit 0\n"
                    "  sleep 0.1\n"
                    "done\n"
                    "trap '' HUP PIPE\n"
                    "undo >&2 && mkdir -p " FOLDER " || exit\n"
                    "(set -C; echo $$ >" OWNER ") || exit 0\n"
                    "echo $$\n"
                    "read -r line\n"
                    "said=$(undo 2>&1) || { echo \"$said\" >&2; exit 1; }\n";

/* A setting that somebody has changed since is theirs. */
static const char undo_head[] =
    "restore() {\n"
    "  now=$(settings get global \"$1\") || exit\n"
    "  [ \"$now\" = \"$2\" ] || return 0\n"
    "  if [ \"$3\" = " UNSET " ]; then settings delete global \"$1\" >/dev/null\n"
    "  else settings put global \"$1\" \"$3\"; fi\n"
    "  [ \"$(settings get global \"$1\")\" = \"$3\" ] || { echo \"$1 is still $2\" >&2; exit 1; }\n"
    "}\n";

enum {
  ENABLED,
  APP,
  LAYERS,
  N_SETTINGS
};

static const char *const setting_names[N_SETTINGS] = {"enable_gpu_debug_layers", "gpu_debug_app",
                                                      "gpu_debug_layers_gles"};

struct _DsAndroidLayer {
  char *serial, *package;
  GSocketConnection *keeper;
  int keeper_pid;
  char *old[N_SETTINGS], *wanted[N_SETTINGS];
};

gboolean
ds_android_layer_recover(const char *serial, GCancellable *cancellable, GError **error)
{
  g_autofree char *output = ds_adb_run(serial, cancellable, error,
                                       SHELL_FUNCTIONS "[ ! -f " UNDO " ] || is_owned || undo");
  return output != NULL;
}

static char *
ask_abi(const DsAndroidLayer *self, GCancellable *cancellable, GError **error)
{
  /* An app with no native code has no ABI of its own. */
  g_autofree char *abi =
      ds_adb_run(self->serial, cancellable, error,
                 "{ dumpsys package %s | sed -n 's/^ *primaryCpuAbi=//p' | grep -v '^null'\n"
                 "getprop ro.product.cpu.abi; } | sed -n 1p",
                 self->package);
  return abi ? g_strcanon(g_steal_pointer(&abi), G_CSET_a_2_z G_CSET_DIGITS "-_", '_') : NULL;
}

static GBytes *
load_layer(const char *abi, GError **error)
{
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_autofree char *own = ds_path_find(DS_PATH_DATA, NULL);

  if (own)
    g_strv_builder_add(builder, own);
  g_strv_builder_add(builder, g_get_user_data_dir());
  g_strv_builder_addv(builder, (const char **)g_get_system_data_dirs());

  g_auto(GStrv) folders = g_strv_builder_end(builder);
  for (char **folder = folders; *folder; folder++) {
    g_autoptr(GFile) file =
        g_file_new_build_filename(*folder, "drawscope", "android", abi, DS_ANDROID_LAYER, NULL);
    if (g_file_query_exists(file, NULL))
      return g_file_load_bytes(file, NULL, NULL, error);
  }
  g_set_error(error, DS_ERROR, DS_ERROR_CANNOT_INSPECT,
              _("There is no layer for %s. Build it with the NDK, as docs/android.md describes, "
                "and put it in %s/drawscope/android/%s"),
              abi, g_get_user_data_dir(), abi);
  return NULL;
}

static gboolean
check_package(const DsAndroidLayer *self, GCancellable *cancellable, GError **error)
{
  g_autoptr(GError) cause = NULL;
  g_autofree char *output =
      ds_adb_run(self->serial, cancellable, &cause, "run-as %s true", self->package);

  if (output)
    return TRUE;
  if (cause->domain != DS_ERROR || cause->code != DS_ERROR_PROGRAM_FAILED)
    g_propagate_error(error, g_steal_pointer(&cause));
  else if (strstr(cause->message, "not debuggable"))
    g_set_error(error, DS_ERROR, DS_ERROR_CANNOT_INSPECT,
                _("“%s” is not debuggable, so Android loads no layer into it. Install a build with "
                  "android:debuggable=\"true\""),
                self->package);
  else if (strstr(cause->message, "unknown"))
    g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND, _("The package “%s” is not installed on %s"),
                self->package, self->serial);
  else
    g_set_error(error, DS_ERROR, DS_ERROR_CANNOT_INSPECT, _("Cannot act as “%s”: %s"),
                self->package, cause->message);
  return FALSE;
}

static gboolean
start_keeper(DsAndroidLayer *self, GCancellable *cancellable, GError **error)
{
  g_autoptr(GSocketConnection) keeper =
      ds_adb_command_start(self->serial, keeper_script, cancellable, error);
  g_autoptr(GString) said = g_string_new(NULL);
  DsAdbPacket kind = DS_ADB_STDERR;
  gsize start = 0;

  while (keeper && kind == DS_ADB_STDERR) {
    start = said->len;
    if (!ds_adb_command_read(keeper, &kind, said, cancellable, error))
      return FALSE;
  }
  if (kind == DS_ADB_STDOUT) {
    self->keeper_pid = (int)g_ascii_strtoll(said->str + start, NULL, 10);
    self->keeper = g_steal_pointer(&keeper);
  } else if (keeper && said->str[start] == 0) {
    g_set_error(error, DS_ERROR, DS_ERROR_BUSY,
                _("Drawscope has already launched an app on %s, and Android has layer settings for "
                  "only one. Stop that app or detach from it"),
                self->serial);
  } else if (keeper) {
    g_autofree char *text = g_utf8_make_valid(said->str, (gssize)strcspn(said->str, "\n"));
    g_set_error(error, DS_ERROR, DS_ERROR_FAILED, _("Cannot prepare %s: %s"), self->serial, text);
  }
  return self->keeper != NULL;
}

static gboolean
choose_settings(DsAndroidLayer *self, GCancellable *cancellable, GError **error)
{
  for (int i = 0; i < N_SETTINGS; i++) {
    self->old[i] =
        ds_adb_run(self->serial, cancellable, error, "settings get global %s", setting_names[i]);
    if (!self->old[i]) {
      g_prefix_error(error, _("Cannot read the setting %s: "), setting_names[i]);
      return FALSE;
    }
  }

  /* Layers that the app has already stay, between the agent and the driver. */
  const char *others = self->old[LAYERS];
  gboolean has_others = g_str_equal(self->old[ENABLED], "1") &&
                        g_str_equal(self->old[APP], self->package) && *others &&
                        !g_str_equal(others, UNSET);
  self->wanted[ENABLED] = g_strdup("1");
  self->wanted[APP] = g_strdup(self->package);
  self->wanted[LAYERS] = has_others && strstr(others, DS_ANDROID_LAYER)
                             ? g_strdup(others)
                             : g_strconcat(DS_ANDROID_LAYER, has_others ? ":" : NULL, others, NULL);
  return TRUE;
}

static gboolean
push_text(const DsAndroidLayer *self, const GString *text, const char *path,
          GCancellable *cancellable, GError **error)
{
  g_autoptr(GBytes) bytes = g_bytes_new(text->str, text->len);
  return ds_adb_push(self->serial, bytes, path, 0400, cancellable, error);
}

static gboolean
write_undo(const DsAndroidLayer *self, GCancellable *cancellable, GError **error)
{
  g_autoptr(GString) script = g_string_new(undo_head);

  for (int i = 0; i < N_SETTINGS; i++) {
    g_autofree char *wanted = g_shell_quote(self->wanted[i]);
    g_autofree char *old = g_shell_quote(self->old[i]);
    g_string_append_printf(script, "restore %s %s %s\n", setting_names[i], wanted, old);
  }
  /* The user may have set the layer up by hand, and the app may have been uninstalled. */
  g_string_append_printf(script, "run-as %s rm -f " DS_ANDROID_ENVIRONMENT " %s || true\n",
                         self->package,
                         strstr(self->old[LAYERS], DS_ANDROID_LAYER) ? "" : DS_ANDROID_LAYER);
  return push_text(self, script, UNDO, cancellable, error);
}

static gboolean
copy_files(const DsAndroidLayer *self, GBytes *layer, const char *const *environment,
           GCancellable *cancellable, GError **error)
{
  g_autoptr(GString) text = g_string_new(NULL);

  /* The app waits at its first context for a host, but only while the keeper lives. */
  g_string_append_printf(text, DS_ENV_LAUNCH "=%d-android\n", self->keeper_pid);
  for (const char *const *entry = environment; entry && *entry; entry++)
    g_string_append_printf(text, "%s\n", *entry);
  if (!push_text(self, text, FOLDER "/" DS_ANDROID_ENVIRONMENT, cancellable, error) ||
      !ds_adb_push(self->serial, layer, FOLDER "/" DS_ANDROID_LAYER, 0400, cancellable, error))
    return FALSE;

  /* Through a pipe, because the app may not be allowed to read the shell's files. */
  g_autofree char *output = ds_adb_run(
      self->serial, cancellable, error,
      "am force-stop %1$s && for file in " DS_ANDROID_LAYER " " DS_ANDROID_ENVIRONMENT "; do\n"
      "  cat " FOLDER "/$file | run-as %1$s sh -c \"rm -f $file && cat >$file\" || exit\n"
      "done",
      self->package);
  if (!output)
    g_prefix_error(error, _("Cannot install the layer in “%s”: "), self->package);
  return output != NULL;
}

static gboolean
apply_settings(const DsAndroidLayer *self, GCancellable *cancellable, GError **error)
{
  for (int i = 0; i < N_SETTINGS; i++) {
    g_autofree char *quoted = g_shell_quote(self->wanted[i]);
    g_autofree char *value = ds_adb_run(self->serial, cancellable, error,
                                        "settings put global %1$s %2$s && settings get global %1$s",
                                        setting_names[i], quoted);
    if (!value) {
      g_prefix_error(error, _("Cannot change the setting %s: "), setting_names[i]);
      return FALSE;
    }
    if (!g_str_equal(value, self->wanted[i])) {
      g_set_error(error, DS_ERROR, DS_ERROR_CANNOT_INSPECT,
                  _("%s ignores the setting %s, which is still “%s”. Some devices need “USB "
                    "debugging (Security settings)” or “Disable permission monitoring” in their "
                    "developer options"),
                  self->serial, setting_names[i], value);
      return FALSE;
    }
  }
  return TRUE;
}

DsAndroidLayer *
ds_android_layer_install(const char *serial, const char *package, const char *const *environment,
                         GCancellable *cancellable, GError **error)
{
  DsAndroidLayer *self = g_new0(DsAndroidLayer, 1);

  self->serial = g_strdup(serial);
  self->package = g_strdup(package);
  g_autofree char *abi =
      check_package(self, cancellable, error) ? ask_abi(self, cancellable, error) : NULL;
  g_autoptr(GBytes) layer = abi ? load_layer(abi, error) : NULL;

  if (layer && start_keeper(self, cancellable, error) &&
      choose_settings(self, cancellable, error) && write_undo(self, cancellable, error) &&
      copy_files(self, layer, environment, cancellable, error) &&
      apply_settings(self, cancellable, error))
    return self;
  ds_android_layer_remove(self, cancellable, NULL);
  return NULL;
}

gboolean
ds_android_layer_remove(DsAndroidLayer *self, GCancellable *cancellable, GError **error)
{
  g_autofree char *output =
      self->keeper && ds_adb_command_write(self->keeper, "\n", 1, cancellable, NULL)
          ? ds_adb_command_finish(self->keeper, cancellable, NULL)
          : NULL;
  gboolean restored = output || !self->keeper;

  g_clear_object(&self->keeper);
  if (!restored)
    restored = ds_android_layer_recover(self->serial, cancellable, error);
  for (int i = 0; i < N_SETTINGS; i++) {
    g_free(self->old[i]);
    g_free(self->wanted[i]);
  }
  g_free(self->serial);
  g_free(self->package);
  g_free(self);
  return restored;
}
