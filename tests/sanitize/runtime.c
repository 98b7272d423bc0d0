/* Linked into every program of a sanitized build. */
#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <string.h>

#define FIRST_QUARKS 2048

/* Programs that sshd or adbd start have lost their environment, and must report all the same. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#define DEFAULT_OPTIONS(sanitizer)                                                                 \
  const char *__##sanitizer##_default_options(void);                                               \
  const char *__##sanitizer##_default_options(void)                                                \
  {                                                                                                \
    return "include_if_exists='" FOLDER "/" #sanitizer ".options'";                                \
  }

DEFAULT_OPTIONS(asan)
DEFAULT_OPTIONS(lsan)
DEFAULT_OPTIONS(tsan)
DEFAULT_OPTIONS(ubsan)
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

void start_asan(void) __asm__("__asan_init") __attribute__((weak));
void start_tsan(void) __asm__("__tsan_init") __attribute__((weak));
void ds_start_sanitizer(void) __attribute__((visibility("hidden")));

/* The agent calls this first, for when it is in a program that was built with no sanitizer. */
void
ds_start_sanitizer(void)
{
  if (start_asan)
    start_asan();
  if (start_tsan)
    start_tsan();
}

void ignore_leak(const void *block) __asm__("__lsan_ignore_object") __attribute__((weak));
void on_malloc(const void *block, size_t size) __asm__("__sanitizer_malloc_hook");

static bool libraries_started;

__attribute__((constructor)) static void
note_start(void)
{
  libraries_started = true;
}

/* GLib abandons its first table of quarks when that is full, since a thread may be reading it. The
 * stack that LSan keeps ends at g_malloc(), so no suppression could tell it from a leak of ours. */
void
on_malloc(const void *block, size_t size)
{
  if (!libraries_started && size == FIRST_QUARKS * sizeof(char *) && ignore_leak)
    ignore_leak(block);
}

/* Mesa stays loaded: a suppression cannot name a library that has gone, and what only its
 * variables pointed to would count as leaked. */
int
dlclose(void *handle)
{
  int (*real)(void *) = dlsym(RTLD_NEXT, "dlclose");
  const char *name = ((const struct link_map *)handle)->l_name;

  return strstr(name, "_dri.so") || strstr(name, "_mesa.so") ? 0 : real(handle);
}
