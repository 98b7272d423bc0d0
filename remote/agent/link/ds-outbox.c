#include "remote/agent/link/ds-outbox.h"

#include "remote/wire/ds-wire.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <time.h>

#define CAPTURE_ROOM ((size_t)48 << 20)
#define POST_ROOM ((size_t)1 << 20) /* apart from captures, so that they push out no counters */
#define STALL_SECONDS 20
#define LINGER_NANOSECONDS 4000000
#define SEND_AT ((size_t)128 << 10)

typedef struct Job {
  struct Job *next;
  DsRecordType type;
  bool posted;
  DsHash hash;
  DsTileBatch batch;
  size_t size;
  uint8_t data[];
} Job;

static struct Outbox {
  pthread_mutex_t lock;
  pthread_cond_t work, progress;
  Job *head, *tail;
  size_t queued[2]; /* by `posted`; includes the job being sent */
  int fd;
  bool has_thread, busy;
  bool lingering; /* the sender will soon look for frames without being woken */
  atomic_bool open;
  atomic_bool stalled;       /* nothing has moved since a wait timed out */
  _Atomic uint64_t moves;    /* counts jobs done and writes to the socket */
  _Atomic uint64_t arrivals; /* how often the host has said that records are arriving */
  _Atomic uint64_t capture_bytes;
  atomic_bool capture_damaged;
} outbox = {.lock = PTHREAD_MUTEX_INITIALIZER, .progress = PTHREAD_COND_INITIALIZER};

static void
encode(DsEncoder *encoder, const Job *job)
{
  size_t before = encoder->out.length;
  if (job->type == DS_RECORD_CAPTURE_BEGIN) {
    outbox.capture_bytes = 0;
    outbox.capture_damaged = false;
  }

  if (job->type == DS_RECORD_TILES)
    ds_encode_tiles(encoder, &job->batch, job->data);
  else if (job->type == DS_RECORD_BLOB)
    ds_encode_blob(encoder, &job->hash, job->data, job->size);
  else
    ds_encode_record(encoder, job->type, job->data, job->size);

  if (encoder->out.failed) {
    encoder->out.failed = false;
    encoder->out.length = before;
    outbox.capture_damaged = true;
  }
  outbox.capture_bytes += encoder->out.length - before;
}

static void
transmit(DsBuffer *out, int fd)
{
  for (size_t done = 0; done < out->length && outbox.open;) {
    ssize_t sent = send(fd, out->data + done, DS_MIN(out->length - done, SEND_AT), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR)
      outbox.open = false;
    done += (size_t)DS_MAX(sent, 0);
    outbox.moves++;
    outbox.stalled = false;
  }
  if (out->capacity > 8 * SEND_AT)
    ds_buffer_clear(out);
  ds_buffer_reset(out);
}

/* With the lock held. At thousands of frames a second, waking the sender and the host for each
 * would cost the program a tenth of its time. */
static void
linger(void)
{
  struct timespec deadline;
  clock_gettime(CLOCK_MONOTONIC, &deadline);
  deadline.tv_nsec += LINGER_NANOSECONDS;
  deadline.tv_sec += deadline.tv_nsec / 1000000000;
  deadline.tv_nsec %= 1000000000;
  outbox.lingering = true;
  pthread_cond_timedwait(&outbox.work, &outbox.lock, &deadline);
  outbox.lingering = false;
}

static void *
run_sender(void *unused)
{
  DsEncoder encoder = {0};

  pthread_mutex_lock(&outbox.lock);
  for (;;) {
    while (!outbox.head)
      pthread_cond_wait(&outbox.work, &outbox.lock);
    Job *job = outbox.head;
    outbox.head = job->next;
    outbox.busy = true;
    bool last = !outbox.head;
    int fd = outbox.fd;
    pthread_mutex_unlock(&outbox.lock);

    if (outbox.open)
      encode(&encoder, job);
    if (last || encoder.out.length >= SEND_AT)
      transmit(&encoder.out, fd);

    pthread_mutex_lock(&outbox.lock);
    outbox.queued[job->posted] -= sizeof *job + job->size;
    outbox.busy = false;
    outbox.moves++;
    pthread_cond_broadcast(&outbox.progress);
    bool was_frame = job->type == DS_RECORD_FRAME;
    free(job);
    if (was_frame && !outbox.head)
      linger();
  }
  return NULL;
}

/* With the lock held, waits until no more than `room` bytes of captures, and for 0 nothing at all,
 * are queued. Time is counted in waits, so that a stopped process or a set clock is no stall. */
static bool
wait_for(size_t room)
{
  uint64_t moves = outbox.moves;
  for (int quiet = 0; outbox.open && (outbox.queued[0] > room || (!room && outbox.queued[1]));) {
    if (outbox.stalled)
      return false;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec++;
    quiet += pthread_cond_timedwait(&outbox.progress, &outbox.lock, &deadline) == ETIMEDOUT;
    if (moves != outbox.moves)
      quiet = 0;
    moves = outbox.moves;
    outbox.stalled = quiet >= STALL_SECONDS;
  }
  return outbox.open;
}

typedef enum {
  DROP_IF_FULL,
  WAIT_IF_FULL,
  IGNORE_FULL
} Policy;

static Job *
new_job(DsRecordType type, const void *data, size_t size)
{
  Job *job = outbox.open && size <= DS_BLOB_MAX_SIZE ? malloc(sizeof *job + size) : NULL;
  if (!job)
    return NULL;
  *job = (Job){.type = type, .size = size};
  if (data)
    memcpy(job->data, data, size);
  return job;
}

/* Takes the job, which may be NULL. */
static bool
enqueue(Job *job, Policy policy)
{
  if (!job)
    return false;
  job->posted = policy != WAIT_IF_FULL;

  pthread_mutex_lock(&outbox.lock);
  bool room = policy == WAIT_IF_FULL
                  ? wait_for(CAPTURE_ROOM)
                  : outbox.open && (policy == IGNORE_FULL || outbox.queued[1] < POST_ROOM);
  if (room) {
    *(outbox.head ? &outbox.tail->next : &outbox.head) = job;
    outbox.tail = job;
    outbox.queued[job->posted] += sizeof *job + job->size;
    if (!outbox.lingering || job->type != DS_RECORD_FRAME)
      pthread_cond_signal(&outbox.work);
  }
  pthread_mutex_unlock(&outbox.lock);
  if (!room)
    free(job);
  return room;
}

static bool
enqueue_record(DsRecordType type, const DsBuffer *payload, Policy policy)
{
  return !payload->failed && enqueue(new_job(type, payload->data, payload->length), policy);
}

bool
ds_outbox_post(DsRecordType type, const DsBuffer *payload)
{
  return enqueue_record(type, payload, DROP_IF_FULL);
}

void
ds_outbox_force(DsRecordType type, const DsBuffer *payload)
{
  enqueue_record(type, payload, IGNORE_FULL);
}

bool
ds_outbox_send(DsRecordType type, const DsBuffer *payload)
{
  return enqueue_record(type, payload, WAIT_IF_FULL);
}

bool
ds_outbox_send_blob(const DsHash *hash, const void *data, size_t size)
{
  Job *job = new_job(DS_RECORD_BLOB, data, size);
  if (job)
    job->hash = *hash;
  return enqueue(job, WAIT_IF_FULL);
}

bool
ds_outbox_send_tiles(const DsTileBatch *batch, const uint8_t *plane)
{
  Job *job = new_job(DS_RECORD_TILES, NULL, ds_tile_batch_size(batch));
  if (job) {
    job->batch = *batch;
    ds_tile_batch_gather(batch, plane, job->data);
  }
  return enqueue(job, WAIT_IF_FULL);
}

bool
ds_outbox_drain(void)
{
  pthread_mutex_lock(&outbox.lock);
  bool drained = wait_for(0);
  pthread_mutex_unlock(&outbox.lock);
  return drained;
}

void
ds_outbox_answer_heartbeat(bool arriving)
{
  if (arriving) {
    outbox.arrivals++;
    outbox.moves++;
    outbox.stalled = false;
  }
  ds_outbox_post((DsRecordType)DS_WIRE_HEARTBEAT, &(DsBuffer){0});
}

static int
count_undelivered(void)
{
  int size = 0;
  pthread_mutex_lock(&outbox.lock);
  if (outbox.open && ioctl(outbox.fd, TIOCOUTQ, &size) != 0)
    size = 0;
  pthread_mutex_unlock(&outbox.lock);
  return size;
}

void
ds_outbox_deliver(void)
{
  int left = ds_outbox_drain() ? count_undelivered() : 0;
  for (int quiet_ms = 0; left > 0 && quiet_ms < STALL_SECONDS * 1000;) {
    int before = left;
    uint64_t arrivals = outbox.arrivals;
    ds_sleep(0.001);
    left = count_undelivered();
    quiet_ms = left < before || arrivals != outbox.arrivals ? 0 : quiet_ms + 1;
  }
}

bool
ds_outbox_open(int fd)
{
  pthread_mutex_lock(&outbox.lock);
  if (!outbox.has_thread) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&outbox.work, &attributes);
    outbox.has_thread = ds_start_thread("drawscope-send", run_sender);
  }
  outbox.fd = fd;
  outbox.stalled = false;
  outbox.open = outbox.has_thread;
  pthread_mutex_unlock(&outbox.lock);
  return outbox.has_thread;
}

void
ds_outbox_close(void)
{
  pthread_mutex_lock(&outbox.lock);
  outbox.open = false;
  shutdown(outbox.fd, SHUT_RDWR);
  pthread_cond_broadcast(&outbox.progress);
  while (outbox.head || outbox.busy)
    pthread_cond_wait(&outbox.progress, &outbox.lock);
  outbox.fd = -1;
  pthread_mutex_unlock(&outbox.lock);
}

bool
ds_outbox_is_open(void)
{
  return outbox.open;
}

uint64_t
ds_outbox_capture_bytes(void)
{
  return outbox.capture_bytes;
}

bool
ds_outbox_capture_damaged(void)
{
  return outbox.capture_damaged;
}

void
ds_outbox_after_fork(void)
{
  outbox = (struct Outbox){.lock = PTHREAD_MUTEX_INITIALIZER, .progress = PTHREAD_COND_INITIALIZER};
}
