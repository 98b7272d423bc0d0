/* Known work for the GPU's counters. */
#include <dlfcn.h>

#include "tests/programs/harness/harness.h"

#define FRAMES 12

static GLuint
begin_own(void)
{
  GLuint object = 0, group = 0, counter = 0;
  if (argument_is("own-monitor")) {
    glGetPerfMonitorGroupsAMD(NULL, 1, &group);
    glGetPerfMonitorCountersAMD(group, NULL, NULL, 1, &counter);
    glGenPerfMonitorsAMD(1, &object);
    glSelectPerfMonitorCountersAMD(object, GL_TRUE, group, 1, &counter);
    glBeginPerfMonitorAMD(object);
  } else if (argument_is("own-query")) {
    glGetFirstPerfQueryIdINTEL(&group);
    glCreatePerfQueryINTEL(group, &object);
    glBeginPerfQueryINTEL(object);
  }
  return object;
}

static void
report_own(GLuint object)
{
  GLuint words[4] = {0}, written = 0;
  if (argument_is("own-monitor"))
    glGetPerfMonitorCounterDataAMD(object, GL_PERFMON_RESULT_AMD, sizeof words, words, NULL);
  else
    glGetPerfQueryDataINTEL(object, GL_PERFQUERY_DONOT_FLUSH_INTEL, 8, &words[2], &written);
  report("own %u counted %u", object, words[2]);
}

/* Frame N has N draws. Frames 2 and 4 wait for the kernel's stand-in to be read, if it is there.
 * With an argument, the program counts from the middle of frame 6 to the middle of frame 7. */
CASE(counted_frames)
{
  void (*await_samples)(void) = (void (*)(void))dlsym(RTLD_DEFAULT, "test_await_samples");
  GLuint own = 0;
  options.no_final_present = true;
  for (int frame = 1; frame <= FRAMES; frame++) {
    for (int cell = 0; cell < frame; cell++) {
      if (frame == 6 && cell == 3)
        own = begin_own();
      if (frame == 7 && cell == 2 && own)
        (argument_is("own-monitor") ? glEndPerfMonitorAMD : glEndPerfQueryINTEL)(own);
      paint(cell);
    }
    if (frame == 2)
      require(!dlopen("no-such-library.so", RTLD_NOW));
    if ((frame == 2 || frame == 4) && await_samples)
      await_samples();
    if (frame == 5)
      report("dlerror %s", dlerror() ? "kept" : "lost");
    if (frame == FRAMES && own)
      report_own(own);
    next_frame();
  }
  /* Time for the last results to arrive. A busy machine can leave llvmpipe many frames behind. */
  glFinish();
  for (int frame = 0; frame < 3; frame++)
    next_frame();
}
