/* A GLVND vendor library that is Mesa's, but for the functions that a stand-in replaces. */
#pragma once

typedef struct {
  const char *name;
  void *function;
} Replacement;

/* Each stand-in defines this. The list ends with NULL, and each table with an empty row. */
extern const Replacement *const replacements[];

extern void *(*mesa_lookup)(const char *name);
#define MESA(name) ((__typeof__(&name))mesa_lookup(#name))
