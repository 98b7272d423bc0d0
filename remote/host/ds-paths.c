#include "config.h"

#include "remote/host/ds-paths.h"

#include <glib/gi18n-lib.h>

#include "model/ds-error.h"

static const struct {
  const char *installed; /* from the prefix */
  const char *built;     /* from the build folder */
} places[] = {
    [DS_PATH_AGENT] = {DS_AGENT_DIR "/libdrawscope-agent.so", "remote/agent/libdrawscope-agent.so"},
    [DS_PATH_DEMO] = {DS_DEMO_DIR "/drawscope-demo", "data/demo/drawscope-demo"},
    [DS_PATH_SCHEMAS] = {DS_DATA_DIR "/glib-2.0/schemas", "data"},
    [DS_PATH_ICONS] = {DS_DATA_DIR "/icons", "data/icons"},
    [DS_PATH_LOCALE] = {DS_LOCALE_DIR, "po"},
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

char *
ds_path_find(DsPath which, GError **error)
{
  g_autofree char *executable = g_file_read_link("/proc/self/exe", error);
  if (!executable)
    return NULL;

  g_autofree char *folder = g_path_get_dirname(executable);
  g_autofree char *path = NULL;
  if (g_str_has_suffix(folder, "/" DS_BIN_DIR)) {
    g_autofree char *prefix = g_strndup(folder, strlen(folder) - strlen(DS_BIN_DIR));
    path = g_canonicalize_filename(places[which].installed, prefix);
  } else {
    g_autofree char *build = find_build_folder(folder);
    path = g_canonicalize_filename(build ? places[which].built : places[which].installed,
                                   build ? build : folder);
  }

  if (g_file_test(path, G_FILE_TEST_EXISTS))
    return g_steal_pointer(&path);
  g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND,
              _("Drawscope is not fully installed: “%s” is missing"), path);
  return NULL;
}
