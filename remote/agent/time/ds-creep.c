/* A thread is waiting for the clock if it keeps reading it and draws nothing. For the thread that
 * draws, this is judged by counting its calls, which is repeatable. Other threads poll all the
 * time, for sound and networks, so they move the clock only once the program has plainly stalled.
 */
#include "remote/agent/time/ds-creep.h"

#include "remote/agent/ds-context.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

#define WAITING_SLEEPS 3
#define WAITING_READINGS 1000
#define TIME_PER_READING 10000

/* A program that has not waited lately is more likely loading, and is given longer. */
#define LATELY_FRAMES 16
#define DOUBTFUL_SLEEP (250 * DS_MILLISECOND)
#define DOUBTFUL_READINGS 20000

#define PAUSED_PATIENCE (500 * DS_MILLISECOND)
#define IDLE_PATIENCE (2 * DS_SECOND)
#define BUSY_PATIENCE (15 * DS_SECOND)
#define LOADING_PATIENCE (60 * DS_SECOND)
#define STALLED_PATIENCE (50 * DS_MILLISECOND)
#define IDLE_SHARE 50 /* a thread is idle that runs for less than one part in this many */

static struct {
  _Atomic DsCreepMode mode;
  atomic_bool has_readings, hurried, by_real_time, stepped;
  atomic_bool stalls_busily; /* the thread that draws spins while it waits for another */
  atomic_uint frames, waiting_until, stalling_until; /* the last two are numbers of frames */
  atomic_int drawer;                                 /* its thread id, or 0 for the main thread */
  _Atomic clockid_t drawer_clock;
  _Atomic int64_t frame_began, crept, owed;
  _Atomic int64_t watched, drawer_used; /* when its CPU time was last looked at, and that time */
  _Atomic int64_t stalled;              /* up to when the stall has been made good, or 0 */
} creep = {.drawer_clock = CLOCK_PROCESS_CPUTIME_ID};

static _Thread_local struct {
  int id;
  bool is_main;
  uint64_t progress;
  unsigned readings, sleeps;
  int64_t slept, last_sleep;
} self __attribute__((tls_model("initial-exec")));

static void
restart_watch(int64_t now)
{
  creep.watched = now;
  creep.drawer_used = ds_real_clock_read(creep.drawer_clock);
}

void
ds_creep_set_mode(DsCreepMode mode)
{
  if (creep.mode == mode)
    return;
  creep.frame_began = ds_real_clock_read(CLOCK_MONOTONIC);
  creep.stalled = 0;
  creep.owed = 0;
  restart_watch(creep.frame_began);
  creep.mode = mode;
}

static int
thread_id(void)
{
  if (!self.id) {
    self.id = (int)syscall(SYS_gettid);
    self.is_main = self.id == getpid();
  }
  return self.id;
}

static bool
is_drawer(void)
{
  int id = thread_id(), drawer = creep.drawer;
  return drawer ? drawer == id : self.is_main;
}

static bool
pay(void)
{
  int64_t owed = atomic_exchange(&creep.owed, 0);
  ds_virtual_clock_advance(owed);
  if (owed)
    creep.stepped = true;
  return owed != 0;
}

static void
advance(int64_t time)
{
  if (pay())
    return;
  ds_virtual_clock_advance(time);
  creep.crept += time;
}

static bool
is_waiting(DsCreepMode mode, int64_t now)
{
  bool waiting = self.sleeps >= WAITING_SLEEPS || self.readings >= WAITING_READINGS;
  if (mode == DS_CREEP_PAUSED)
    return waiting && (creep.hurried || now - creep.frame_began >= PAUSED_PATIENCE);
  return waiting && (creep.frames < creep.waiting_until || self.slept >= DOUBTFUL_SLEEP ||
                     self.readings >= DOUBTFUL_READINGS);
}

static bool
has_stalled(DsCreepMode mode, int64_t now)
{
  int64_t watched = now - creep.watched;
  int64_t patience = creep.frames >= creep.stalling_until        ? IDLE_PATIENCE
                     : mode == DS_CREEP_PAUSED && !creep.hurried ? PAUSED_PATIENCE
                                                                 : STALLED_PATIENCE;
  if (watched < patience)
    return false;

  int64_t before = creep.drawer_used;
  restart_watch(now);
  if (creep.drawer_used - before < watched / IDLE_SHARE)
    return true;
  creep.stalls_busily =
      (creep.stalls_busily && creep.frames < creep.stalling_until) ||
      now - creep.frame_began >= (mode == DS_CREEP_PAUSED ? BUSY_PATIENCE : LOADING_PATIENCE);
  return creep.stalls_busily;
}

static void
rescue(DsCreepMode mode, int64_t now)
{
  int64_t from = creep.stalled;
  if (!from && has_stalled(mode, now)) {
    creep.stalled = now;
  } else if (from && from < now && atomic_compare_exchange_strong(&creep.stalled, &from, now)) {
    creep.by_real_time = true;
    advance(now - from);
  }
}

void
ds_creep_note_reading(void)
{
  DsCreepMode mode = creep.mode;
  if (!creep.has_readings)
    creep.has_readings = true;
  if (mode == DS_CREEP_NEVER)
    return;

  uint64_t progress = creep.frames + ds_thread.context->tally.draws;
  if (progress != self.progress) {
    self.progress = progress;
    self.readings = self.sleeps = 0;
    self.slept = 0;
  }
  int64_t sleep = self.last_sleep, now = ds_real_clock_read(CLOCK_MONOTONIC);
  self.last_sleep = 0;
  self.slept += sleep;
  self.sleeps += sleep > 0;
  self.readings += self.readings < DOUBTFUL_READINGS;

  bool draws = is_drawer();
  if (draws && (self.readings == 1 || sleep))
    creep.watched = now;
  if (draws && is_waiting(mode, now)) {
    /* Between its sleeps, a loop may read the clock any number of times. */
    if (sleep || self.readings >= WAITING_READINGS)
      advance(sleep ? sleep : TIME_PER_READING);
    creep.watched = now;
  } else if (self.sleeps >= WAITING_SLEEPS || self.readings >= WAITING_SLEEPS * 10) {
    rescue(mode, now);
  }
}

void
ds_creep_note_sleep(int64_t time)
{
  if (creep.mode != DS_CREEP_NEVER && time > 0)
    self.last_sleep += time;
}

void
ds_creep_hurry(void)
{
  creep.hurried = true;
}

void
ds_creep_owe(int64_t time)
{
  creep.owed += time;
}

DsCreep
ds_creep_end_frame(void)
{
  clockid_t clock;
  if (creep.drawer != thread_id() && pthread_getcpuclockid(pthread_self(), &clock) == 0) {
    creep.drawer = thread_id();
    creep.drawer_clock = clock;
  }
  pay();

  DsCreep frame = {atomic_exchange(&creep.crept, 0), atomic_exchange(&creep.by_real_time, false),
                   atomic_exchange(&creep.stepped, false)};
  unsigned frames = ++creep.frames;
  if (frame.crept)
    creep.waiting_until = frames + LATELY_FRAMES;
  if (frame.by_real_time)
    creep.stalling_until = frames + LATELY_FRAMES;
  creep.hurried = false;
  creep.stalled = 0;
  creep.frame_began = ds_real_clock_read(CLOCK_MONOTONIC);
  restart_watch(creep.frame_began);
  return frame;
}

bool
ds_creep_has_readings(void)
{
  return creep.has_readings;
}

void
ds_creep_after_fork(void)
{
  self.id = 0;
  creep.drawer = 0;
  creep.drawer_clock = CLOCK_PROCESS_CPUTIME_ID;
}
