/* Programs that read the time, wait for it, and give the kernel deadlines. */
#include "tests/programs/harness/harness.h"

#include <dlfcn.h>
#include <errno.h>
#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

#define FRAMES 5
#define MILLISECOND INT64_C(1000000)
#define SECOND (1000 * MILLISECOND)
#define FRAME_WAIT (30 * MILLISECOND)
#define DEADLINE (5 * MILLISECOND)

static void *
find(const char *library, const char *name)
{
  void *handle = dlopen(library, RTLD_LAZY);
  require(handle);
  void *function = dlsym(handle, name);
  require(function);
  return function;
}

#define CALL(library, result, name) ((result(*)(void))find(library, name))()

static int64_t
nanoseconds(struct timespec time)
{
  return time.tv_sec * SECOND + time.tv_nsec;
}

static int64_t
now(clockid_t clock)
{
  struct timespec time;
  require(clock_gettime(clock, &time) == 0);
  return nanoseconds(time);
}

/* The agent leaves this way to the C library alone. */
static int64_t
real_now(void)
{
  struct timespec time;
  int (*get)(clockid_t, struct timespec *) = dlsym(RTLD_NEXT, "clock_gettime");
  require(get(CLOCK_MONOTONIC, &time) == 0);
  return nanoseconds(time);
}

static void
report_time(const char *source, int64_t time)
{
  report("time %s %lld", source, (long long)time);
}

static void
report_sources(void)
{
  int (*by_name)(clockid_t, struct timespec *) = find("libc.so.6", "clock_gettime");
  struct timeval day;
  struct timespec spec;

  report_time("monotonic", now(CLOCK_MONOTONIC));
  report_time("raw", now(CLOCK_MONOTONIC_RAW));
  report_time("coarse", now(CLOCK_MONOTONIC_COARSE));
  report_time("boot", now(CLOCK_BOOTTIME));
  report_time("realtime", now(CLOCK_REALTIME));
  require(gettimeofday(&day, NULL) == 0);
  report_time("gettimeofday", day.tv_sec * SECOND + day.tv_usec * 1000);
  report_time("time", time(NULL) * SECOND);
  report_time("clock", clock() * (SECOND / CLOCKS_PER_SEC));
  require(timespec_get(&spec, TIME_UTC) == TIME_UTC);
  report_time("timespec_get", nanoseconds(spec));
  require(syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &spec) == 0);
  report_time("syscall", nanoseconds(spec));
  require(by_name(CLOCK_MONOTONIC, &spec) == 0);
  report_time("dlsym", nanoseconds(spec));
  report_time("sdl", CALL("libSDL2-2.0.so.0", uint32_t, "SDL_GetTicks") * MILLISECOND);
  report_time("glfw", (int64_t)CALL("libglfw.so.3", uint64_t, "glfwGetTimerValue"));
  report_time("glib", CALL("libglib-2.0.so.0", int64_t, "g_get_monotonic_time") * 1000);
  report_time("chrono", CALL("libstdc++.so.6", int64_t, "_ZNSt6chrono3_V212steady_clock3nowEv"));
}

CASE(clock_sources)
{
  require(CALL("libglfw.so.3", int, "glfwInit"));
  for (int frame = 0; frame < FRAMES; frame++) {
    usleep((useconds_t)(real_now() % 3000));
    report_sources();
    paint(0);
    next_frame();
  }
}

static atomic_bool ticked;

static void *
tick(void *data)
{
  for (int64_t until = now(CLOCK_MONOTONIC) + FRAME_WAIT; now(CLOCK_MONOTONIC) < until;)
    usleep(1000);
  ticked = true;
  return NULL;
}

static int
on_timeout(void *data)
{
  ticked = true;
  return 0;
}

static void
wait_in_glib(void)
{
  unsigned (*add)(unsigned, int (*)(void *), void *) = find("libglib-2.0.so.0", "g_timeout_add");
  int (*iterate)(void *, int) = find("libglib-2.0.so.0", "g_main_context_iteration");
  ticked = false;
  add(FRAME_WAIT / MILLISECOND, on_timeout, NULL);
  while (!ticked)
    iterate(NULL, 1);
}

static void
wait_for_clock(const char *way)
{
  int64_t until = now(CLOCK_MONOTONIC) + FRAME_WAIT;
  pthread_t thread;

  if (strcmp(way, "thread") == 0) {
    require(pthread_create(&thread, NULL, tick, NULL) == 0);
    pthread_join(thread, NULL);
  }
  if (strcmp(way, "glib") == 0)
    wait_in_glib();
  while (now(CLOCK_MONOTONIC) < until) {
    if (strcmp(way, "sleep") == 0)
      usleep(5000);
    if (strcmp(way, "select") == 0)
      select(0, NULL, NULL, NULL, &(struct timeval){0, 5000});
  }
}

CASE(clock_waits)
{
  for (int frame = 0; frame < FRAMES; frame++) {
    wait_for_clock(options.argument);
    report_time("monotonic", now(CLOCK_MONOTONIC));
    paint(0);
    next_frame();
  }
}

static int64_t wait_began;

static const struct timespec *
soon(clockid_t clock)
{
  static struct timespec deadline;
  wait_began = real_now();
  int64_t time = now(clock) + DEADLINE;
  deadline = (struct timespec){time / SECOND, time % SECOND};
  return &deadline;
}

static void
report_wait(const char *name, bool timed_out)
{
  require(timed_out);
  report("waited %s %lld", name, (long long)(real_now() - wait_began));
}

CASE(clock_deadlines)
{
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_cond_t plain = PTHREAD_COND_INITIALIZER, monotonic;
  pthread_condattr_t attributes;
  sem_t semaphore;
  mtx_t c11_mutex;
  int word = 0, result, timer = timerfd_create(CLOCK_MONOTONIC, 0);

  pthread_condattr_init(&attributes);
  pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
  pthread_cond_init(&monotonic, &attributes);
  sem_init(&semaphore, 0, 0);
  pthread_mutex_lock(&mutex);
  require(mtx_init(&c11_mutex, mtx_timed) == thrd_success && mtx_lock(&c11_mutex) == thrd_success);
  next_frame();

  result = pthread_cond_timedwait(&plain, &mutex, soon(CLOCK_REALTIME));
  report_wait("condition", result == ETIMEDOUT);
  result = pthread_cond_timedwait(&monotonic, &mutex, soon(CLOCK_MONOTONIC));
  report_wait("monotonic-condition", result == ETIMEDOUT);
  result = pthread_cond_clockwait(&plain, &mutex, CLOCK_MONOTONIC, soon(CLOCK_MONOTONIC));
  report_wait("clockwait", result == ETIMEDOUT);
  report_wait("mutex", pthread_mutex_timedlock(&mutex, soon(CLOCK_REALTIME)) == ETIMEDOUT);
  report_wait("c11", mtx_timedlock(&c11_mutex, soon(CLOCK_REALTIME)) == thrd_timedout);
  report_wait("semaphore", sem_timedwait(&semaphore, soon(CLOCK_REALTIME)) && errno == ETIMEDOUT);
  result = clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, soon(CLOCK_MONOTONIC), NULL);
  report_wait("sleep", result == 0);
  result = (int)syscall(SYS_futex, &word, FUTEX_WAIT_BITSET_PRIVATE, 0, soon(CLOCK_MONOTONIC), NULL,
                        FUTEX_BITSET_MATCH_ANY);
  report_wait("futex", result && errno == ETIMEDOUT);
  timerfd_settime(timer, TFD_TIMER_ABSTIME,
                  &(struct itimerspec){.it_value = *soon(CLOCK_MONOTONIC)}, NULL);
  report_wait("timerfd", poll(&(struct pollfd){timer, POLLIN, 0}, 1, -1) == 1);
  paint(0);
}

/* False once the file is gone. */
static bool
read_word(const char *path, char *word, int size)
{
  FILE *file = fopen(path, "r");
  if (!file)
    return false;
  if (!fgets(word, size, file))
    *word = '\0';
  return fclose(file) == 0;
}

/* Draws three cells, the second to a texture that is never shown, then one whose colour is the
 * time. It goes on while the file that the argument names is there. With "sleep" in that file it
 * waits for the clock, and with "counting" the colour is the frame's number. */
CASE(clock_loop)
{
  char mood[16];
  GLuint texture = texture_new(GL_TEXTURE_2D);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
  GLuint framebuffer = framebuffer_new();
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
  clear();
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  next_frame();

  for (int64_t frame = 1; read_word(options.argument, mood, sizeof mood); frame++) {
    if (strcmp(mood, "sleep") == 0)
      wait_for_clock(mood);
    int64_t before = real_now(), time = now(CLOCK_MONOTONIC), after = real_now();
    int64_t shade = strcmp(mood, "counting") == 0 ? frame : time / 1000;
    report("frame %lld %lld %lld", (long long)before, (long long)time, (long long)after);
    paint(0);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    paint(1);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    paint(2);
    glUniform4f(uniform("tint"), (float)(shade % 251) / 255, (float)(shade % 241) / 255, 1, 1);
    draw_cell(3);
    next_frame();
    usleep(10000);
  }
}
