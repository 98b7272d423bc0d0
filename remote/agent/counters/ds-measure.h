/* What the frame clock and the link ask of the counters. */
#pragma once

#include "model/codec/ds-tree.h"
#include "remote/agent/ds-context.h"

typedef struct {
  uint64_t frame; /* 0 if it is not for the host */
  DsSurface *surface;
  double time;     /* seconds from START */
  double duration; /* in seconds; NaN if a capture disturbed the frame */
  bool is_last;    /* late values are waited for */
  bool at_exit;    /* the driver may be gone, so GL is not called */
  const DsTally *work;
} DsFrameEnd;

void ds_measure_set_hud(bool watching);

/* After a context has been made current. */
void ds_measure_enter_context(void);

/* After a frame's last command, before it is presented. Calling it twice does no harm. */
void ds_measure_close_frame(void);

/* With the capture lock held: takes a frame's sample, and then starts measuring the next one. */
void ds_measure_report(const DsFrameEnd *end);
void ds_measure_open_frame(void);

/* Sends the samples and messages that have waited too long. Never waits for a lock. */
void ds_measure_tend(bool all);

/* Sends every sample and message, with whatever values it has. */
void ds_measure_flush(void);

/* Takes `counters` and `triggers` from a CONFIGURE command. */
void ds_measure_configure(const DsNode *command);
void ds_measure_host_left(void);

/* ds-triggers.c: replaces the triggers with those of a list, which may be NULL. */
void ds_triggers_set(const DsNode *list);

void ds_counters_after_fork(void);
