/* A key with its modifiers, as users write it: "Shift+F12". */
#pragma once

#include <stdbool.h>

/* The values of the X11 protocol. */
enum {
  DS_KEY_SHIFT = 1,
  DS_KEY_CTRL = 4,
  DS_KEY_ALT = 8,
  DS_KEY_SUPER = 64,
  DS_KEY_MODIFIERS = DS_KEY_SHIFT | DS_KEY_CTRL | DS_KEY_ALT | DS_KEY_SUPER
};

typedef struct {
  unsigned modifiers;
  unsigned long symbol; /* the X11 keysym of the key without modifiers */
} DsKey;

/* Ignores case. False if `text` names no key. */
bool ds_key_parse(const char *text, DsKey *key);
