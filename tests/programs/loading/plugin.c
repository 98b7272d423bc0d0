/* Makes the scene a plug-in, which draws from its constructor if its host says so. */
#include <stdlib.h>

#include "tests/programs/loading/scene.h"

__attribute__((constructor)) static void
draw_early(void)
{
  if (getenv("TEST_DRAW_IN_CONSTRUCTOR"))
    exit(scene_on_egl());
}
