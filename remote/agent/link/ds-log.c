#include "remote/agent/link/ds-log.h"

#include "remote/agent/ds-frames.h"
#include "remote/agent/link/ds-outbox.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define N_RECENT 64
#define MAX_TEXT 2048
#define FOLD_SECONDS 0.25
#define BURST_LINES 500
#define LINES_PER_SECOND 200

typedef struct {
  uint64_t hash; /* 0 if the entry is free */
  uint64_t repeats, frame;
  DsLogSource source;
  DsLogLevel level;
  size_t length;
  char text[MAX_TEXT];
} Line;

/* A line goes out at once. While it keeps coming, its repeats go out together now and then. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
  Line recent[N_RECENT];
  double spent; /* lines sent, less those that time has paid for */
  uint64_t dropped;
  _Atomic double flushed_at;
  DsBuffer record;
} journal;

static bool
post(const Line *line, const char *count_name, uint64_t count)
{
  static const char *const levels[] = {"info", "warning", "error"};
  static const char *const sources[] = {"agent", "gl", "debug"};
  DsBuffer *record = &journal.record;

  ds_buffer_reset(record);
  size_t group = ds_tree_group(record, NULL);
  ds_tree_string(record, "level", levels[line->level]);
  ds_tree_string(record, "source", sources[line->source]);
  ds_tree_text(record, "text", line->text, line->length);
  ds_tree_int(record, "frame", (int64_t)line->frame);
  ds_tree_double(record, "time", ds_frames_elapsed());
  if (count_name)
    ds_tree_int(record, count_name, (int64_t)count);
  ds_tree_end(record, group);
  return ds_outbox_post(DS_RECORD_LOG, record);
}

static void
post_repeats(Line *line)
{
  if (line->repeats && !post(line, "repeats", line->repeats))
    journal.dropped += line->repeats;
  line->repeats = 0;
}

static void
post_gap(void)
{
  static Line line = {.level = DS_LOG_WARNING};
  line.frame = ds_frames_current();
  line.length =
      (size_t)snprintf(line.text, sizeof line.text,
                       "Messages came too fast, and %" PRIu64 " were dropped.", journal.dropped);
  if (post(&line, "dropped", journal.dropped))
    journal.dropped = 0;
}

void
ds_log_flush(bool now)
{
  double time = ds_now();
  if (!now && time - journal.flushed_at < FOLD_SECONDS)
    return;

  pthread_mutex_lock(&lock);
  journal.spent = DS_MAX(journal.spent - (time - journal.flushed_at) * LINES_PER_SECOND, 0);
  journal.flushed_at = time;
  for (Line *line = journal.recent; line < journal.recent + N_RECENT; line++) {
    if (!line->repeats)
      line->hash = 0;
    post_repeats(line);
  }
  if (journal.dropped)
    post_gap();
  if (!ds_outbox_is_open())
    journal.dropped = 0;
  pthread_mutex_unlock(&lock);
}

/* The line with this hash, or else the one to give up for it. */
static Line *
find_line(uint64_t hash)
{
  Line *first = &journal.recent[hash >> 8 & (N_RECENT - 4)], *spare = first;
  for (Line *line = first; line < first + 4; line++) {
    if (line->hash == hash)
      return line;
    if (spare->hash && (!line->hash || line->repeats < spare->repeats))
      spare = line;
  }
  return spare;
}

void
ds_log_text(DsLogSource source, DsLogLevel level, const char *text, size_t length)
{
  if (!ds_outbox_is_open())
    return;
  length = DS_MIN(length, MAX_TEXT);
  DsHash whole = ds_hash(text, length);
  uint64_t hash;
  memcpy(&hash, &whole, sizeof hash);
  hash = hash << 8 | source << 4 | level << 1 | 1;

  pthread_mutex_lock(&lock);
  Line *line = find_line(hash);
  if (line->hash == hash) {
    line->repeats++;
    line->frame = ds_frames_current();
  } else if (journal.spent >= BURST_LINES && source != DS_LOG_AGENT) {
    journal.dropped++;
  } else {
    post_repeats(line);
    line->hash = hash;
    line->frame = ds_frames_current();
    line->source = source;
    line->level = level;
    line->length = length;
    memcpy(line->text, text, length);
    journal.spent++;
    journal.dropped += !post(line, NULL, 0);
  }
  pthread_mutex_unlock(&lock);
}

void
ds_log(DsLogLevel level, const char *format, ...)
{
  char text[512];
  va_list arguments;

  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);

  if (ds_outbox_is_open())
    ds_log_text(DS_LOG_AGENT, level, text, strlen(text));
  else if (level == DS_LOG_ERROR)
    dprintf(STDERR_FILENO, "drawscope: %s\n", text);
}

void
ds_log_after_fork(void)
{
  lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
  journal.record = (DsBuffer){0};
}
