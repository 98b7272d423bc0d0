#include "remote/agent/edits/ds-edit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void
get_text(const DsNode *group, const char *name, char *out, size_t size)
{
  DsNode node;
  bool found = ds_node_find(group, name, &node) && node.type == DS_NODE_STRING;
  snprintf(out, size, "%.*s", found ? (int)DS_MIN(node.size, size) : 0,
           found ? (const char *)node.data : "");
}

static bool
parse_shader(DsEdit *edit, const DsNode *description)
{
  DsNode source;
  while (edit->stage < DS_N_STAGES && strcmp(ds_stages[edit->stage].name, edit->name) != 0)
    edit->stage++;
  edit->whole_program = true;
  edit->piece = (int)ds_node_get_int(description, "piece", 0);
  if (ds_node_find(description, "source", &source) && source.type == DS_NODE_STRING)
    edit->source = strndup((const char *)source.data, source.size);
  return edit->source && edit->stage < DS_N_STAGES && edit->piece >= 0;
}

static bool
parse_constant(DsEdit *edit, const DsNode *description)
{
  DsNode value;
  if (!ds_node_find(description, "value", &value) || value.type != DS_NODE_ARRAY ||
      (uint64_t)value.integer > DS_COUNT_OF(edit->numbers))
    return false;
  edit->n_numbers = (size_t)value.integer;
  for (size_t i = 0; i < edit->n_numbers; i++)
    edit->numbers[i] = ds_scalar_read(value.scalar, value.data, i);
  return true;
}

static bool
parse_state(DsEdit *edit, const DsNode *description)
{
  char value[32];
  get_text(description, "value", value, sizeof value);
  edit->setting = ds_setting_find(edit->name);
  edit->choice = ds_setting_find_choice(edit->setting, value);
  return edit->choice != NULL;
}

DsEdit *
ds_edit_parse(const DsNode *description)
{
  static bool (*const parsers[DS_N_EDIT_KINDS])(DsEdit *, const DsNode *) = {
      parse_shader, parse_constant, parse_state};
  DsEdit *edit = calloc(1, sizeof *edit);
  if (!edit)
    return NULL;
  while (edit->kind < DS_N_EDIT_KINDS &&
         !ds_node_has_string(description, "kind", ds_edit_kind_names[edit->kind]))
    edit->kind++;
  edit->frame = (uint64_t)ds_node_get_int(description, "frame", 0);
  edit->event = (unsigned)ds_node_get_int(description, "event", 0);
  edit->whole_program = ds_node_has_string(description, "scope", "program");
  get_text(description, "name", edit->name, sizeof edit->name);

  if (edit->kind < DS_N_EDIT_KINDS &&
      (!parsers[edit->kind] || parsers[edit->kind](edit, description)))
    return edit;
  ds_edit_free_all(edit);
  return NULL;
}

void
ds_edit_free_all(DsEdit *first)
{
  while (first) {
    DsEdit *next = first->next;
    free(first->source);
    free(first->unset_uniforms);
    free(first);
    first = next;
  }
}

/* The one that a capture names for the draw, unless the edit is of another stage's shader. */
static DsStage
main_stage(const DsEdit *edit)
{
  DsStage stage = DS_STAGE_COMPUTE;
  while (stage > DS_STAGE_VERTEX && !edit->finder.landmark.programs.serials[stage])
    stage--;
  return edit->kind == DS_EDIT_SHADER ? edit->stage : stage;
}

void
ds_edit_write(DsBuffer *out, const char *name, const DsEdit *edit)
{
  const DsStagePrograms *programs = &edit->finder.landmark.programs;
  DsStage stage = main_stage(edit);
  size_t group = ds_tree_group(out, name);
  ds_tree_int(out, "id", edit->id);
  ds_tree_string(out, "kind", ds_edit_kind_names[edit->kind]);
  ds_tree_int(out, "frame", (int64_t)edit->frame);
  ds_tree_int(out, "event", edit->event);
  ds_tree_string(out, "scope", edit->whole_program ? "program" : "draw");
  if (programs->serials[stage]) {
    ds_tree_resource(out, "program", programs->serials[stage]);
    ds_tree_int(out, "program_name", programs->objects[stage]->name);
  }
  if (edit->kind != DS_EDIT_HIDE)
    ds_tree_string(out, "name", edit->name);
  if (edit->kind == DS_EDIT_SHADER)
    ds_tree_int(out, "piece", edit->piece);
  else if (edit->kind == DS_EDIT_CONSTANT)
    ds_tree_array(out, "value", DS_SCALAR_F64, edit->numbers, edit->n_numbers);
  else if (edit->kind == DS_EDIT_STATE)
    ds_tree_string(out, "value", edit->choice->name);
  if (edit->unset_uniforms && *edit->unset_uniforms)
    ds_tree_string(out, "unset_uniforms", edit->unset_uniforms);
  if (edit->problem)
    ds_tree_string(out, "problem", edit->problem);
  ds_tree_end(out, group);
}

bool
ds_edit_replaces(const DsEdit *edit, const DsEdit *older)
{
  const uint64_t *serials = edit->finder.landmark.programs.serials;
  const uint64_t *older_serials = older->finder.landmark.programs.serials;
  if (edit->kind != older->kind || edit->whole_program != older->whole_program ||
      strcmp(edit->name, older->name) != 0)
    return false;
  if (edit->kind == DS_EDIT_SHADER)
    return edit->piece == older->piece && serials[edit->stage] == older_serials[edit->stage];
  if (edit->whole_program)
    return memcmp(serials, older_serials, DS_N_STAGES * sizeof *serials) == 0;
  return ds_finder_equal(&older->finder, &edit->finder);
}

DsObject *
ds_edit_program(const DsEdit *edit, DsStage stage)
{
  const DsStagePrograms *programs = &edit->finder.landmark.programs;
  DsObject *object = programs->objects[stage];
  return object && object->serial == programs->serials[stage] &&
                 ds_object_find(DS_OBJECT_PROGRAM, object->name) == object
             ? object
             : NULL;
}
