/* Preloaded, aborts on allocation under the loader's lock, where a heap profiler may deadlock. */
#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
void *__libc_calloc(size_t count, size_t size);
void *__libc_malloc(size_t size);
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static _Thread_local int depth __attribute__((tls_model("initial-exec")));

int
dl_iterate_phdr(int (*callback)(struct dl_phdr_info *, size_t, void *), void *data)
{
  static const char *const versions[] = {"GLIBC_2.2.5", "GLIBC_2.4", "GLIBC_2.17"};
  static __typeof__(dl_iterate_phdr) *real;

  /* The agent's dlsym() would come back here. */
  for (size_t i = 0; !real && i < sizeof versions / sizeof *versions; i++)
    real = (__typeof__(real))dlvsym(RTLD_NEXT, "dl_iterate_phdr", versions[i]);
  if (!real)
    abort();
  depth++;
  int result = real(callback, data);
  depth--;
  return result;
}

void *
malloc(size_t size)
{
  if (depth)
    abort();
  return __libc_malloc(size);
}

void *
calloc(size_t nmemb, size_t size)
{
  if (depth)
    abort();
  return __libc_calloc(nmemb, size);
}
