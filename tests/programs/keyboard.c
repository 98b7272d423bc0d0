/* keyboard xlib|sdl|glfw: fills a window with yellow, and prints the letters that it is given. */
#include <GL/glx.h>
#include <GLFW/glfw3.h>
#include <SDL.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define SIZE 640

static void
note(int letter, bool down)
{
  if (letter >= 'a' && letter <= 'z')
    printf("%c%c\n", down ? '+' : '-', letter);
}

static void
draw(void)
{
  usleep(20000);
  glClearColor(1, 1, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  glRectf(0.9F, -1, 1, -0.9F);
}

static int
run_xlib(void)
{
  Display *display = XOpenDisplay(NULL);
  XVisualInfo *visual =
      display ? glXChooseVisual(display, 0, (int[]){GLX_RGBA, GLX_DOUBLEBUFFER, None}) : NULL;
  if (!visual)
    return 1;
  Window root = DefaultRootWindow(display);
  XSetWindowAttributes attributes = {.colormap =
                                         XCreateColormap(display, root, visual->visual, AllocNone),
                                     .event_mask = KeyPressMask | KeyReleaseMask};
  Window window = XCreateWindow(display, root, 0, 0, SIZE, SIZE, 0, visual->depth, InputOutput,
                                visual->visual, CWColormap | CWEventMask, &attributes);
  XMapWindow(display, window);
  XSetInputFocus(display, PointerRoot, RevertToPointerRoot, CurrentTime);
  glXMakeCurrent(display, window, glXCreateContext(display, visual, NULL, True));
  for (;;) {
    for (XEvent event; XPending(display);) {
      XNextEvent(display, &event);
      if (event.type == KeyPress || event.type == KeyRelease)
        note((int)XLookupKeysym(&event.xkey, 0), event.type == KeyPress);
    }
    draw();
    glXSwapBuffers(display, window);
  }
}

static int
run_sdl(void)
{
  SDL_Window *window = SDL_Init(SDL_INIT_VIDEO) == 0
                           ? SDL_CreateWindow("keyboard", 0, 0, SIZE, SIZE, SDL_WINDOW_OPENGL)
                           : NULL;
  if (!window || !SDL_GL_CreateContext(window))
    return 1;
  for (;;) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
      if (event.type == SDL_QUIT)
        return 0;
      if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP)
        note(event.key.keysym.sym, event.type == SDL_KEYDOWN);
    }
    draw();
    SDL_GL_SwapWindow(window);
  }
}

static void
on_glfw_key(GLFWwindow *window, int key, int code, int action, int modifiers)
{
  note(key - GLFW_KEY_A + 'a', action != GLFW_RELEASE);
}

static int
run_glfw(void)
{
  GLFWwindow *window = glfwInit() ? glfwCreateWindow(SIZE, SIZE, "keyboard", NULL, NULL) : NULL;
  if (!window)
    return 1;
  glfwMakeContextCurrent(window);
  glfwSetKeyCallback(window, on_glfw_key);
  while (!glfwWindowShouldClose(window)) {
    glfwPollEvents();
    draw();
    glfwSwapBuffers(window);
  }
  return 0;
}

int
main(int argc, char **argv)
{
  if (argc != 2 || setvbuf(stdout, NULL, _IOLBF, 0) != 0)
    return 2;
  if (strcmp(argv[1], "sdl") == 0)
    return run_sdl();
  return strcmp(argv[1], "glfw") == 0 ? run_glfw() : run_xlib();
}
