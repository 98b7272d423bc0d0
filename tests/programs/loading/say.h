/* Appends a line to the file that TEST_REPORT names, or to standard output. */
#pragma once

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((format(printf, 1, 2))) static inline void
say(const char *format, ...)
{
  const char *path = getenv("TEST_REPORT");
  FILE *out = fopen(path ? path : "/dev/stdout", "a");
  if (!out)
    abort();
  va_list arguments;
  va_start(arguments, format);
  vfprintf(out, format, arguments);
  va_end(arguments);
  fputc('\n', out);
  fclose(out);
}
