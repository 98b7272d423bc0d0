/* What the generated stubs share with the loader. */
#pragma once

typedef void (*Proc)(void);

typedef struct {
  const char *name;
  Proc stub; /* what the app links to */
  Proc below, top;
} Entry;

extern Entry entries[];

/* Loads the driver and the layer, the first time. */
Proc top_of(int index);
