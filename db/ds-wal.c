/* The layouts are those of SQLite's document "Database File Format". Numbers are big-endian. */
#include "db/ds-wal.h"

#include <fcntl.h>
#include <glib/gstdio.h>

typedef struct {
  guint8 magic[16];
  guint16 page_size;
  guint8 write_version; /* 2 in a file that has a log */
  guint8 others[9];
  guint32 pages;
} FileHeader;

typedef struct {
  guint32 magic, version, page_size, checkpoints, salt[2], checksum[2];
} LogHeader;

/* Frames with another salt than the log's are left from before it began again. */
typedef struct {
  guint32 page, pages_at_commit, salt[2], checksum[2];
} FrameHeader;

typedef struct {
  FileHeader header;
  sqlite3_int64 size;
} File;

/* Reads through SQLite's own descriptor: closing another would drop this process's locks. */
static gboolean
read_file_with_log(DsSql *sql, File *file)
{
  sqlite3_file *handle = NULL;

  if (sql->db)
    sqlite3_file_control(sql->db, "main", SQLITE_FCNTL_FILE_POINTER, (void *)&handle);
  return handle && handle->pMethods &&
         handle->pMethods->xRead(handle, &file->header, sizeof file->header, 0) == SQLITE_OK &&
         handle->pMethods->xFileSize(handle, &file->size) == SQLITE_OK &&
         file->header.write_version == 2;
}

static const char *
get_log_path(DsSql *sql)
{
  return sqlite3_filename_wal(sqlite3_db_filename(sql->db, "main"));
}

gboolean
ds_wal_is_missing(DsSql *sql)
{
  File file;

  return read_file_with_log(sql, &file) && !g_file_test(get_log_path(sql), G_FILE_TEST_EXISTS);
}

static gboolean
read_at(int fd, void *data, gsize size, off_t offset)
{
  return pread(fd, data, size, offset) == (gssize)size;
}

/* The log must hold each page by which the database has outgrown the file. */
static gboolean
fits(const File *file, int fd, const LogHeader *log)
{
  g_autoptr(GHashTable) added = g_hash_table_new(NULL, NULL);
  const gint64 page_size = GUINT16_FROM_BE(file->header.page_size) < 512
                               ? 65536
                               : GUINT16_FROM_BE(file->header.page_size);
  const gint64 stated = GUINT32_FROM_BE(file->header.pages), present = file->size / page_size;
  gint64 pages = stated;
  FrameHeader frame;

  for (off_t at = sizeof *log; read_at(fd, &frame, sizeof frame, at) &&
                               memcmp(frame.salt, log->salt, sizeof log->salt) == 0;
       at += (off_t)sizeof frame + page_size) {
    if (GUINT32_FROM_BE(frame.page) > MIN(stated, present))
      g_hash_table_add(added, GUINT_TO_POINTER(frame.page));
    if (frame.pages_at_commit)
      pages = GUINT32_FROM_BE(frame.pages_at_commit);
  }
  /* The page at 1 GiB is never written. */
  return MAX(stated, present) <= pages &&
         MIN(stated, present) + g_hash_table_size(added) + 1 >= pages;
}

gboolean
ds_wal_is_mismatched(DsSql *sql)
{
  File file, file_after;
  LogHeader log, log_after;

  if (!read_file_with_log(sql, &file))
    return FALSE;
  int fd = g_open(get_log_path(sql), O_RDONLY | O_NONBLOCK | O_CLOEXEC, 0);
  if (fd < 0)
    return FALSE;

  /* If either changes meanwhile, this is no copy: the recorder is at work on it. */
  gboolean mismatched = read_at(fd, &log, sizeof log, 0) && !fits(&file, fd, &log) &&
                        read_at(fd, &log_after, sizeof log, 0) &&
                        memcmp(&log, &log_after, sizeof log) == 0 &&
                        read_file_with_log(sql, &file_after) && file_after.size == file.size &&
                        file_after.header.pages == file.header.pages;
  close(fd);
  return mismatched;
}
