/* Preloaded into an SDL program, times its frames in the same way whichever tool is attached.
 *
 * Each present adds a line to the file $FRAME_PROBE_LOG: the time in seconds, the resident memory,
 * and the most that has been resident since the last present, both in KiB. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void SDL_GL_SwapWindow(void *window);

static long
read_status(const char *field)
{
  FILE *status = fopen("/proc/self/status", "re");
  char line[256];
  long value = -1;

  while (status && fgets(line, sizeof line, status))
    if (strncmp(line, field, strlen(field)) == 0)
      value = strtol(line + strlen(field), NULL, 10);
  if (status)
    fclose(status);
  return value;
}

static void
forget_peak(void)
{
  FILE *control = fopen("/proc/self/clear_refs", "we");
  if (control) {
    fputs("5", control);
    fclose(control);
  }
}

void
SDL_GL_SwapWindow(void *window)
{
  static void (*swap)(void *);
  const char *path = getenv("FRAME_PROBE_LOG");
  struct timespec now;

  if (!swap)
    swap = (void (*)(void *))dlsym(RTLD_NEXT, "SDL_GL_SwapWindow");
  swap(window);
  clock_gettime(CLOCK_MONOTONIC, &now);

  FILE *log = path ? fopen(path, "ae") : NULL;
  if (!log)
    return;
  fprintf(log, "%lld.%09ld %ld %ld\n", (long long)now.tv_sec, now.tv_nsec, read_status("VmRSS:"),
          read_status("VmHWM:"));
  fclose(log);
  forget_peak();
}
