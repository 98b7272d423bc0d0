/* Small things that the whole agent uses. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DS_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define DS_MIN(a, b) ((a) < (b) ? (a) : (b))
#define DS_MAX(a, b) ((a) > (b) ? (a) : (b))
#define DS_HIDDEN __attribute__((visibility("hidden")))
#define DS_EXPORT __attribute__((visibility("default")))
#define DS_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Marks a sentence for translation. It travels in English, and each host that shows it translates.
 */
#ifndef N_
#define N_(text) text
#endif

typedef void (*DsProc)(void);

/* Seconds on the monotonic clock. */
double ds_now(void);

/* Sleeps for all of the time, whatever signals arrive. */
void ds_sleep(double seconds);

/* Reads a small file into `text`, ends it with a NUL, and returns its length: 0 if it is
 * unreadable. */
size_t ds_read_text(const char *path, char *text, size_t size);

/* Folds a value into a running hash. */
static inline uint64_t
ds_mix(uint64_t hash, uint64_t value)
{
  hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
  return hash ^ hash >> 29;
}

/* Copies the program's memory without faulting. False if any of it is unreadable. */
bool ds_peek(void *out, const void *address, size_t size);

/* Copies a string of at most `size` - 1 bytes, ending where memory does, and returns its length.
 * A `length` below zero means that it ends in a NUL. */
size_t ds_peek_string(char *out, size_t size, const char *address, int64_t length);

bool ds_starts_with(const char *text, const char *prefix);

/* Reads the decimal digits at `*text`, and moves past them. */
int ds_parse_digits(const char **text);

/* The same for a wide number, after any blanks. False if there is none. */
bool ds_parse_number(const char **text, uint64_t *number);

/* Starts a detached thread that takes none of the program's signals. */
bool ds_start_thread(const char *name, void *(*run)(void *));
