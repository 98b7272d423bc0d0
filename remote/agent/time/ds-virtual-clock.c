#include "remote/agent/time/ds-virtual-clock.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>

#define N_CLOCKS (CLOCK_TAI + 1)

/* Whole seconds, so that a program's rounding is the same in every run. The date is noon on 3 June
 * 2025, UTC, which no game celebrates. */
#define FIXED_DATE (1748952000 * DS_SECOND)
#define FIXED_UPTIME (1000 * DS_SECOND)

/* A sequence lock: `version` is odd while the rest changes. */
static struct {
  atomic_uint version;
  bool altered;
  double rate;
  int64_t since;          /* on the real monotonic clock */
  int64_t base[N_CLOCKS]; /* if altered, the readings at `since`; else what is added to real ones */
  _Atomic int64_t advanced;
} clocks;

bool
ds_virtual_clock_covers(clockid_t clock)
{
  return clock >= 0 && clock < N_CLOCKS && clock != CLOCK_THREAD_CPUTIME_ID &&
         (clock <= CLOCK_BOOTTIME || clock == CLOCK_TAI);
}

int64_t
ds_real_clock_read(clockid_t clock)
{
  struct timespec now = {0};
  clock_gettime(clock, &now);
  return now.tv_sec * DS_SECOND + now.tv_nsec;
}

static int64_t
scale_since(int64_t now)
{
  return (int64_t)((double)(now - clocks.since) * clocks.rate);
}

int64_t
ds_virtual_clock_read(clockid_t clock)
{
  for (;; sched_yield()) {
    unsigned version = clocks.version;
    int64_t time = clocks.base[clock];
    if (clocks.altered)
      time += scale_since(ds_real_clock_read(CLOCK_MONOTONIC)) + clocks.advanced;
    else
      time += ds_real_clock_read(clock);
    atomic_thread_fence(memory_order_acquire);
    if (version % 2 == 0 && version == clocks.version)
      return time;
  }
}

void
ds_virtual_clock_set_rate(double rate)
{
  sigset_t all, before;

  /* A handler that read the clock on this thread would wait for ever. */
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  while (atomic_fetch_or(&clocks.version, 1) % 2)
    sched_yield();

  int64_t now = ds_real_clock_read(CLOCK_MONOTONIC);
  int64_t passed = scale_since(now) + atomic_exchange(&clocks.advanced, 0);
  bool altered = rate != 1;
  for (clockid_t clock = 0; clock < N_CLOCKS; clock++) {
    if (!ds_virtual_clock_covers(clock))
      continue;
    int64_t real = ds_real_clock_read(clock);
    clocks.base[clock] += (clocks.altered ? passed : real) - (altered ? 0 : real);
  }
  clocks.altered = altered;
  clocks.rate = rate;
  clocks.since = now;

  clocks.version++;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void
ds_virtual_clock_advance(int64_t time)
{
  clocks.advanced += time;
}

void
ds_virtual_clock_start_fixed(void)
{
  for (clockid_t clock = 0; clock < N_CLOCKS; clock++)
    clocks.base[clock] = FIXED_UPTIME;
  clocks.base[CLOCK_REALTIME] = clocks.base[CLOCK_REALTIME_COARSE] = FIXED_DATE;
  clocks.base[CLOCK_TAI] = FIXED_DATE;
  clocks.base[CLOCK_PROCESS_CPUTIME_ID] = 0;
  clocks.altered = true;
}

void
ds_virtual_clock_after_fork(void)
{
  clocks.version += clocks.version % 2;
}
