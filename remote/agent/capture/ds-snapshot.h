/* What is gathered about one event while it is open: its state, and what it reads and writes. */
#pragma once

#include "remote/agent/capture/ds-ranges.h"
#include "remote/agent/images/ds-plane.h"

#define DS_MAX_OUTPUTS 48

typedef struct {
  char name[16];
  DsView view;
  bool written;
  bool undefined;
  int64_t changed; /* -1 if it was not measured */
} DsOutput;

typedef struct {
  DsOutput items[DS_MAX_OUTPUTS];
  size_t count;
} DsOutputs;

typedef struct {
  DsRole role;
  bool detailed; /* its state is wanted */

  /* The children of the EVENT record and of its lists. */
  DsBuffer fields, state, inputs, buffers;

  DsOutputs outputs;
  DsRect region;      /* outside it, no attachment can change */
  DsBuffer sources;   /* DsViews that it reads; one with no layers is a whole texture */
  DsBuffer rewritten; /* ranges of buffers that it may write */
  bool has_stores;    /* its shaders may write images or buffers */
} DsSnapshot;

void ds_snapshot_clear(DsSnapshot *snapshot);

/* Adds an output for one aspect, if there is an image. `index` below 0 is left out of the name. */
DsOutput *ds_outputs_add(DsOutputs *outputs, const char *name, int index, DsView view);

/* `uniform` may be NULL. */
void ds_snapshot_add_texture(DsSnapshot *snapshot, DsImage *image, int unit, const char *uniform);
void ds_snapshot_add_source(DsSnapshot *snapshot, const DsOutput *source);
void ds_snapshot_add_buffer(DsSnapshot *snapshot, const DsRange *range, const char *role,
                            bool written);

/* Writes a range that the event may change into `state`, with a `data_after` that
 * ds_snapshot_read_rewritten() fills in. Nothing around it may become a link. */
void ds_snapshot_write_rewritten(DsSnapshot *snapshot, GLuint buffer, uint64_t offset,
                                 uint64_t size, const char *role);
void ds_snapshot_read_rewritten(DsSnapshot *snapshot);
