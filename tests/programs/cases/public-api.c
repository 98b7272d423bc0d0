/* A program that uses the public header. */
#include <unistd.h>

#include "remote/agent/include/drawscope.h"
#include "tests/programs/harness/harness.h"

/* Frame N of five has N draws. The program asks for frames 3 and 4. */
CASE(public_api)
{
  options.no_final_present = true;
  drawscope_build_info("commit", "abc123");
  for (int frame = 1; frame <= 5; frame++) {
    for (int cell = 0; cell < frame; cell++)
      paint(cell);
    if (frame != 4)
      drawscope_counter("enemies", "ships", frame * 1.5);
    if (frame == 2) {
      drawscope_note("Level <2> 'loaded' \xe2\x9c\x93");
      printf("capture %s\n", drawscope_capture(2) ? "accepted" : "refused");
    }
    next_frame();
  }
}

/* Frame N of four has N draws, and is ended by the header's marker or by "gremedy". */
CASE(marked_frames)
{
  options.no_final_present = true;
  for (int frame = 1; frame <= 4; frame++) {
    clear();
    for (int cell = 0; cell < frame; cell++)
      paint(cell);
    if (argument_is("gremedy"))
      eglGetProcAddress("glFrameTerminatorGREMEDY")();
    else
      drawscope_end_frame();
  }
}

/* Forbids inspection in frame 2, before it draws cell 6, and lasts as long as the file that the
 * argument names. */
CASE(forbid)
{
  paint(0);
  next_frame();
  drawscope_forbid();
  report("ready %d", getpid());
  do {
    paint(6);
    next_frame();
    usleep(5000);
  } while (access(options.argument, F_OK) == 0);
}
