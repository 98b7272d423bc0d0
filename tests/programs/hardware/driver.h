/* The parts of a GLVND vendor library that gives Mesa a GPU's performance counters.
 *
 * Every count is a weight times the number of draws between the begin and the end. A result is
 * ready only after two more clears or a finish, as on a GPU that runs behind. One context is
 * supported. */
#pragma once

#include <GLES3/gl32.h>

#include <GLES2/gl2ext.h>

#include "tests/programs/doubles.h"
#include "tests/programs/vendor.h"

/* A monitor, or an instance of a query. */
typedef struct {
  bool exists, active, ended;
  int draws, ended_at;
  int set;
  unsigned long long selected;
} Measurement;

extern const Replacement amd_functions[], intel_functions[];

/* Makes glGetError return `error`, and `false`. */
bool raise_error(GLenum error);
/* As expect(), and raises `error` too. */
bool check(bool condition, GLenum error, const char *otherwise);

GLuint measurement_new(void);
Measurement *measurement_find(GLuint name);
bool measurement_begin(Measurement *measurement);
void measurement_end(Measurement *measurement);
bool measurement_is_ready(const Measurement *measurement);
/* Whether a measurement of another metric set still holds the hardware. */
bool other_set_is_busy(int set);
