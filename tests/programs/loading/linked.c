/* Links GL. SCENE names the window system's half of the scene. */
#include "tests/programs/loading/scene.h"

int
main(void)
{
  return SCENE();
}
