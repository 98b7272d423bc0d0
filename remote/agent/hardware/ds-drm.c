/* The format of fdinfo is in the kernel's Documentation/gpu/drm-usage-stats.rst. */
#include "remote/agent/hardware/ds-drm.h"

#include "remote/agent/hardware/ds-probe.h"

#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

_Atomic int ds_drm_own_fd = -1;

bool
ds_drm_identify(int fd, DsDrmFile *file)
{
  static const char folder[] = "/dev/dri/";
  char path[40], target[sizeof folder + DS_MAX_DRM_NAME - 1] = "";
  snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
  if (readlink(path, target, sizeof target - 1) <= 0 || !ds_starts_with(target, folder))
    return false;
  file->fd = fd;
  memcpy(file->node, target + strlen(folder), sizeof file->node);
  return *file->node != '\0';
}

size_t
ds_drm_list(DsDrmFile files[DS_MAX_DRM_FILES])
{
  size_t count = 0;
  DIR *folder = opendir("/proc/self/fd");
  if (!folder)
    return 0;
  for (const struct dirent *entry; count < DS_MAX_DRM_FILES && (entry = readdir(folder));) {
    const char *name = entry->d_name;
    int fd = ds_parse_digits(&name);
    count += !*name && fd != ds_drm_own_fd && ds_drm_identify(fd, &files[count]);
  }
  closedir(folder);
  return count;
}

const DsDrmEngine *
ds_drm_engine(const DsDrmClient *client, const char *name)
{
  for (size_t i = 0; i < client->n_engines; i++)
    if (strcmp(client->engines[i].name, name) == 0)
      return &client->engines[i];
  return NULL;
}

static DsDrmEngine *
add_engine(DsDrmClient *client, const char *name)
{
  DsDrmEngine *engine = (DsDrmEngine *)ds_drm_engine(client, name);
  if (!engine && client->n_engines < DS_MAX_DRM_ITEMS && strlen(name) < DS_MAX_DRM_NAME) {
    engine = &client->engines[client->n_engines++];
    snprintf(engine->name, sizeof engine->name, "%.31s", name);
  }
  return engine;
}

static bool
parse_engine(DsDrmClient *client, const char *key, uint64_t number)
{
  static const struct {
    const char *prefix;
    size_t field;
  } keys[] = {
      {"drm-engine-capacity-", offsetof(DsDrmEngine, capacity)},
      {"drm-engine-", offsetof(DsDrmEngine, nanoseconds)},
      {"drm-cycles-", offsetof(DsDrmEngine, cycles)},
      {"drm-total-cycles-", offsetof(DsDrmEngine, total_cycles)},
  };
  for (size_t i = 0; i < DS_COUNT_OF(keys); i++) {
    if (!ds_starts_with(key, keys[i].prefix))
      continue;
    DsDrmEngine *engine = add_engine(client, key + strlen(keys[i].prefix));
    if (engine) {
      memcpy((char *)engine + keys[i].field, &number, sizeof number);
      engine->has_time |= keys[i].field == offsetof(DsDrmEngine, nanoseconds);
    }
    return true;
  }
  return false;
}

static void
parse_region(DsDrmClient *client, const char *key, uint64_t number, const char *unit)
{
  /* From worst to best: all that is allocated, then the old and new names for what is resident. */
  static const char *const prefixes[] = {"drm-total-", "drm-memory-", "drm-resident-"};
  for (int rank = 0; rank < (int)DS_COUNT_OF(prefixes); rank++) {
    if (!ds_starts_with(key, prefixes[rank]))
      continue;
    const char *name = key + strlen(prefixes[rank]);
    size_t at = 0;
    while (at < client->n_regions && strcmp(client->regions[at].name, name) != 0)
      at++;
    if (at == DS_MAX_DRM_ITEMS || strlen(name) >= DS_MAX_DRM_NAME ||
        client->regions[at].rank > rank)
      return;
    DsDrmRegion *region = &client->regions[at];
    client->n_regions += at == client->n_regions;
    snprintf(region->name, sizeof region->name, "%.31s", name);
    region->rank = rank;
    region->bytes = number << (strstr(unit, "KiB") ? 10 : strstr(unit, "MiB") ? 20 : 0);
  }
}

static void
parse_line(DsDrmClient *client, char *key)
{
  uint64_t number;
  char *colon = strchr(key, ':');
  if (!colon)
    return;
  *colon = '\0';
  const char *value = colon + 1 + strspn(colon + 1, " \t");

  if (strcmp(key, "drm-driver") == 0)
    snprintf(client->driver, sizeof client->driver, "%.31s", value);
  else if (!ds_parse_number(&value, &number))
    return;
  else if (strcmp(key, "drm-client-id") == 0)
    client->id = number;
  else if (!parse_engine(client, key, number))
    parse_region(client, key, number, value);
}

bool
ds_drm_read(const DsDrmFile *file, DsDrmClient *client)
{
  char path[40], text[8192];
  snprintf(path, sizeof path, "/proc/self/fdinfo/%d", file->fd);
  ds_read_text(path, text, sizeof text);
  *client = (DsDrmClient){.file = *file, .time = ds_now()};

  for (char *line = text, *end; (end = strchr(line, '\n')); line = end + 1) {
    *end = '\0';
    parse_line(client, line);
  }
  /* amdgpu leaves out an engine until the client has used it. */
  static const char *const unused[] = {"gfx", "compute"};
  for (size_t i = 0; strcmp(client->driver, "amdgpu") == 0 && i < DS_COUNT_OF(unused); i++) {
    DsDrmEngine *engine = add_engine(client, unused[i]);
    if (engine)
      engine->has_time = true;
  }
  return *client->driver != '\0';
}
