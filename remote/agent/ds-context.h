/* The program's contexts and surfaces, and which of them each thread has current. */
#pragma once

#include "remote/agent/counters/ds-states.h"
#include "remote/agent/gl/ds-features.h"
#include "remote/agent/gl/ds-function.h"
#include "remote/agent/queries/ds-queries.h"
#include "remote/agent/track/ds-objects.h"

#define DS_MAX_GROUP_DEPTH 64
#define DS_N_HELPER_PROGRAMS 32

typedef struct DsContext DsContext;
typedef struct DsPainter DsPainter;

typedef struct DsSurface {
  struct DsSurface *next;
  void *display;
  uintptr_t handle;
  unsigned id;
  uint64_t serials[2];   /* of the buffer that is normally drawn to, and of the front buffer */
  bool is_glx_drawable;  /* made by GLX, and so unknown to the X core protocol */
  bool has_events;       /* in its current frame, from a context that has since left it */
  double last_frame_end; /* 0 if it has never ended a frame */
  double first_frame_end;
  DsClockMark clock;
} DsSurface;

/* What differs between GLX and EGL. */
typedef struct {
  const char *name;
  bool may_be_surfaceless; /* trying to make a context current with no surface does no harm */
  DsProc (*resolve)(const char *name);
  bool (*surface_size)(const DsSurface *surface, int *width, int *height);
  /* A context that shares the objects of `context`, which is current. NULL on failure. */
  void *(*create_helper)(const DsContext *context);
  void (*destroy_helper)(const DsContext *context, void *helper);
  bool (*make_current)(const DsContext *context, void *handle, uintptr_t draw, uintptr_t read);
} DsWindowSystem;

typedef struct {
  uint64_t id;
  char name[120];
} DsDebugGroup;

struct DsContext {
  /* Counted by every draw. These only grow, and other threads may read them. */
  DsTally tally;
  uint64_t begin_vertices;
  GLenum begin_mode;
  bool in_begin;
  int patch_vertices;
  DsObject *program; /* the one in use, if the agent saw it linked */

  DsTally tally_reported;
  DsTally tally_before_list;
  uint64_t events_elsewhere; /* those of `tally` that are not in its surface's current frame */
  GLenum list_mode;          /* 0 unless a display list is being compiled */
  GLuint list;
  bool conditional_render;
  bool feedback_may_be_active; /* exact only where GL cannot be asked */
  GLenum held_error;           /* taken from GL by the agent, and owed to the program */
  GLenum peeked_error;         /* taken early from the call that is being recorded */
  unsigned errors_seen_by;     /* the last capture to look for one */
  unsigned group_depth;
  DsDebugGroup groups[DS_MAX_GROUP_DEPTH];

  DsSourceState sources;
  DsGpuTiming timing;
  DsVideoMemory video_memory;
  DsFrameQueries queries;
  DsDebugOutput debug_output;

  DsGl gl;
  bool examined;
  bool usable;     /* `gl` is filled in */
  DsBuffer record; /* its CONTEXT record */
  unsigned id;
  DsNamespace *shared;
  DsNamespace *own; /* for framebuffers, vertex arrays and pipelines, which are never shared */

  DsContext *next;
  const DsWindowSystem *system;
  void *display;
  void *handle;
  void *config;
  DsBuffer creation;  /* what else the window system needs to make another like it */
  DsSurface *surface; /* the last that it drew to; never NULL once it has been current */
  uintptr_t draw_surface, read_surface;
  bool is_current;
  bool is_protected;
  bool is_destroyed; /* it lives on until it is no longer current */
  DsContext *helper;
  bool helper_failed;
  DsPainter *painter; /* of the heads-up display */

  /* Of a helper: */
  DsContext *owner;
  unsigned entered;
  GLuint helper_programs[DS_N_HELPER_PROGRAMS];
};

typedef struct {
  DsContext *context; /* never NULL: with none current, one that is not usable */
  unsigned id;
  const DsCall *call; /* the call that is being recorded, if any */
  unsigned locks;     /* how many times it holds the capture lock */
} DsThread;

extern DS_HIDDEN _Thread_local DsThread ds_thread __attribute__((tls_model("initial-exec")));

/* The agent's own calls, which no wrapper sees. */
#define GL (ds_thread.context->gl)
#define HAS(feature) (GL.has[DS_HAS_##feature])

static inline GLint
ds_get_int(GLenum name)
{
  GLint values[4] = {0};
  GL.GetIntegerv(name, values);
  return values[0];
}

/* Whether queries are legal now. */
static inline bool
ds_can_query(void)
{
  const DsContext *context = ds_thread.context;
  return context->usable && (!context->in_begin || context->list_mode == GL_COMPILE);
}

/* Whether the agent may also change state, which a display list would compile in. */
static inline bool
ds_can_inspect(void)
{
  return ds_can_query() && !ds_thread.context->list_mode;
}

unsigned ds_thread_id(void);

/* Guards the lists of contexts and surfaces. Take no other lock while holding it. */
void ds_contexts_lock(void);
void ds_contexts_unlock(void);
DsContext *ds_contexts(void);
DsSurface *ds_surfaces(void);

/* Returns NULL for a NULL `handle`, or without memory. */
DsContext *ds_context_created(const DsWindowSystem *system, void *display, void *handle,
                              void *share, void *config, const void *creation,
                              size_t creation_size);

/* A NULL `handle` stands for every context of the display. */
void ds_context_destroyed(const DsWindowSystem *system, void *display, void *handle);

/* After a successful make-current. A NULL `handle` releases this system's context. */
void ds_context_made_current(const DsWindowSystem *system, void *display, void *handle,
                             uintptr_t draw, uintptr_t read);

/* Finds or adds a surface. Handle 0 stands for having none. The result is never NULL, and stays
 * valid: the entry of a destroyed surface is only ever reused. */
DsSurface *ds_surface_get(void *display, uintptr_t handle);
void ds_surface_destroyed(void *display, uintptr_t handle);

/* The surface that this thread has current, or else the last that any thread had. */
DsSurface *ds_last_surface(void);

void ds_contexts_after_fork(void);
