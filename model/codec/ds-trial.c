#include "model/codec/ds-trial.h"

const char *const ds_trial_names[DS_N_TRIALS] = {
    "textures-2x2", "flat-shader", "scissor-1x1", "calls-only",
    "null-draws",   "delay",       "no-blend",    "no-vsync",
};

const char *const ds_trial_time_names[DS_N_TRIAL_TIMES] = {
    "baseline_ms", "frame_ms", "own_ms", "calls_ms", "gpu_wait_ms", "present_ms", "awake_ms",
};
