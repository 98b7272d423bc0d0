/* Mistakes that the demo makes on request, for trying out the debugger's verdicts and advice. */
#pragma once

#include "data/demo/demo-gl.h"

typedef struct DemoFaults DemoFaults;

/* A set of faults, one bit for each. */
typedef uint32_t DemoFaultSet;

/* The renderer plants this one, since it is a mistake in the order of the scene's own draws. */
#define DEMO_FAULT_MISSING_OBJECT 1u

/* Adds comma-separated names to `set`. */
bool demo_faults_parse(const char *names, DemoFaultSet *set, GError **error);
/* Returns a line for each fault, with its name and what it does. */
char *demo_faults_describe(void);

/* Returns NULL if the set leaves nothing to draw. */
DemoFaults *demo_faults_new(DemoFaultSet set);
/* Draws into `scene`, which must be bound and hold the finished opaque scene. */
void demo_faults_draw(DemoFaults *self, const DemoTarget *scene);
