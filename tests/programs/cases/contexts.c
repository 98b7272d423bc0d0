/* Several contexts, threads, surfaces and processes. */
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/programs/harness/harness.h"

static void
use_texturing(void)
{
  program_new(plain_vertex, textured_fragment);
  use_quad();
}

/* Each draw samples the first texture name of its share group. The second context shares the
 * first one's red texture, and the third has a green one of its own. */
CASE(share_groups)
{
  Context *first = current, *sharing = context_new(first), *apart = context_new(NULL);
  GLuint red = solid_texture(0);
  use_texturing();
  context_bind(sharing);
  use_texturing();
  glBindTexture(GL_TEXTURE_2D, red);
  clear();
  context_bind(apart);
  require(solid_texture(1) == red);
  use_texturing();
  clear();

  context_bind(first);
  next_frame();
  draw_cell(0);
  context_bind(apart);
  draw_cell(1);
  context_bind(sharing);
  draw_cell(2);
  upload_solid(2);
  glFinish();
  context_bind(first);
  glBindTexture(GL_TEXTURE_2D, red);
  draw_cell(3);
}

typedef struct {
  Context *context;
  GLuint texture;
  int cell;
} Upload;

static void *
upload(void *data)
{
  Upload *job = data;
  context_bind(job->context);
  glBindTexture(GL_TEXTURE_2D, job->texture);
  upload_solid(job->cell);
  glFinish();
  context_bind(NULL);
  return NULL;
}

CASE(upload_thread)
{
  Upload job = {context_new(current), solid_texture(6), 0};
  use_texturing();
  next_frame();
  for (; job.cell < 3; job.cell++) {
    pthread_t thread;
    require(pthread_create(&thread, NULL, upload, &job) == 0);
    pthread_join(thread, NULL);
    glBindTexture(GL_TEXTURE_2D, job.texture);
    draw_cell(job.cell);
    glFinish();
  }
}

#define ROUNDS 12
static pthread_barrier_t round_end;

static void
render_rounds(int frames_per_round, int cells)
{
  for (int round = 0; round < ROUNDS; round++) {
    for (int frame = 0; frame < frames_per_round; frame++) {
      clear();
      for (int cell = 0; cell < cells; cell++)
        paint(cell);
      present();
    }
    pthread_barrier_wait(&round_end);
  }
}

static void *
render_slowly(void *context)
{
  context_bind(context);
  present();
  pthread_barrier_wait(&round_end);
  render_rounds(1, 5);
  report_errors();
  context_bind(NULL);
  return NULL;
}

/* One thread presents 36 frames of two draws, while another presents 12 of five. Each
 * starts with an empty frame: until it has presented, a context passes for another's worker. */
CASE(two_threads)
{
  pthread_t thread;
  options.no_final_present = true;
  use_flat();
  pthread_barrier_init(&round_end, NULL, 2);
  require(pthread_create(&thread, NULL, render_slowly, context_new(NULL)) == 0);
  present();
  pthread_barrier_wait(&round_end);
  render_rounds(3, 2);
  pthread_join(thread, NULL);
}

/* Starts children in mid-frame: one that becomes another program, and one that just leaves. */
CASE(fork_in_frame)
{
  next_frame();
  for (int cell = 0; cell < 2; cell++) {
    paint(cell);
    pid_t child = fork();
    if (child == 0 && cell == 0)
      execlp("true", "true", NULL);
    if (child == 0)
      _exit(0);
    int status;
    require(waitpid(child, &status, 0) == child && status == 0);
  }
  paint(2);
}

/* The context draws to one surface and reads from another, which is white. */
CASE(read_surface)
{
  Context *first = current, *other = context_new(NULL);
  context_bind(other);
  glClearColor(1, 1, 1, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  glFinish();
  context_bind(first);
  require(eglMakeCurrent(eglGetCurrentDisplay(), first->surface, other->surface, first->handle));
  next_frame();
  paint(0);
  paint(1);
  uint8_t pixel[4];
  glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
  require(pixel[0] == 255 && eglGetCurrentSurface(EGL_READ) == other->surface);
  context_bind(first);
}

/* Contexts come and go within the frame, and may get the same handle. Each draws one cell with its
 * own first texture, and is destroyed while it is still current. */
CASE(short_lived_contexts)
{
  Context *first = current;
  next_frame();
  for (int cell = 0; cell < 3; cell++) {
    context_bind(context_new(NULL));
    solid_texture(cell);
    use_texturing();
    clear();
    eglDestroyContext(eglGetCurrentDisplay(), current->handle);
    draw_cell(cell);
    eglDestroySurface(eglGetCurrentDisplay(), current->surface);
    context_bind(first);
  }
}
