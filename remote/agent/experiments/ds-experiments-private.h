/* What the parts of the experiments share. Unless it says otherwise, all needs the capture lock. */
#pragma once

#include "remote/agent/ds-hooks.h"
#include "remote/agent/experiments/ds-experiments.h"
#include "remote/agent/gl/ds-targets.h"
#include "remote/agent/variants/ds-variant.h"

#define DS_BIT(name) (1U << DS_EXPERIMENT_##name)
#define DS_IS_ON(name) ((ds_running.mask & DS_BIT(name)) != 0)
#define DS_COLOR_VIEWS (DS_BIT(OVERDRAW) | DS_BIT(PROGRAM_COLORS) | DS_BIT(VERSION_COLORS))

#define DS_FIXED_FUNCTION 0 /* as a GLSL version */
#define DS_ANY_VERSION (-1)
#define DS_NO_VERSION (-2)
#define DS_MAX_SAMPLERS 32
#define DS_N_STAND_INS 9

/* This frame's experiments. */
typedef struct {
  _Atomic uint32_t mask;
  uint64_t frame; /* counts all frames, with or without a host */
  int flat_version;
  GLuint hidden_program, highlighted_program;
  _Atomic double slowdown;
} DsRunning;

extern DS_HIDDEN DsRunning ds_running;

/* ds-experiments.c. The first needs no lock; `sentence` must last for ever. */
void ds_experiment_falls_short(DsExperiment experiment, const char *sentence);
void ds_legend_add(uint32_t color, const char *label);

/* ds-programs.c */
typedef struct {
  GLint location;
  GLenum target;
  bool gives_color; /* it is not an integer or a shadow sampler */
} DsSampler;

typedef struct {
  unsigned link; /* one more than the program's, so that 0 is none */
  int version;   /* an index for ds_glsl_label(), or DS_NO_VERSION without source */
  bool has_fragment, has_geometry;
  size_t n_samplers; /* of the fragment stage */
  DsSampler samplers[DS_MAX_SAMPLERS];
} DsProgramFacts;

/* NULL without memory. */
const DsProgramFacts *ds_program_facts(const DsObject *program);

/* Versions are numbered in ascending order, and labelled as flat-shader's argument is. */
const char *ds_glsl_label(int version);
int ds_glsl_find(const char *argument);
int ds_glsl_in_use(int position); /* from 0; DS_NO_VERSION past the last. It needs no lock */
void ds_glsl_note_fixed_function(void);

/* Where the number of a shader's #version line is, or NULL if it has none. */
const char *ds_glsl_version_line(const char *source);

/* ds-draw.c: the draw that is being changed. */
typedef struct {
  DsHooked *hooked;
  DsObject *program;           /* that of the fragment stage, or NULL */
  const DsProgramFacts *facts; /* NULL along with it */
  GLuint name;                 /* of the program, as the user knows it */
  int version;
  bool is_flat;
  DsVariantUse use;
} DsDraw;

extern const DsDrawHook ds_draw_hook, ds_watching_draw_hook;

/* The agent's objects in the current context. NULL without memory. */
typedef struct {
  GLuint stand_ins[DS_N_STAND_INS]; /* in the order of ds_texture_targets */
  GLuint scratch_buffer;
} DsOwnObjects;

DsOwnObjects *ds_own_objects(void);

/* Binds the scratch buffer until the draw is over, with these contents. */
bool ds_bind_scratch(GLenum target, const void *data, size_t size);

/* Deletes the objects that no running experiment needs. */
void ds_own_objects_collect(void);

/* ds-flat.c: shades the draw with one colour. False if it cannot. */
bool ds_flat_begin(DsDraw *draw, DsExperiment experiment, uint32_t color);

/* ds-textures.c */
typedef struct {
  int unit;
  const DsTextureTarget *target;
  GLuint texture;
  bool gives_color;
} DsSampled;

/* The textures that the fragment stage samples. */
size_t ds_textures_sampled(const DsDraw *draw, DsSampled sampled[DS_MAX_SAMPLERS]);
void ds_textures_shrink(const DsDraw *draw);
void ds_textures_filter_plainly(const DsDraw *draw);
void ds_textures_disable_fixed(void);
void ds_stand_in_delete(GLuint *name);

/* ds-geometry.c */
void ds_geometry_cut(DsHooked *hooked);
void ds_geometry_outline(DsDraw *draw);

/* ds-wide.c */
void ds_wide_begin(const DsHooked *hooked);
void ds_wide_end(void);
void ds_wide_note_write(GLuint buffer);
void ds_wide_note_dispatch(void);
void ds_wide_collect(void);

/* ds-views.c */
void ds_views_begin(void);
void ds_views_before_draw(DsDraw *draw);
void ds_views_before_transfer(DsHooked *hooked);

/* ds-uploads.c */
void ds_uploads_skip_texture(DsHooked *hooked);
void ds_uploads_skip_buffer(DsHooked *hooked, GLuint buffer);

/* The objects that a call names or has bound. These need no lock. */
DsObject *ds_call_texture(const DsCall *call);
GLuint ds_call_buffer(const DsCall *call);

/* ds-device.c: takes a launch-time experiment, before the program starts. */
void ds_device_choose(const DsExperimentChoice *choice);

/* ds-shallow.c: 16-bit colour targets. The first takes the lock itself. */
void ds_shallow_before(DsHooked *hooked);
void ds_shallow_check_window(void);

/* ds-window.c: before a present, with no lock. */
void ds_window_set_vsync(const DsSurface *surface, bool allowed);

/* ds-pace.c */
void ds_pace_set_slowdown(double factor);
