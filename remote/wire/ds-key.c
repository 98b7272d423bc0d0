#include "remote/wire/ds-key.h"

#include <stdio.h>
#include <string.h>

#define KEYSYM_F1 0xffbe
#define N_FUNCTION_KEYS 24

typedef struct {
  const char *name;
  unsigned value;
} Name;

static const Name modifiers[] = {{"shift+", DS_KEY_SHIFT},
                                 {"ctrl+", DS_KEY_CTRL},
                                 {"alt+", DS_KEY_ALT},
                                 {"super+", DS_KEY_SUPER},
                                 {0}};

static const Name symbols[] = {{"backspace", 0xff08}, {"delete", 0xffff},   {"end", 0xff57},
                               {"escape", 0xff1b},    {"home", 0xff50},     {"insert", 0xff63},
                               {"menu", 0xff67},      {"pagedown", 0xff56}, {"pageup", 0xff55},
                               {"pause", 0xff13},     {"print", 0xff61},    {"scrolllock", 0xff14},
                               {"space", 0x20},       {"tab", 0xff09},      {0}};

static unsigned long
find_symbol(const char *text)
{
  if (text[0] > ' ' && text[0] <= '~' && !text[1])
    return (unsigned char)text[0];
  for (const Name *row = symbols; row->name; row++)
    if (strcmp(text, row->name) == 0)
      return row->value;
  for (unsigned i = 0; i < N_FUNCTION_KEYS; i++) {
    char name[8];
    (void)snprintf(name, sizeof name, "f%u", i + 1);
    if (strcmp(text, name) == 0)
      return KEYSYM_F1 + i;
  }
  return 0;
}

bool
ds_key_parse(const char *text, DsKey *key)
{
  char lower[48] = "";
  if (strlen(text) >= sizeof lower)
    return false;
  /* Not tolower(), which follows the program's locale. */
  for (size_t i = 0; text[i]; i++)
    lower[i] = (char)(text[i] >= 'A' && text[i] <= 'Z' ? text[i] - 'A' + 'a' : text[i]);

  *key = (DsKey){0};
  text = lower;
  for (const Name *row = modifiers; row->name;) {
    if (strncmp(text, row->name, strlen(row->name)) != 0) {
      row++;
      continue;
    }
    key->modifiers |= row->value;
    text += strlen(row->name);
    row = modifiers;
  }
  key->symbol = find_symbol(text);
  return key->symbol != 0;
}
