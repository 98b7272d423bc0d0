/* The trials of a diagnosis, each of which is timed against the unchanged program. */
#pragma once

/* In the order that they are run. Each of the first five takes away more than the one before. */
typedef enum {
  DS_TRIAL_TEXTURES,
  DS_TRIAL_FLAT_SHADER,
  DS_TRIAL_SCISSOR,
  DS_TRIAL_CALLS_ONLY, /* every draw is made, but of one primitive on one pixel */
  DS_TRIAL_NULL_DRAWS,
  DS_TRIAL_DELAY, /* null draws, and a pause in each frame that is long enough to outlast a cap */
  DS_TRIAL_NO_BLEND,
  DS_TRIAL_NO_VSYNC,
  DS_N_TRIALS
} DsTrial;

/* What is measured of a trial in each round, in milliseconds a frame. */
typedef enum {
  DS_TRIAL_BASELINE, /* the frame time of the unchanged program, just before and after */
  DS_TRIAL_FRAME,    /* the frame time, less any pause. It is the sum of the next four. */
  DS_TRIAL_OWN,      /* in the program's own code, asleep or not */
  DS_TRIAL_CALLS,    /* in GL calls. Only with null draws is this told from the above. */
  DS_TRIAL_GPU_WAIT,
  DS_TRIAL_PRESENT,
  DS_TRIAL_AWAKE, /* the processor time of the process, and what the thread waited for a core */
  DS_N_TRIAL_TIMES
} DsTrialTime;

/* Their names in reports. */
extern const char *const ds_trial_names[DS_N_TRIALS];
extern const char *const ds_trial_time_names[DS_N_TRIAL_TIMES];
