/* An entry is lines of KEY=VALUE, so that a shell on a remote target can read it too. */
#include "remote/wire/ds-registry.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define ENTRY_PATH_SIZE (DS_REGISTRY_PATH_SIZE + 32)

bool
ds_registry_folder(char path[DS_REGISTRY_PATH_SIZE])
{
  /* XDG_RUNTIME_DIR and TMPDIR are not used: launchers and remote logins change them, and both
   * ends must agree. */
  const char *chosen = getenv(DS_ENV_REGISTRY);
  int length = chosen && *chosen ? snprintf(path, DS_REGISTRY_PATH_SIZE, "%s", chosen)
                                 : snprintf(path, DS_REGISTRY_PATH_SIZE, "/tmp/drawscope-%u",
                                            (unsigned)geteuid());
  if (length >= DS_REGISTRY_PATH_SIZE) {
    errno = ENAMETOOLONG;
    return false;
  }
  if (mkdir(path, 0700) != 0 && errno != EEXIST)
    return false;

  /* statx() is the one stat call whose symbol is the same from glibc 2.28 on. */
  struct statx status;
  if (statx(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, STATX_TYPE | STATX_MODE | STATX_UID, &status) != 0)
    return false;
  if (!S_ISDIR(status.stx_mode) || status.stx_uid != geteuid() || (status.stx_mode & 022)) {
    errno = EACCES;
    return false;
  }
  return true;
}

static bool
entry_path(int pid, const char *suffix, char path[ENTRY_PATH_SIZE])
{
  char folder[DS_REGISTRY_PATH_SIZE];
  if (!ds_registry_folder(folder))
    return false;
  snprintf(path, ENTRY_PATH_SIZE, "%s/%d%s", folder, pid, suffix);
  return true;
}

static int
first_line(const char *text)
{
  return (int)strcspn(text, "\n");
}

bool
ds_registry_publish(const DsRegistryEntry *entry)
{
  char draft[ENTRY_PATH_SIZE], path[ENTRY_PATH_SIZE];
  if (!entry_path(entry->pid, ".new", draft) || !entry_path(entry->pid, "", path))
    return false;

  int fd = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0600);
  if (fd < 0)
    return false;
  bool written =
      dprintf(fd, "pid=%d\nport=%d\naddress=%s\ntoken=%.*s\nname=%.*s\nlaunch=%.*s\n", entry->pid,
              entry->port, entry->address, first_line(entry->token), entry->token,
              first_line(entry->name), entry->name, first_line(entry->launch), entry->launch) > 0;
  if (close(fd) == 0 && written && rename(draft, path) == 0)
    return true;

  int cause = errno;
  unlink(draft);
  errno = cause;
  return false;
}

static void
read_field(const char *text, const char *key, char *value, size_t size)
{
  const char *found = strstr(text, key);
  found = found ? found + strlen(key) : "";
  snprintf(value, size, "%.*s", first_line(found), found);
}

bool
ds_registry_read(int pid, DsRegistryEntry *entry)
{
  char path[ENTRY_PATH_SIZE], text[1024];
  if (!entry_path(pid, "", path))
    return false;

  int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
  if (fd < 0)
    return false;
  ssize_t length = read(fd, text, sizeof text - 1);
  close(fd);
  if (length <= 0)
    return false;
  text[length] = '\0';
  return ds_registry_parse(text, pid, entry);
}

bool
ds_registry_parse(const char *text, int pid, DsRegistryEntry *entry)
{
  char port[8];
  read_field(text, "\nport=", port, sizeof port);
  read_field(text, "\naddress=", entry->address, sizeof entry->address);
  read_field(text, "\ntoken=", entry->token, sizeof entry->token);
  read_field(text, "\nname=", entry->name, sizeof entry->name);
  read_field(text, "\nlaunch=", entry->launch, sizeof entry->launch);
  entry->pid = pid;
  /* Not strtol(), whose symbol is newer than glibc 2.28 when built on 2.38 or later. */
  entry->port = 0;
  for (const char *digit = port; *digit >= '0' && *digit <= '9'; digit++)
    entry->port = entry->port * 10 + (*digit - '0');
  return entry->port > 0 && entry->port <= UINT16_MAX;
}

void
ds_registry_withdraw(int pid)
{
  char path[ENTRY_PATH_SIZE];
  if (entry_path(pid, "", path))
    unlink(path);
}
