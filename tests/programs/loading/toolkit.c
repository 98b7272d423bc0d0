/* Gets its window and its functions from a toolkit: toolkit sdl|glfw */
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <SDL_video.h>
#include <string.h>

#include "tests/programs/loading/scene.h"

static void *
sdl_lookup(void *source, const char *name)
{
  return SDL_GL_GetProcAddress(name);
}

static void
sdl_swap(void *window)
{
  SDL_GL_SwapWindow(window);
}

static void *
glfw_lookup(void *source, const char *name)
{
  return (void *)glfwGetProcAddress(name);
}

static void
glfw_swap(void *window)
{
  glfwSwapBuffers(window);
}

int
main(int argc, char **argv)
{
  if (argc == 2 && strcmp(argv[1], "sdl") == 0) {
    SDL_Window *window = SDL_CreateWindow("Scene", 0, 0, WIDTH, HEIGHT, SDL_WINDOW_OPENGL);
    if (!window || !SDL_GL_CreateContext(window))
      return 3;
    load_gl(sdl_lookup, NULL);
    return scene_draw(sdl_swap, window);
  }
  GLFWwindow *window = glfwInit() ? glfwCreateWindow(WIDTH, HEIGHT, "Scene", NULL, NULL) : NULL;
  if (!window)
    return 3;
  glfwMakeContextCurrent(window);
  load_gl(glfw_lookup, NULL);
  return scene_draw(glfw_swap, window);
}
