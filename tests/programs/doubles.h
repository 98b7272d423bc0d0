/* What the stand-ins for GPU drivers share: how they complain, and how they say what was used. */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof(array)[0]))
#define EXPORT __attribute__((visibility("default")))

static inline void
append_line(const char *variable, const char *key, const char *text)
{
  const char *path = getenv(variable);
  FILE *out = path ? fopen(path, "ae") : NULL;
  if (out) {
    fprintf(out, "%s %s\n", key, text);
    fclose(out);
  }
}

/* True if `condition` holds. Otherwise the caller broke a rule, and the report says which. */
static inline bool
expect(bool condition, const char *otherwise)
{
  if (!condition)
    append_line("TEST_REPORT", "misuse", otherwise);
  return condition;
}

static inline void
used(const char *what)
{
  append_line("TEST_USES", "used", what);
}

static inline bool
setting_is(const char *variable, const char *value)
{
  const char *text = getenv(variable);
  return text && strcmp(text, value) == 0;
}

/* Calls that can block on real hardware must keep off the thread that draws. */
static inline void
expect_background(const char *call)
{
  expect(gettid() != getpid(), call);
}

/* In hardware/kernel.c. test_await_samples() returns once the source that TEST_AWAIT names has been
 * read TEST_AWAIT_COUNT more times, or with TEST_AWAIT_ONCE at all. */
EXPORT void test_sampled(const char *source);
EXPORT void test_await_samples(void);
