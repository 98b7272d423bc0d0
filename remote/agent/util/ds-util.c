#include "remote/agent/util/ds-util.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#define SMALLEST_PAGE 4096

double
ds_now(void)
{
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void
ds_sleep(double seconds)
{
  if (!(seconds > 0))
    return;
  time_t whole = (time_t)seconds;
  struct timespec left = {whole, (long)((seconds - (double)whole) * 1e9)};
  while (nanosleep(&left, &left) != 0 && errno == EINTR)
    continue;
}

size_t
ds_read_text(const char *path, char *text, size_t size)
{
  size_t length = 0;
  int fd = open(path, O_RDONLY | O_CLOEXEC);
  for (ssize_t got; fd >= 0 && (got = read(fd, text + length, size - 1 - length)) > 0;)
    length += (size_t)got;
  if (fd >= 0)
    close(fd);
  text[length] = '\0';
  return length;
}

bool
ds_peek(void *out, const void *address, size_t size)
{
  if (size == 0)
    return true;
  if ((uintptr_t)address < SMALLEST_PAGE)
    return false;

  int saved = errno;
  struct iovec to = {out, size}, from = {(void *)address, size};
  ssize_t copied = process_vm_readv(getpid(), &to, 1, &from, 1, 0);
  bool forbidden = copied < 0 && (errno == ENOSYS || errno == EPERM);
  errno = saved;
  if (forbidden) /* as in some sandboxes: trust the program as far as its driver does */
    memcpy(out, address, size);
  return forbidden || copied == (ssize_t)size;
}

size_t
ds_peek_string(char *out, size_t size, const char *address, int64_t length)
{
  size_t limit = length >= 0 && (uint64_t)length < size ? (size_t)length : size - 1;
  size_t done = 0;
  while (address && done < limit) {
    size_t step = DS_MIN(limit - done, SMALLEST_PAGE - (uintptr_t)(address + done) % SMALLEST_PAGE);
    if (!ds_peek(out + done, address + done, step))
      break;
    size_t found = strnlen(out + done, step);
    done += found;
    if (found < step)
      break;
  }
  out[done] = '\0';
  return done;
}

bool
ds_starts_with(const char *text, const char *prefix)
{
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

int
ds_parse_digits(const char **text)
{
  int value = 0;
  for (; **text >= '0' && **text <= '9' && value < 100000000; (*text)++)
    value = value * 10 + (**text - '0');
  return value;
}

bool
ds_parse_number(const char **text, uint64_t *number)
{
  const char *start = *text + strspn(*text, " \t");
  *number = 0;
  for (*text = start; **text >= '0' && **text <= '9'; (*text)++)
    *number = *number * 10 + (uint64_t)(**text - '0');
  return *text > start;
}

bool
ds_start_thread(const char *name, void *(*run)(void *))
{
  sigset_t all, before;
  pthread_t thread;

  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  bool started = pthread_create(&thread, NULL, run, NULL) == 0;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  if (started) {
    pthread_setname_np(thread, name);
    pthread_detach(thread);
  }
  return started;
}
