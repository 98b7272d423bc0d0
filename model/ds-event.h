/* The plain structs that describe a captured frame. A DsCapture owns them. */
#pragma once

#include "model/ds-value.h"

G_BEGIN_DECLS

/* Stands for a count that was not measured. Show it as unavailable, never as zero. */
#define DS_UNKNOWN (-1)

typedef enum {
  DS_EVENT_DRAW,
  DS_EVENT_CLEAR,
  DS_EVENT_BLIT,
  DS_EVENT_DISPATCH,
  DS_EVENT_PRESENT,
  DS_EVENT_UPLOAD,
  DS_EVENT_COPY,
  DS_EVENT_MIPMAP,
  DS_EVENT_READBACK,
  DS_EVENT_INVALIDATE,
  DS_EVENT_PIXELS,
  DS_EVENT_LIST,
  DS_EVENT_OTHER,
} DsEventKind;

typedef enum {
  DS_ASPECT_COLOR,
  DS_ASPECT_DEPTH,
  DS_ASPECT_STENCIL,
} DsAspect;

/* Whether the outputs were read back after an event. */
typedef enum {
  DS_IMAGES_NONE,
  DS_IMAGES_DEFERRED, /* its changes count for the last event of the pass */
  DS_IMAGES_EXACT,
} DsImagesRecorded;

/* In pixels from the top left. */
typedef struct {
  int x, y, width, height;
} DsRect;

/* An image that an event could write. Resources are named by serial, and 0 is none. */
typedef struct {
  const char *name; /* "color0", "depth", "stencil", "image0", "texture" */
  guint64 resource;
  DsAspect aspect;
  guint level, layer, layers;
  gboolean written; /* false if masked, or not a draw buffer */
  gboolean undefined;
  gint64 pixels_changed;
} DsOutput;

/* An image that an event read. */
typedef struct {
  const char *name; /* the uniform, or the source attachment of a copy; may be NULL */
  guint64 resource;
  int unit; /* -1 unless sampled */
  DsAspect aspect;
  guint level, layer;
} DsInput;

typedef struct {
  guint64 resource;
  const char *role;
  gboolean written;
} DsBufferUse;

/* What the driver counted during a draw, such as "samples_passed". */
typedef struct {
  const char *name;
  gint64 value;
} DsEventStatistic;

/* One opening of a debug group. */
typedef struct _DsGroup DsGroup;
struct _DsGroup {
  const char *name;
  const DsGroup *parent;
  guint depth; /* 0 for an outermost group */
  guint first_event, last_event;
};

/* A run of events that render to the same images. Every event is in exactly one. */
typedef struct {
  guint number; /* from 1 */
  const char *name;
  const char *description; /* its targets, such as "1280×720 RGBA8 + depth" */
  guint first_event, last_event;
  guint n_draws;
  gint64 primitives;
  const DsOutput *targets; /* none in a pass that only computes or transfers */
  guint n_targets;
} DsPass;

typedef struct {
  guint number; /* from 1 */
  DsEventKind kind;
  const char *kind_name; /* as recorded: "draw", "clear"… */
  const char *call;
  guint first_call, call_index; /* its calls, from 1, the last being its own */
  guint context, thread, surface;
  const DsPass *pass;
  const DsGroup *group; /* the innermost, or NULL */
  guint64 framebuffer, program;
  const char *topology; /* "GL_TRIANGLES"…, or NULL */
  gint64 vertices, instances, primitives, pixels_changed;
  DsRect changed_bounds; /* empty if nothing changed, or that is not known */
  DsImagesRecorded images;
  const char *images_reason;
  /* Why its state, sampled textures and buffers were not recorded; NULL if they were. */
  const char *omitted;
  const char *error; /* the GL error that it raised, or NULL */
  const DsOutput *outputs;
  const DsInput *inputs;
  const DsBufferUse *buffers;
  const DsEventStatistic *statistics;
  const guint *edits; /* the ids of the live edits that applied to it */
  guint n_outputs, n_inputs, n_buffers, n_statistics, n_edits;
} DsEvent;

typedef enum {
  DS_RESOURCE_TEXTURE,
  DS_RESOURCE_RENDERBUFFER,
  DS_RESOURCE_WINDOW,
  DS_RESOURCE_BUFFER,
  DS_RESOURCE_PROGRAM,
  DS_RESOURCE_FRAMEBUFFER,
  DS_RESOURCE_SAMPLER,
  DS_RESOURCE_VERTEX_ARRAY,
  DS_RESOURCE_PIPELINE,
  DS_RESOURCE_OTHER,
} DsResourceKind;

typedef struct {
  guint event;
  gboolean read, written;
  const char *role; /* an output's name, a buffer's role, "sampled", "source", "program"… */
} DsResourceUse;

/* A resource as it was last described in the frame. */
typedef struct {
  guint64 serial;
  DsResourceKind kind;
  const char *kind_name; /* as recorded: "texture", "buffer"… */
  const char *title;     /* its label, or such as "Texture 12" */
  const char *label;     /* may be NULL */
  const char *summary;   /* such as "512×512 RGBA8, 10 levels"; may be empty */
  gint64 name;           /* in GL */
  gint64 bytes;
  const char *target, *format; /* enum names, or NULL */
  guint width, height, layers, levels, samples;
  guint aspects; /* 1 << DsAspect, for each that has a plane */
  DsValue *record;
  const DsResourceUse *uses; /* one for each event that used it, in order */
  guint n_uses;
} DsResource;

/* One picture: a plane of an image resource, at one moment of the frame. */
typedef struct {
  guint64 resource;
  DsAspect aspect;
  guint level, layer;
  int sample; /* -1: resolved, or else the first sample */
  guint event;
  gboolean after; /* false: as the event found it */
} DsImageRef;

const char *ds_aspect_to_string(DsAspect aspect);
/* Colour for anything but "depth" and "stencil". */
DsAspect ds_aspect_from_string(const char *text);

/* Whether it is a framebuffer attachment, rather than a storage image or a transfer's target. */
gboolean ds_output_is_attachment(const DsOutput *output);
/* Whether it is a storage image, which a shader may read as well as write. */
gboolean ds_output_is_storage(const DsOutput *output);

/* The output of that name, or NULL. */
const DsOutput *ds_event_find_output(const DsEvent *event, const char *name);
/* The output that stands for that plane of the image, among others or alone; or NULL. */
const DsOutput *ds_event_find_covering_output(const DsEvent *event, const DsImageRef *image);
/* What to show by default: the first colour output, or failing that any. NULL if it has none. */
const DsOutput *ds_event_get_main_output(const DsEvent *event);
const DsInput *ds_event_find_texture(const DsEvent *event, int unit);
/* DS_UNKNOWN if the driver did not give it. */
gint64 ds_event_get_statistic(const DsEvent *event, const char *name);

/* An output as it is after its event, and an input as its event found it. */
DsImageRef ds_output_get_image(const DsOutput *output, guint event);
DsImageRef ds_input_get_image(const DsInput *input, guint event);

/* Such as "glDrawElements(36 × 4)", with the vertices and instances of a draw. */
char *ds_event_describe(const DsEvent *event);
/* Where it is in the frame: its debug groups, or if it has none, its pass. */
char *ds_event_dup_place(const DsEvent *event);
/* The open debug groups, such as "Scene › Trees"; empty if there are none. */
char *ds_event_get_group_path(const DsEvent *event);

/* The index in `uses` of the first use at or after `event`; `n_uses` if there is none. */
guint ds_resource_find_use(const DsResource *resource, guint event);
gboolean ds_resource_is_image(const DsResource *resource);
/* The number of faces, array layers or slices that a mip level has. */
guint ds_resource_get_n_layers(const DsResource *resource, guint level);
/* Such as "+X", "Layer 3" or "Slice 3". */
char *ds_resource_describe_layer(const DsResource *resource, guint layer);

/* An enum's name without its "GL_". Takes NULL, and then returns "". */
const char *ds_enum_short_name(const char *name);

G_END_DECLS
