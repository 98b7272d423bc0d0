/* The encoding of each command that a link sends. */
#include "remote/host/ds-link.h"

#include "model/codec/ds-tree.h"

static size_t
begin_command(DsBuffer *command)
{
  ds_buffer_grow(command, sizeof(DsWireHeader));
  return ds_tree_group(command, NULL);
}

static void
queue_command(DsLink *self, DsRecordType type, DsBuffer *command, size_t group)
{
  ds_tree_end(command, group);
  if (!command->failed) {
    DsWireHeader header = {type, (guint32)(command->length - sizeof header)};
    memcpy(command->data, &header, sizeof header);
    ds_link_send(self, g_bytes_new(command->data, command->length));
  }
  ds_buffer_clear(command);
}

static void
put_optional(DsBuffer *command, const char *name, guint64 value)
{
  if (value)
    ds_tree_int(command, name, (gint64)value);
}

void
ds_link_capture(DsLink *self, const DsCaptureRequest *request)
{
  DsBuffer command = {0};
  size_t group = begin_command(&command);
  ds_tree_int(&command, "frame", (gint64)request->frame);
  ds_tree_int(&command, "count", MAX(request->count, 1));
  ds_tree_string(&command, "level", request->level ? request->level : "draw");
  put_optional(&command, "first_event", request->first_event);
  put_optional(&command, "last_event", request->last_event);
  put_optional(&command, "budget", request->budget);
  queue_command(self, DS_COMMAND_CAPTURE, &command, group);
}

void
ds_link_cancel_capture(DsLink *self)
{
  DsBuffer command = {0};
  size_t group = begin_command(&command);
  queue_command(self, DS_COMMAND_CANCEL, &command, group);
}

static void
configure(DsLink *self, const DsTargetConfig *config)
{
  DsBuffer command = {0};
  size_t group = begin_command(&command);
  ds_tree_string(&command, "delimiter", config->delimiter ? config->delimiter : "present");
  ds_tree_bool(&command, "force_source", config->force_source);
  queue_command(self, DS_COMMAND_CONFIGURE, &command, group);
}

static void
put_ids(DsBuffer *command, const char *name, GStrv ids)
{
  if (!ids)
    return;
  size_t list = ds_tree_list(command, name);
  for (; *ids; ids++)
    ds_tree_string(command, NULL, *ids);
  ds_tree_end(command, list);
}

static void
put_triggers(DsBuffer *command, GArray *triggers)
{
  size_t list = ds_tree_list(command, "triggers");
  for (guint i = 0; i < triggers->len; i++) {
    const DsTrigger *trigger = &g_array_index(triggers, DsTrigger, i);
    size_t group = ds_tree_group(command, NULL);
    ds_tree_string(command, "counter", trigger->counter);
    ds_tree_double(command, trigger->below ? "below" : "above", trigger->threshold);
    ds_tree_string(command, "level", trigger->level ? trigger->level : "draw");
    put_optional(command, "budget", trigger->budget);
    put_optional(command, "limit", trigger->limit);
    ds_tree_end(command, group);
  }
  ds_tree_end(command, list);
}

void
ds_link_watch(DsLink *self, const DsWatch *watch)
{
  DsBuffer command = {0};

  if (!watch->counters && !watch->triggers && !watch->hud && !watch->hud_counters)
    return;
  size_t group = begin_command(&command);
  put_ids(&command, "counters", watch->counters);
  if (watch->triggers)
    put_triggers(&command, watch->triggers);
  if (watch->hud != DS_SWITCH_KEEP)
    ds_tree_bool(&command, "hud", watch->hud == DS_SWITCH_ON);
  put_ids(&command, "hud_counters", watch->hud_counters);
  queue_command(self, DS_COMMAND_CONFIGURE, &command, group);
}

void
ds_link_control(DsLink *self, GBytes *command)
{
  DsWireHeader header = {DS_COMMAND_CONTROL, (guint32)g_bytes_get_size(command)};
  GByteArray *framed = g_byte_array_new();

  g_byte_array_append(framed, (const guint8 *)&header, sizeof header);
  g_byte_array_append(framed, g_bytes_get_data(command, NULL), header.size);
  ds_link_send(self, g_byte_array_free_to_bytes(framed));
}

void
ds_link_send_plan(DsLink *self, const DsTargetPlan *plan)
{
  DsBuffer command = {0};

  configure(self, &plan->config);
  ds_link_watch(self, &plan->watch);
  for (guint i = 0; plan->controls && i < plan->controls->len; i++)
    ds_link_control(self, plan->controls->pdata[i]);
  for (guint i = 0; i < plan->n_captures; i++)
    ds_link_capture(self, &plan->captures[i]);
  size_t group = begin_command(&command);
  put_optional(&command, "frame_limit", plan->frame_limit);
  queue_command(self, DS_COMMAND_START, &command, group);
}
