/* The experiments that are on: who switched them, and what the host and the display are told. */
#pragma once

#include "model/codec/ds-experiment-table.h"
#include "remote/agent/ds-context.h"
#include "remote/agent/link/ds-topic.h"
#include "remote/agent/platform/ds-platform.h"

#define DS_MAX_LEGEND 96

typedef struct {
  char label[32];
  uint32_t color; /* 0xRRGGBB */
} DsLegendEntry;

typedef struct {
  DsLegendEntry entries[DS_MAX_LEGEND];
  size_t count;
} DsLegend;

extern const DsTopic ds_experiments_topic;
extern const DsHook ds_experiment_hooks[];

/* From any thread, for a hot-key. Like a host's choice, these take effect with the next frame. */
void ds_experiments_toggle(DsExperiment experiment, const char *argument);
void ds_experiments_switch_all_off(void);

/* The rest need the capture lock. */

/* From the next frame, runs the experiments of `mask` (1 << DsExperiment each, with no argument) in
 * place of the live ones that the user chose. The host is not told. */
void ds_experiments_override(uint32_t mask);
void ds_experiments_end_override(void);

/* Before ds_hooks_begin_frame(). */
void ds_experiments_begin_frame(void);

/* Before the end of a capture is sent. */
void ds_experiments_report_capture(void);

/* The argument of an experiment that is on in this frame, which may be empty; else NULL. */
const char *ds_experiment_argument(DsExperiment experiment);

/* Why an experiment could not do all that it should since it was switched on, or NULL. */
const char *ds_experiment_shortfall(DsExperiment experiment);

const DsLegend *ds_experiments_legend(void);

/* Changes whenever one of the three above does. */
unsigned ds_experiments_version(void);

/* These need no lock. */

/* Just before the window system's present, within the time that counts as waiting. */
void ds_experiments_pace(DsSurface *surface);

/* After each link, to learn the GLSL versions in use. */
void ds_experiments_note_link(GLuint program);

#define DS_MAX_WINDOW_ATTRIBUTES 128

/* The attributes to create a context with: `attributes`, or if they ask for more than the weaker
 * device has, a copy in `room` that the driver will refuse in its own way. */
const int32_t *ds_experiments_context_attributes(const int32_t *attributes, bool egl,
                                                 int32_t room[DS_MAX_WINDOW_ATTRIBUTES]);
