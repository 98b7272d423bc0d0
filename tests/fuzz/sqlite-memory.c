/* SQLite makes thousands of small allocations as it parses SQL, and under ASan they cost more than
 * the rest of an input. They go straight to the C library; larger ones, such as pages, stay
 * checked. */
#include <glib.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>

#define MAX_UNCHECKED 256

void *unchecked_malloc(size_t size) __asm__("__libc_malloc");
void unchecked_free(void *block) __asm__("__libc_free");
void ignore_leak(const void *block) __asm__("__lsan_ignore_object");

/* Its size goes before each block. */
static void *
allocate(int size)
{
  gint64 *head = (size <= MAX_UNCHECKED ? unchecked_malloc : malloc)(sizeof *head + (size_t)size);

  if (!head)
    return NULL;
  /* LSan does not search the C library's heap, where the pointer to this may be. */
  if (size > MAX_UNCHECKED)
    ignore_leak(head);
  *head = size;
  return head + 1;
}

static int
get_size(void *block)
{
  return (int)((gint64 *)block)[-1];
}

static void
release(void *block)
{
  (get_size(block) <= MAX_UNCHECKED ? unchecked_free : free)((gint64 *)block - 1);
}

static void *
reallocate(void *old, int size)
{
  void *block = allocate(size);

  if (block) {
    memcpy(block, old, (size_t)MIN(size, get_size(old)));
    release(old);
  }
  return block;
}

static int
round_up(int size)
{
  return (size + 7) & ~7;
}

static int
start(void *data)
{
  return SQLITE_OK;
}

__attribute__((constructor)) static void
install(void)
{
  sqlite3_mem_methods methods = {allocate, release, reallocate, get_size,
                                 round_up, start,   NULL,       NULL};

  g_assert_cmpint(sqlite3_config(SQLITE_CONFIG_MALLOC, &methods), ==, SQLITE_OK);
  sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}
