/* The experiments that an agent can run, and how they are spelled: "ID" or "ID=ARGUMENT". */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define DS_TOPIC_EXPERIMENTS "experiments"

/* Experiments to run from launch, with commas between. */
#define DS_ENV_EXPERIMENTS "DRAWSCOPE_EXPERIMENTS"

/* With its NUL. */
#define DS_EXPERIMENT_ARGUMENT_SIZE 512

typedef enum {
  DS_EXPERIMENT_TEXTURES_2X2,
  DS_EXPERIMENT_FLAT_SHADER,
  DS_EXPERIMENT_SCISSOR_1X1,
  DS_EXPERIMENT_NULL_DRAWS,
  DS_EXPERIMENT_ONE_PRIMITIVE,
  DS_EXPERIMENT_NO_BLEND,
  DS_EXPERIMENT_NO_VSYNC,
  DS_EXPERIMENT_NO_UPLOADS,
  DS_EXPERIMENT_PLAIN_FILTERING,
  DS_EXPERIMENT_COLOR_16BIT,
  DS_EXPERIMENT_WIDE_VERTICES,
  DS_EXPERIMENT_WIREFRAME,
  DS_EXPERIMENT_OVERDRAW,
  DS_EXPERIMENT_PROGRAM_COLORS,
  DS_EXPERIMENT_VERSION_COLORS,
  DS_EXPERIMENT_HIDE_PROGRAM,
  DS_EXPERIMENT_HIGHLIGHT_PROGRAM,
  DS_EXPERIMENT_GL_VERSION,
  DS_EXPERIMENT_HIDE_EXTENSIONS,
  DS_EXPERIMENT_MAX_TEXTURE_SIZE,
  DS_EXPERIMENT_MEMORY_BUDGET,
  DS_EXPERIMENT_SLOW_GPU,
  DS_N_EXPERIMENTS
} DsExperiment;

typedef enum {
  DS_EXPERIMENT_GROUP_STAGES,
  DS_EXPERIMENT_GROUP_BANDWIDTH,
  DS_EXPERIMENT_GROUP_VIEWS,
  DS_EXPERIMENT_GROUP_DEVICE,
  DS_N_EXPERIMENT_GROUPS
} DsExperimentGroup;

typedef enum {
  DS_ARGUMENT_NONE,
  DS_ARGUMENT_GLSL,       /* may be left out: "330", "300es", "fixed", or "@2", the second in use */
  DS_ARGUMENT_PROGRAM,    /* a program's GL name; 0 is the fixed-function pipeline */
  DS_ARGUMENT_GL_VERSION, /* "3.3" */
  DS_ARGUMENT_EXTENSIONS, /* names with "+" between; one that ends in "*" is a prefix */
  DS_ARGUMENT_PIXELS,
  DS_ARGUMENT_MEBIBYTES,
  DS_ARGUMENT_FACTOR, /* from 1 to 100, such as "2.5" */
} DsExperimentArgument;

/* `title` and `description` are in English, and marked for translation. */
typedef struct {
  const char *id;
  const char *title;
  const char *description;
  DsExperimentGroup group;
  DsExperimentArgument argument;
  const char *example; /* of the argument */
  const char *hot_key; /* as ds_key_parse() reads it, or NULL */
  bool launch_only;    /* it can be given only in DS_ENV_EXPERIMENTS */
  bool recolors;       /* switching it on switches off the others that say so */
} DsExperimentRow;

extern const DsExperimentRow ds_experiment_table[DS_N_EXPERIMENTS];
extern const char *const ds_experiment_group_titles[DS_N_EXPERIMENT_GROUPS];

typedef struct {
  DsExperiment experiment;
  char argument[DS_EXPERIMENT_ARGUMENT_SIZE]; /* empty if there is none */
} DsExperimentChoice;

/* The experiment with this id, or -1. */
int ds_experiment_find(const char *id, size_t length);

/* Returns NULL, or a sentence, marked for translation, that says what is wrong with `text`. */
const char *ds_experiment_parse(const char *text, size_t length, DsExperimentChoice *choice);

/* The value of a numeric argument, whatever the locale. Negative if it is no plain number. */
double ds_experiment_number(const char *argument);
