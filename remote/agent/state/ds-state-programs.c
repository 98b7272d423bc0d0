/* Which programs an event runs, their source, and the layouts of their stages. */
#include "remote/agent/capture/ds-store.h"
#include "remote/agent/gl/ds-enums.h"
#include "remote/agent/state/ds-reflection.h"
#include "remote/agent/track/ds-track.h"

#include <stdlib.h>

static char *
get_assembly(DsFeature feature, GLenum target)
{
  GLint length = 0;
  if (!GL.has[feature] || !HAS(COMPATIBILITY) || !GL.IsEnabled(target))
    return NULL;
  GL.GetProgramivARB(target, GL_PROGRAM_LENGTH_ARB, &length);
  char *source = calloc((size_t)DS_MAX(length, 0) + 1, 1);
  if (source && length > 0)
    GL.GetProgramStringARB(target, GL_PROGRAM_STRING_ARB, source);
  return source;
}

void
ds_programs_find(DsPrograms *programs, bool compute)
{
  programs->program = HAS(SHADERS) ? (GLuint)ds_get_int(GL_CURRENT_PROGRAM) : 0;
  programs->pipeline =
      !programs->program && HAS(PIPELINES) ? (GLuint)ds_get_int(GL_PROGRAM_PIPELINE_BINDING) : 0;

  for (unsigned stage = 0; stage < DS_N_STAGES; stage++) {
    GLint name = (GLint)programs->program;
    if (compute != (stage == DS_STAGE_COMPUTE))
      continue;
    if (programs->pipeline && GL.has[ds_stages[stage].feature])
      GL.GetProgramPipelineiv(programs->pipeline, ds_stages[stage].type, &name);
    DsReflection *reflection = ds_reflect((GLuint)name);
    if (!reflection || !(programs->pipeline || reflection->stages >> stage & 1))
      continue;

    size_t at = 0;
    while (at < programs->n_distinct && programs->distinct[at] != reflection)
      at++;
    programs->stages[stage] = programs->distinct[at] = reflection;
    programs->n_distinct = DS_MAX(programs->n_distinct, at + 1);
  }

  if (!compute && !programs->stages[DS_STAGE_VERTEX])
    programs->assembly[DS_STAGE_VERTEX] =
        get_assembly(DS_HAS_ARB_VERTEX_PROGRAM, GL_VERTEX_PROGRAM_ARB);
  if (!compute && !programs->stages[DS_STAGE_FRAGMENT])
    programs->assembly[DS_STAGE_FRAGMENT] =
        get_assembly(DS_HAS_ARB_FRAGMENT_PROGRAM, GL_FRAGMENT_PROGRAM_ARB);
}

void
ds_programs_clear(DsPrograms *programs)
{
  for (unsigned stage = 0; stage < DS_N_STAGES; stage++)
    free(programs->assembly[stage]);
}

void
ds_write_stage_names(DsBuffer *out, unsigned stages)
{
  size_t list = ds_tree_list(out, "stages");
  for (unsigned stage = 0; stage < DS_N_STAGES; stage++)
    if (stages >> stage & 1)
      ds_tree_string(out, NULL, ds_stages[stage].name);
  ds_tree_end(out, list);
}

static void
write_shader(DsBuffer *out, DsStage stage, const DsReflection *reflection, const char *source,
             const char *log)
{
  DsShared group = ds_store_group(out, NULL);
  ds_tree_string(out, "stage", ds_stages[stage].name);
  ds_tree_string(out, "language", reflection ? "glsl" : "arb");
  if (*source || !reflection)
    ds_tree_string(out, "source", source);
  else if (reflection->object->program.from_binary)
    ds_tree_missing(out, "source",
                    N_("The program was loaded as a binary. Record with --force-source "
                       "to make it compile its source, if it has any."));
  else
    ds_tree_missing(out, "source", N_("The shader was given to GL as a binary, such as SPIR-V."));
  if (*log)
    ds_tree_string(out, "log", log);
  if (reflection)
    ds_store_write_object(out, "program", DS_OBJECT_PROGRAM, reflection->name);
  ds_store_end(out, group);
}

static void
write_stage_shaders(DsBuffer *out, DsStage stage, const DsReflection *reflection)
{
  DsShaderPiece piece;
  bool found = false;
  for (size_t at = 0; ds_next_piece(&reflection->pieces, &at, &piece);) {
    if (piece.type == ds_stages[stage].type)
      write_shader(out, stage, reflection, piece.source, piece.log);
    found |= piece.type == ds_stages[stage].type;
  }
  if (!found)
    write_shader(out, stage, reflection, "", "");
}

void
ds_programs_write(DsSnapshot *snapshot, const DsPrograms *programs)
{
  DsBuffer *out = &snapshot->state;
  if (programs->program || programs->pipeline) {
    const DsReflection *last =
        programs->n_distinct ? programs->distinct[programs->n_distinct - 1] : NULL;
    DsShared group = ds_store_group(out, "program");
    ds_store_write_object(out, "program", DS_OBJECT_PROGRAM, programs->program);
    ds_store_write_object(out, "pipeline", DS_OBJECT_PIPELINE, programs->pipeline);
    ds_tree_bool(out, "linked", last && last->linked);
    ds_tree_string(out, "log", last ? last->log : "");
    ds_store_end(out, group);
  }

  size_t list = ds_tree_list(out, "shaders");
  for (DsStage stage = 0; stage < DS_N_STAGES; stage++) {
    if (programs->stages[stage])
      write_stage_shaders(out, stage, programs->stages[stage]);
    else if (programs->assembly[stage])
      write_shader(out, stage, NULL, programs->assembly[stage], "");
  }
  ds_tree_end(out, list);
}

static void
write_program_enum(DsBuffer *out, const char *name, const DsReflection *reflection, GLenum query)
{
  ds_write_enum(out, name, DS_GROUP_PrimitiveType, (GLenum)ds_program_int(reflection->name, query));
}

static void
write_compute(DsBuffer *out, const DsReflection *reflection, const DsCall *call)
{
  GLuint groups[3] = {(GLuint)ds_call_int(call, "num_groups_x", 0),
                      (GLuint)ds_call_int(call, "num_groups_y", 0),
                      (GLuint)ds_call_int(call, "num_groups_z", 0)};
  GLint size[3] = {(GLint)ds_call_int(call, "group_size_x", 0),
                   (GLint)ds_call_int(call, "group_size_y", 0),
                   (GLint)ds_call_int(call, "group_size_z", 0)};
  const DsArg *indirect = ds_call_arg(call, "indirect");
  DsBuffer bytes = {0};
  const char *missing = indirect ? ds_range_read(ds_bound_buffer(GL_DISPATCH_INDIRECT_BUFFER),
                                                 (uint64_t)indirect->i, sizeof groups, &bytes)
                                 : NULL;

  size_t group = ds_tree_group(out, "compute");
  if (missing)
    ds_tree_missing(out, "groups", missing);
  else
    ds_tree_array(out, "groups", DS_SCALAR_U32,
                  bytes.length == sizeof groups ? bytes.data : (void *)groups, 3);
  if (!size[0])
    GL.GetProgramiv(reflection->name, GL_COMPUTE_WORK_GROUP_SIZE, size);
  ds_tree_array(out, "local_size", DS_SCALAR_I32, size, 3);
  ds_tree_end(out, group);
  ds_buffer_clear(&bytes);
}

void
ds_programs_write_stages(DsBuffer *out, const DsPrograms *programs, const DsCall *call)
{
  const DsReflection *control = programs->stages[DS_STAGE_TESS_CONTROL];
  const DsReflection *evaluation = programs->stages[DS_STAGE_TESS_EVALUATION];
  const DsReflection *geometry = programs->stages[DS_STAGE_GEOMETRY];

  if (evaluation) {
    size_t group = ds_tree_group(out, "tessellation");
    ds_table_write(out, "tessellation");
    if (control)
      ds_tree_int(out, "output_vertices",
                  ds_program_int(control->name, GL_TESS_CONTROL_OUTPUT_VERTICES));
    write_program_enum(out, "mode", evaluation, GL_TESS_GEN_MODE);
    write_program_enum(out, "spacing", evaluation, GL_TESS_GEN_SPACING);
    write_program_enum(out, "vertex_order", evaluation, GL_TESS_GEN_VERTEX_ORDER);
    ds_tree_bool(out, "point_mode", ds_program_int(evaluation->name, GL_TESS_GEN_POINT_MODE));
    ds_tree_end(out, group);
  }
  if (geometry) {
    size_t group = ds_tree_group(out, "geometry");
    write_program_enum(out, "input_type", geometry, GL_GEOMETRY_INPUT_TYPE);
    write_program_enum(out, "output_type", geometry, GL_GEOMETRY_OUTPUT_TYPE);
    ds_tree_int(out, "vertices_out", ds_program_int(geometry->name, GL_GEOMETRY_VERTICES_OUT));
    ds_tree_end(out, group);
  }
  if (programs->stages[DS_STAGE_COMPUTE])
    write_compute(out, programs->stages[DS_STAGE_COMPUTE], call);
}
