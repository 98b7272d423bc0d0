/* The inside of a DsValue, for the files that decode, query and print it. */
#pragma once

#include "model/ds-value.h"

/* All the nodes of a tree live in one arena, and a reference to any node keeps the whole tree. */
typedef struct {
  gatomicrefcount references;
  GPtrArray *chunks;
} DsArena;

struct _DsValue {
  DsArena *arena;
  const char *name;
  union {
    gint64 integer;
    double real;
  };
  union {
    DsValue *children;
    const char *text;
    const void *numbers;
    const DsHash *hash;
  };
  guint count;
  guint8 kind;
  guint8 scalar;
};
