/* What the test cases share: contexts on any window system, drawing helpers and the report.
 *
 * A case sets up in frame 1, calls next_frame() and draws frame 2. Most cases paint cells: the
 * window is a grid of 16x16 cells, numbered from the top left, and the frame's Nth draw fills cell
 * N with colour N. The harness then presents, and reports all that the program can see of GL. */
#pragma once

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WIDTH 80
#define HEIGHT 48
#define CELL 16
#define COUNT(array) ((int)(sizeof(array) / sizeof(array)[0]))

typedef struct {
  bool es, core;
  int version; /* 10 * major + minor */
  const char *window;
  const char *argument; /* the case's own, or "" */
  int samples;
  bool no_callback;      /* leave debug output off */
  bool no_final_present; /* set by a case that ends its own frames */
} Options;

extern Options options;

typedef struct Case {
  const char *name;
  void (*run)(void);
  struct Case *next;
} Case;

void case_add(Case *entry);

#define CASE(name)                                                                                 \
  static void case_##name(void);                                                                   \
  __attribute__((constructor)) static void add_##name(void)                                        \
  {                                                                                                \
    static Case entry = {#name, case_##name, NULL};                                                \
    case_add(&entry);                                                                              \
  }                                                                                                \
  static void case_##name(void)

#define require(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
_Noreturn void fail(const char *file, int line, const char *what);

bool argument_is(const char *word);
/* Whether the context is at least that version of GL or of GLES; 0 means never. */
bool at_least(int gl, int es);

/* Contexts. Each has a surface of its own, unless the window system is "surfaceless". */

typedef struct Context {
  void *handle, *surface;
  const struct Context *group; /* the first of the contexts that share its objects */
  GLuint flat, quad;           /* made on demand */
} Context;

extern _Thread_local Context *current;

Context *context_new(const Context *share);
void context_bind(Context *context);
void present(void);
void report_window_system(void);

/* Objects. Names may shift under a capture, so the report gives their order of creation. */

typedef enum {
  TEXTURE,
  BUFFER,
  FRAMEBUFFER,
  RENDERBUFFER,
  PROGRAM,
  VERTEX_ARRAY,
  SAMPLER,
  PIPELINE,
  QUERY,
} Kind;

GLuint make(Kind kind);
GLuint remember(Kind kind, GLuint name);
/* From 1; 0 for no object, and -1 for one that the program did not make. */
int ordinal(Kind kind, GLuint name);

/* Drawing. Shaders are written with in, out, texture() and OUT(type), which declares `color`, and
 * are given the version line that suits the context. `position` is attribute 0, `extra` is 1. */

extern const float quad_vertices[8]; /* a strip that fills the viewport */
extern const char plain_vertex[], flat_fragment[], textured_fragment[];

const float *color_of(int cell);
void color_bytes(int cell, uint8_t out[4]);
GLuint shader_new(GLenum stage, const char *body);
void program_link(GLuint program);
GLuint separable_new(GLenum stage, const char *body);
/* Each of these leaves the new object bound. */
GLuint program_new(const char *vertex, const char *fragment);
GLuint program_with(GLuint first_shader, ...); /* ends with 0 */
GLuint buffer_new(GLenum target, size_t size, const void *data);
GLuint texture_new(GLenum target);
GLuint solid_texture(int cell);
GLuint framebuffer_new(void);

void upload_solid(int cell);
void require_complete(void);
GLint uniform(const char *name);
void use_quad(void);
void use_flat(void);
void select_cell(int cell);
void draw_cell(int cell); /* the quad, with the current program */
void paint(int cell);     /* the quad, with the flat program and the cell's colour */
void clear(void);
void next_frame(void); /* presents, then clears to opaque black */

/* The report: lines of "KEY VALUE" in the file that TEST_REPORT names, or on standard output. */

void report(const char *format, ...) __attribute__((format(printf, 1, 2)));
void report_errors(void);
void report_state(void);
void report_image(void);
void report_bytes(const char *key, const void *data, size_t size);
void report_debug_messages(void);
