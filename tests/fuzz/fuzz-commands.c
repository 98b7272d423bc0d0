/* The agent's end of the wire: a hello, and the commands of a host that has been admitted. */
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

#include "model/codec/ds-record.h"
#include "model/codec/ds-tree.h"
#include "remote/agent/link/ds-commands.h"
#include "remote/wire/ds-wire.h"

#define COMMANDS 5

static const char *
next_word(char **text)
{
  const char *word = strsep(text, " ");
  return word ? word : "";
}

/* Text is easier to mutate than a tree. A node is its type and its name, as in "s topic time",
 * "i frame 3", "l on s _ wireframe ." or "g _ d above 0.5 .". */
static void
put_children(DsBuffer *out, char **text, unsigned depth)
{
  for (char type; (type = *next_word(text)) && type != '.';) {
    const char *name = next_word(text);

    if ((type == 'g' || type == 'l') && depth < 2 * DS_TREE_MAX_DEPTH) {
      size_t mark = type == 'g' ? ds_tree_group(out, name) : ds_tree_list(out, name);
      put_children(out, text, depth + 1);
      ds_tree_end(out, mark);
      continue;
    }
    const char *value = next_word(text);
    if (type == 'i')
      ds_tree_int(out, name, strtoll(value, NULL, 0));
    else if (type == 'd')
      ds_tree_double(out, name, strtod(value, NULL));
    else if (type == 'a')
      ds_tree_array(out, name, DS_SCALAR_F64, value, strlen(value) / sizeof(double));
    else
      ds_tree_string(out, name, value);
  }
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
  DsWireHello hello = {0};
  char *copy = strndup((const char *)data, size);

  memcpy(&hello, data, size < sizeof hello ? size : sizeof hello);
  if (ds_wire_hello_check(&hello, "token") == DS_WIRE_ACCEPTED &&
      strncmp(hello.token, "token", sizeof hello.token) != 0)
    abort();

  ds_commands_run(DS_COMMAND_START + size % COMMANDS, data, size);
  for (char *text = copy; text;) {
    DsBuffer command = {0};
    uint32_t type = DS_COMMAND_START + (uint8_t)(*next_word(&text) - '0') % COMMANDS;
    size_t mark = ds_tree_group(&command, NULL);

    put_children(&command, &text, 0);
    ds_tree_end(&command, mark);
    ds_commands_run(type, command.data, command.length);
    ds_buffer_clear(&command);
  }
  ds_commands_host_left();
  free(copy);
  return 0;
}
