/* The hidden files in which sessions are written before they get their names. A writer locks its
 * draft, so one without a lock was left by a program that was killed. */
#include "db/ds-database-private.h"

#include <fcntl.h>
#include <glib/gstdio.h>

#define TEMPLATE ".drawscope-draft-XXXXXX"
#define PATTERN ".drawscope-draft-??????"

/* Far from the data and from SQLite's own locks, since on SMB a lock also bars reads and writes. */
#define LOCKED_BYTE ((off_t)1 << 62)

/* A lock of this kind also keeps out the other threads of this process. */
static gboolean
lock(int fd, int command)
{
  struct flock byte = {.l_type = F_WRLCK, .l_start = LOCKED_BYTE, .l_len = 1};

  return fcntl(fd, command, &byte) == 0;
}

static void
delete_abandoned(const char *folder)
{
  g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);

  for (const char *name; listing && (name = g_dir_read_name(listing));) {
    if (!g_pattern_match_simple(PATTERN, name))
      continue;

    g_autofree char *path = g_build_filename(folder, name, NULL);
    int fd = g_open(path, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0);
    if (fd < 0)
      continue;
    if (lock(fd, F_OFD_SETLK))
      ds_database_delete(path);
    close(fd);
  }
}

int
ds_draft_open(const char *folder, char **path)
{
  delete_abandoned(folder);
  for (;;) {
    *path = g_build_filename(folder, TEMPLATE, NULL);
    int fd = g_mkstemp_full(*path, O_RDWR | O_CLOEXEC, 0666);

    /* Until it was locked, another writer could take it for abandoned. */
    if (fd < 0 || !lock(fd, F_OFD_SETLKW) || g_file_test(*path, G_FILE_TEST_EXISTS))
      return fd;
    close(fd);
    g_free(*path);
  }
}
