#include "config.h"

#include "remote/host/ds-paths.h"

#include <glib/gi18n-lib.h>
#include <sys/utsname.h>

#include "model/ds-error.h"

static const struct {
  const char *installed; /* from the prefix */
  const char *built;     /* from the build folder */
} places[] = {
    [DS_PATH_AGENT] = {DS_AGENT_DIR "/libdrawscope-agent.so", "remote/agent/libdrawscope-agent.so"},
    [DS_PATH_DEMO] = {DS_DEMO_DIR "/drawscope-demo", "data/demo/drawscope-demo"},
    [DS_PATH_SCHEMAS] = {DS_DATA_DIR "/glib-2.0/schemas", "data"},
    [DS_PATH_LOCALE] = {DS_LOCALE_DIR, "po"},
    [DS_PATH_DATA] = {DS_DATA_DIR, "data"},
};

/* The deepest executable of a build, a test, is this many folders down. */
#define BUILD_DEPTH 3

static char *
find_build_folder(const char *folder)
{
  char *candidate = g_strdup(folder);
  for (int depth = 0; depth <= BUILD_DEPTH; depth++) {
    g_autofree char *current = candidate;
    g_autofree char *marker = g_build_filename(current, "meson-info", NULL);
    g_autofree char *agent = g_build_filename(current, "remote", "agent", NULL);
    if (g_file_test(marker, G_FILE_TEST_IS_DIR) && g_file_test(agent, G_FILE_TEST_IS_DIR))
      return g_steal_pointer(&current);
    candidate = g_path_get_dirname(current);
  }
  g_free(candidate);
  return NULL;
}

/* `installed` is from the prefix, and `built` from the build folder. */
static char *
locate(const char *installed, const char *built, GError **error)
{
  g_autofree char *executable = g_file_read_link("/proc/self/exe", error);
  if (!executable)
    return NULL;

  g_autofree char *folder = g_path_get_dirname(executable);
  if (g_str_has_suffix(folder, "/" DS_BIN_DIR)) {
    g_autofree char *prefix = g_strndup(folder, strlen(folder) - strlen(DS_BIN_DIR));
    return g_canonicalize_filename(installed, prefix);
  }
  g_autofree char *build = find_build_folder(folder);
  return g_canonicalize_filename(build ? built : installed, build ? build : folder);
}

char *
ds_path_find(DsPath which, GError **error)
{
  g_autofree char *path = locate(places[which].installed, places[which].built, error);

  if (!path || g_file_test(path, G_FILE_TEST_EXISTS))
    return g_steal_pointer(&path);
  g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND,
              _("Drawscope is not fully installed: “%s” is missing"), path);
  return NULL;
}

static const char *
name_build(const char *architecture)
{
  if (g_str_has_prefix(architecture, "armv7") || g_str_equal(architecture, "armv8l"))
    return "armhf";
  return g_str_equal(architecture, "arm64") ? "aarch64" : architecture;
}

char *
ds_find_agent_for(const char *architecture, GError **error)
{
  const char *build = name_build(architecture);
  struct utsname own;

  if (uname(&own) == 0 && g_str_equal(name_build(own.machine), build))
    return ds_path_find(DS_PATH_AGENT, error);
  if (!g_str_equal(build, "aarch64") && !g_str_equal(build, "armhf")) {
    g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND,
                _("There is no agent for the architecture “%s”"), architecture);
    return NULL;
  }

  g_autofree char *installed = g_build_filename(DS_AGENT_DIR, build, "libdrawscope-agent.so", NULL);
  g_autofree char *built = g_build_filename("cross", build, places[DS_PATH_AGENT].built, NULL);
  g_autofree char *path = locate(installed, built, error);
  if (!path || g_file_test(path, G_FILE_TEST_EXISTS))
    return g_steal_pointer(&path);
  g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND,
              _("The agent for %s is missing from “%s”. Build it with ./dev cross"), build, path);
  return NULL;
}
