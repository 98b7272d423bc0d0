/* A preloaded stand-in for the kernel's side of a GPU, which only the agent sees.
 *
 * The folder TEST_ROOT replaces /sys, /dev/dri and the process's table of files, in which 900 to
 * 999 are the program's DRM files. In an fdinfo file there, {RATE} is a total that grows by RATE
 * each nanosecond. A node answers as amdgpu does, with TEST_FAMILY as its family and the values of
 * TEST_GRBM, in turn, as GRBM_STATUS. */
#undef _FORTIFY_SOURCE
#include <amdgpu_drm.h>
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>

#include "tests/programs/doubles.h"

#define GRBM_STATUS_DWORD 0x2004
#define CALLER __builtin_return_address(0)

static _Atomic int samples, render_node = -1;
/* The moment of this thread's last fdinfo, so that rates do not depend on scheduling. */
static _Thread_local struct timespec pinned;

void
test_sampled(const char *source)
{
  used(source);
  samples += setting_is("TEST_AWAIT", source);
}

void
test_await_samples(void)
{
  const char *count = getenv("TEST_AWAIT_COUNT");
  long goal = getenv("TEST_AWAIT_ONCE") ? 1 : samples + (count ? strtol(count, NULL, 10) : 3);
  for (int waited = 0; getenv("TEST_AWAIT") && samples < goal; waited++) {
    if (!expect(waited < 30000, "never sampled"))
      break;
    usleep(2000);
  }
}

static bool
starts_with(const char *text, const char *prefix)
{
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Returns `path` itself, or its place in the tree. */
static const char *
redirect(const char *path, char moved[PATH_MAX], const void *caller)
{
  Dl_info info;
  const char *root = getenv("TEST_ROOT");
  bool replaced = starts_with(path, "/sys/class/") || starts_with(path, "/dev/dri/") ||
                  starts_with(path, "/proc/self/fd");
  if (!root || !replaced || !dladdr(caller, &info) || !strstr(info.dli_fname, "drawscope-agent"))
    return path;
  snprintf(moved, PATH_MAX, "%s%s", root, path);
  return moved;
}

static int
expand_fdinfo(const char *path)
{
  char text[4096] = "";
  FILE *in = fopen(path, "re");
  if (!in)
    return -1;
  text[fread(text, 1, sizeof text - 1, in)] = '\0';
  fclose(in);

  syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &pinned);
  int fd = memfd_create("fdinfo", MFD_CLOEXEC);
  for (char *at = text; *at; at++) {
    if (*at == '{')
      dprintf(fd, "%.0Lf", strtod(at + 1, &at) * (pinned.tv_sec * 1e9L + pinned.tv_nsec));
    else
      dprintf(fd, "%c", *at);
  }
  lseek(fd, 0, SEEK_SET);
  return fd;
}

static void
list_render_node(const char *target)
{
  char entry[PATH_MAX];
  snprintf(entry, sizeof entry, "%s/proc/self/fd/%d", getenv("TEST_ROOT"), render_node);
  expect((target ? symlink(target, entry) : unlink(entry)) == 0, "the table of files is wrong");
}

EXPORT int
open(const char *file, int oflag, ...)
{
  char moved[PATH_MAX];
  va_list arguments;
  va_start(arguments, oflag);
  mode_t mode = va_arg(arguments, mode_t);
  va_end(arguments);
  if (redirect(file, moved, CALLER) == file)
    return openat(AT_FDCWD, file, oflag, mode);

  expect(oflag & O_CLOEXEC, "a file would leak into a child");
  if (starts_with(file, "/proc/self/fdinfo/"))
    return expand_fdinfo(moved);
  int fd = openat(AT_FDCWD, moved, oflag);
  if (fd >= 0 && starts_with(file, "/dev/dri/")) {
    expect(starts_with(file, "/dev/dri/renderD"), "opened the display's node");
    expect(render_node < 0, "opened the node twice");
    render_node = fd;
    list_render_node(file);
  } else if (fd >= 0) {
    expect((oflag & O_ACCMODE) == O_RDONLY, "opened an attribute for writing");
    expect_background("stall: read an attribute on the program's thread");
    test_sampled(strrchr(file, '/') + 1);
  }
  return fd;
}

EXPORT int
close(int fd)
{
  if (fd >= 0 && fd == render_node) {
    list_render_node(NULL);
    render_node = -1;
    test_sampled("close");
  }
  return (int)syscall(SYS_close, fd);
}

EXPORT DIR *
opendir(const char *name)
{
  char moved[PATH_MAX];
  const char *path = redirect(name, moved, CALLER);
  if (path == moved && strcmp(name, "/proc/self/fd") == 0 && gettid() != getpid())
    used("scan");
  int fd = openat(AT_FDCWD, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  return fd < 0 ? NULL : fdopendir(fd);
}

EXPORT ssize_t
readlink(const char *path, char *buf, size_t len)
{
  char moved[PATH_MAX];
  return readlinkat(AT_FDCWD, redirect(path, moved, CALLER), buf, len);
}

EXPORT int
access(const char *name, int type)
{
  char moved[PATH_MAX];
  return faccessat(AT_FDCWD, redirect(name, moved, CALLER), type, 0);
}

EXPORT int
clock_gettime(clockid_t clock_id, struct timespec *tp)
{
  if (clock_id != CLOCK_MONOTONIC || !pinned.tv_sec)
    return (int)syscall(SYS_clock_gettime, clock_id, tp);
  *tp = pinned;
  pinned.tv_sec = 0;
  if (gettid() != getpid())
    test_sampled("fdinfo");
  return 0;
}

/* The agent's thread has dealt with a failure by the time that it rests. */
EXPORT int
nanosleep(const struct timespec *requested_time, struct timespec *remaining)
{
  char name[16] = "";
  prctl(PR_GET_NAME, name);
  if (setting_is("TEST_AWAIT", "rest") && strcmp(name, "drawscope-probe") == 0)
    samples++;
  return (int)syscall(SYS_nanosleep, requested_time, remaining);
}

static int
answer(const struct drm_amdgpu_info *query)
{
  static char *next;
  void *out = (void *)(uintptr_t)query->return_pointer;
  const char *family = getenv("TEST_FAMILY");
  if (query->query == AMDGPU_INFO_DEV_INFO && family) {
    struct drm_amdgpu_info_device device = {.family = strtol(family, NULL, 10)};
    memcpy(out, &device, query->return_size < sizeof device ? query->return_size : sizeof device);
    return 0;
  }

  expect_background("stall: read a register on the program's thread");
  bool known = query->query == AMDGPU_INFO_READ_MMR_REG && query->return_size == 4 &&
               query->read_mmr_reg.dword_offset == GRBM_STATUS_DWORD &&
               query->read_mmr_reg.count == 1 && query->read_mmr_reg.instance == 0xffffffff &&
               query->read_mmr_reg.flags == 0;
  if (!next || !*next)
    next = getenv("TEST_GRBM");
  if (!expect(known, "not a read of GRBM_STATUS") || !next) {
    errno = EFAULT;
    return -1;
  }
  *(uint32_t *)out = strtoul(next, &next, 0);
  test_sampled("grbm");
  return 0;
}

EXPORT int ioctl(int fd, unsigned long request, ...);

int
ioctl(int fd, unsigned long request, ...)
{
  va_list arguments;
  va_start(arguments, request);
  void *argument = va_arg(arguments, void *);
  va_end(arguments);
  bool is_drm = fd >= 0 && (fd == render_node || fd / 100 == 9);
  if (is_drm && expect(request == DRM_IOCTL_AMDGPU_INFO, "unknown ioctl"))
    return answer(argument);
  return (int)syscall(SYS_ioctl, fd, request, argument);
}
