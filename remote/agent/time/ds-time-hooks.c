/* The wrappers call the C library by name and never take an address in it: several of these
 * functions have two versions or a twin in the vDSO, and only the loader knows which is meant.
 * Those that the oldest supported C library lacks, or has elsewhere, are looked up. */
#include "remote/agent/time/ds-time-hooks.h"

#include "remote/agent/platform/ds-platform.h"
#include "remote/agent/time/ds-creep.h"

#include <errno.h>
#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <unistd.h>

#define MICROSECOND 1000
#define FAR_SECONDS INT64_C(4000000000) /* a time beyond this stands for "never" */
#define UNKNOWN_CLOCK (-1)
#define C11_TIMED_OUT 4

typedef struct timespec Timespec;

static int64_t
read_clock(clockid_t clock)
{
  int saved = errno;
  ds_creep_note_reading();
  errno = saved;
  return ds_virtual_clock_read(clock);
}

static Timespec
to_timespec(int64_t time)
{
  return (Timespec){(time_t)(time / DS_SECOND), (long)(time % DS_SECOND)};
}

/* Negative for anything but a valid time that will come. */
static int64_t
from_timespec(const Timespec *time)
{
  int64_t seconds = time ? time->tv_sec : -1;
  bool valid =
      seconds >= 0 && seconds < FAR_SECONDS && time->tv_nsec >= 0 && time->tv_nsec < DS_SECOND;
  return valid ? seconds * DS_SECOND + time->tv_nsec : -1;
}

/* Readings */

static int
wrap_clock_gettime(clockid_t clock, Timespec *time)
{
  if (!time || !ds_virtual_clock_covers(clock) || clock == CLOCK_PROCESS_CPUTIME_ID)
    return (int)syscall(SYS_clock_gettime, clock, time);
  *time = to_timespec(read_clock(clock));
  return 0;
}

static int
wrap_gettimeofday(struct timeval *time, void *zone)
{
  struct timeval real;
  if (time) {
    Timespec now = to_timespec(read_clock(CLOCK_REALTIME));
    *time = (struct timeval){now.tv_sec, now.tv_nsec / MICROSECOND};
  }
  return zone ? gettimeofday(&real, zone) : 0;
}

static time_t
wrap_time(time_t *out)
{
  time_t now = (time_t)(read_clock(CLOCK_REALTIME) / DS_SECOND);
  if (out)
    *out = now;
  return now;
}

static int
wrap_timespec_get(Timespec *time, int base)
{
  return base == TIME_UTC && wrap_clock_gettime(CLOCK_REALTIME, time) == 0 ? base : 0;
}

static clock_t
wrap_clock(void)
{
  return (clock_t)(read_clock(CLOCK_PROCESS_CPUTIME_ID) / (DS_SECOND / CLOCKS_PER_SEC));
}

/* Sleeps. They last as long as ever, and are noted if they ran out. */

static int
note_sleep(int result, int64_t time)
{
  if (result == 0)
    ds_creep_note_sleep(time);
  return result;
}

static int
wrap_nanosleep(const Timespec *time, Timespec *left)
{
  int64_t length = from_timespec(time);
  return note_sleep(nanosleep(time, left), length);
}

static int
wrap_usleep(useconds_t time)
{
  return note_sleep(usleep(time), (int64_t)time * MICROSECOND);
}

static int
wrap_poll(struct pollfd *fds, nfds_t count, int timeout)
{
  return note_sleep(poll(fds, count, timeout), timeout * DS_MILLISECOND);
}

static int
wrap_ppoll(struct pollfd *fds, nfds_t count, const Timespec *timeout, const sigset_t *mask)
{
  return note_sleep(ppoll(fds, count, timeout, mask), from_timespec(timeout));
}

static int
wrap_epoll_wait(int fd, struct epoll_event *events, int count, int timeout)
{
  return note_sleep(epoll_wait(fd, events, count, timeout), timeout * DS_MILLISECOND);
}

static int
wrap_select(int count, fd_set *in, fd_set *out, fd_set *errors, struct timeval *timeout)
{
  int64_t length =
      timeout ? from_timespec(&(Timespec){timeout->tv_sec, timeout->tv_usec * MICROSECOND}) : 0;
  return note_sleep(select(count, in, out, errors, timeout), length);
}

/* Deadlines. The kernel gets one that is as far off in real time as the program's is in its own. */

typedef struct {
  const Timespec *real;
  Timespec storage;
  int64_t length;
} Deadline;

static void
convert(Deadline *deadline, clockid_t clock, const Timespec *given)
{
  int64_t time = from_timespec(given);
  *deadline = (Deadline){.real = given};

  /* An object keeps its clock to itself, but a date and an uptime are decades apart. */
  if (clock == UNKNOWN_CLOCK)
    clock = time > ds_virtual_clock_read(CLOCK_REALTIME) / 2 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
  if (time <= 0 || !ds_virtual_clock_covers(clock) || clock == CLOCK_PROCESS_CPUTIME_ID)
    return;
  deadline->length = time - ds_virtual_clock_read(clock);
  int64_t real = ds_real_clock_read(clock) + deadline->length;
  deadline->storage = to_timespec(DS_MAX(real, 1));
  if (deadline->storage.tv_sec >= 0)
    deadline->real = &deadline->storage;
}

/* Defines wrap_NAME, whose parameters include `time`. `timed_out` may look at `result`. */
#define TIMED(name, clock, timed_out, parameters, call)                                            \
  static int wrap_##name parameters                                                                \
  {                                                                                                \
    Deadline deadline;                                                                             \
    convert(&deadline, clock, time);                                                               \
    time = deadline.real;                                                                          \
    int result = call;                                                                             \
    if (timed_out)                                                                                 \
      ds_creep_note_sleep(deadline.length);                                                        \
    return result;                                                                                 \
  }

/* The same for a function that is looked up. */
#define FOUND(name, clock, timed_out, parameters, arguments)                                       \
  static int(*real_##name) parameters;                                                             \
  TIMED(name, clock, timed_out, parameters, real_##name arguments)

#define RETURNED (result == ETIMEDOUT)
#define IN_ERRNO (result != 0 && errno == ETIMEDOUT)

/* clang-format off */
TIMED(pthread_cond_timedwait, UNKNOWN_CLOCK, RETURNED,
      (void *condition, void *mutex, const Timespec *time),
      pthread_cond_timedwait(condition, mutex, time))
FOUND(pthread_cond_clockwait, clock, RETURNED,
      (void *condition, void *mutex, clockid_t clock, const Timespec *time),
      (condition, mutex, clock, time))
FOUND(cnd_timedwait, CLOCK_REALTIME, result == C11_TIMED_OUT,
      (void *condition, void *mutex, const Timespec *time), (condition, mutex, time))
FOUND(pthread_timedjoin_np, CLOCK_REALTIME, RETURNED,
      (pthread_t thread, void **value, const Timespec *time), (thread, value, time))

#define FOUND_PAIR(timed, clocked, timed_out)                                                      \
  FOUND(timed, CLOCK_REALTIME, timed_out, (void *object, const Timespec *time), (object, time))    \
  FOUND(clocked, clock, timed_out, (void *object, clockid_t clock, const Timespec *time),          \
        (object, clock, time))

FOUND_PAIR(sem_timedwait, sem_clockwait, IN_ERRNO)
FOUND_PAIR(pthread_mutex_timedlock, pthread_mutex_clocklock, RETURNED)
FOUND_PAIR(pthread_rwlock_timedrdlock, pthread_rwlock_clockrdlock, RETURNED)
FOUND_PAIR(pthread_rwlock_timedwrlock, pthread_rwlock_clockwrlock, RETURNED)
FOUND(mtx_timedlock, CLOCK_REALTIME, result == C11_TIMED_OUT, (void *mutex, const Timespec *time),
      (mutex, time))
/* clang-format on */

static int
wrap_clock_nanosleep(clockid_t clock, int flags, const Timespec *time, Timespec *left)
{
  Deadline deadline = {.real = time, .length = from_timespec(time)};
  if (flags & TIMER_ABSTIME)
    convert(&deadline, clock, time);
  return note_sleep(clock_nanosleep(clock, flags, deadline.real, left), deadline.length);
}

static int
wrap_timerfd_settime(int fd, int flags, const struct itimerspec *time, struct itimerspec *old)
{
  Deadline deadline;
  if (!time || !(flags & TFD_TIMER_ABSTIME))
    return timerfd_settime(fd, flags, time, old);
  convert(&deadline, UNKNOWN_CLOCK, &time->it_value);
  return timerfd_settime(fd, flags, &(struct itimerspec){time->it_interval, *deadline.real}, old);
}

static __attribute__((noinline)) long
wait_for_futex(long address, long operation, long value, const Timespec *time, long other,
               long mask)
{
  Deadline deadline = {.real = time, .length = from_timespec(time)};
  if ((operation & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET)
    convert(&deadline, operation & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC, time);
  long result = syscall(SYS_futex, address, operation, value, deadline.real, other, mask);
  if (IN_ERRNO)
    ds_creep_note_sleep(deadline.length);
  return result;
}

/* The C++ and Rust libraries and GLib wait on futexes themselves. */
static long
wrap_syscall(long number, long a, long b, long c, long d, long e, long f)
{
  int operation = (int)b & FUTEX_CMD_MASK;
  if (number == SYS_clock_gettime)
    return wrap_clock_gettime((clockid_t)a, (Timespec *)b);
  if (number == SYS_futex && (operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET))
    return wait_for_futex(a, b, c, (const Timespec *)d, e, f);
  return syscall(number, a, b, c, d, e, f);
}

/* A driver written in C++ shares the program's libstdc++, and with it the virtual clock. */

typedef struct {
  int64_t nanoseconds;
} TimePoint;

static TimePoint
real_steady_clock(void)
{
  return (TimePoint){ds_real_clock_read(CLOCK_MONOTONIC)};
}

static TimePoint
real_system_clock(void)
{
  return (TimePoint){ds_real_clock_read(CLOCK_REALTIME)};
}

bool
ds_time_library_is_real(const char *path)
{
  static const char *const names[] = {"/libLLVM",  "/libdrm",    "/libgbm",      "/libvulkan",
                                      "/libcuda",  "/libxcb",    "/libX11",      "/libasound",
                                      "/libpulse", "/libopenal", "/libpipewire", "/libspa-",
                                      "/libjack",  "/libdbus-1"};
  for (size_t i = 0; path && i < DS_COUNT_OF(names); i++)
    if (strstr(path, names[i]))
      return true;
  return false;
}

#define LINKED(function)                                                                           \
  {                                                                                                \
    .name = #function, .wrapper = (DsProc)wrap_##function                                          \
  }

static const DsHook virtual_hooks[] = {
    LINKED(clock_gettime),
    LINKED(gettimeofday),
    LINKED(time),
    LINKED(timespec_get),
    LINKED(clock),
    LINKED(nanosleep),
    LINKED(usleep),
    LINKED(poll),
    LINKED(ppoll),
    LINKED(epoll_wait),
    LINKED(select),
    LINKED(clock_nanosleep),
    LINKED(timerfd_settime),
    LINKED(syscall),
    LINKED(pthread_cond_timedwait),
    DS_HOOK(pthread_cond_clockwait),
    DS_HOOK(pthread_timedjoin_np),
    DS_HOOK(pthread_mutex_timedlock),
    DS_HOOK(pthread_mutex_clocklock),
    DS_HOOK(pthread_rwlock_timedrdlock),
    DS_HOOK(pthread_rwlock_clockrdlock),
    DS_HOOK(pthread_rwlock_timedwrlock),
    DS_HOOK(pthread_rwlock_clockwrlock),
    DS_HOOK(sem_timedwait),
    DS_HOOK(sem_clockwait),
    DS_HOOK(cnd_timedwait),
    DS_HOOK(mtx_timedlock),
    {0},
};

static const DsHook real_hooks[] = {
    {"_ZNSt6chrono3_V212steady_clock3nowEv", (DsProc)real_steady_clock, NULL},
    {"_ZNSt6chrono3_V212system_clock3nowEv", (DsProc)real_system_clock, NULL},
    {0},
};

DsProc
ds_time_hook(const char *name, bool keeps_real_time)
{
  for (const DsHook *hook = keeps_real_time ? real_hooks : virtual_hooks; hook->name; hook++) {
    if (hook->name[0] != name[0] || strcmp(hook->name, name) != 0)
      continue;
    if (hook->real && !*hook->real)
      *hook->real = ds_platform_find(name);
    return !hook->real || *hook->real ? hook->wrapper : NULL;
  }
  return NULL;
}
