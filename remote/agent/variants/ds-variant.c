#include "remote/agent/capture/ds-capture.h"
#include "remote/agent/capture/ds-guard.h"
#include "remote/agent/track/ds-track.h"
#include "remote/agent/variants/ds-variant-private.h"

#include <pthread.h>
#include <stdlib.h>

#define MAX_SHADERS 64

/* The lock comes after the capture's. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static DsVariant *_Atomic variants;

static GLuint
bound_pipeline(void)
{
  return HAS(PIPELINES) ? (GLuint)ds_get_int(GL_PROGRAM_PIPELINE_BINDING) : 0;
}

static GLuint
pipeline_program(GLuint pipeline, DsStage stage)
{
  GLint name = 0;
  if (pipeline && GL.has[ds_stages[stage].feature])
    GL.GetProgramPipelineiv(pipeline, ds_stages[stage].type, &name);
  return (GLuint)name;
}

DsObject *
ds_stage_program(DsStage stage)
{
  if (!ds_can_query() || !HAS(SHADERS))
    return NULL;
  GLuint name = (GLuint)ds_get_int(GL_CURRENT_PROGRAM);
  DsObject *tracked = ds_thread.context->program;
  if (name && tracked && tracked->name == name)
    return tracked;
  return ds_object_find(DS_OBJECT_PROGRAM, name ? name : pipeline_program(bound_pipeline(), stage));
}

DsVariant *
ds_variant_find(DsObject *program, unsigned kind)
{
  pthread_mutex_lock(&lock);
  DsVariant *variant = program ? program->program.variants[kind] : NULL;
  if (variant && variant->dropped)
    variant = NULL;
  if (variant)
    variant->user = ds_thread.context;
  pthread_mutex_unlock(&lock);
  return variant;
}

/* Captures read the variant as they do any program, and name the one that it stands for. */
static void
track(DsVariant *variant)
{
  const DsTrackedProgram *original = &variant->original->program;
  ds_track_link(variant->name);
  variant->object = ds_object_find(DS_OBJECT_PROGRAM, variant->name);
  if (variant->object)
    variant->object->program.stands_for =
        original->stands_for ? original->stands_for : variant->original_name;
}

static void
make(DsVariant *variant, const DsVariantSource *sources, size_t count)
{
  const DsReflection *from = ds_reflect(variant->original_name), *to = NULL;
  if (from)
    ds_variant_link(variant, from, sources, count);
  if (variant->status != DS_VARIANT_READY)
    return;

  track(variant);
  if (from && variant->object && (to = ds_reflect(variant->name)))
    ds_variant_match(variant, from, to);
  if (!to || variant->uniforms.failed || variant->blocks.failed || variant->subroutines.failed)
    variant->status = DS_VARIANT_LINK_FAILED;
  if (HAS(PIPELINES))
    variant->use_stages = DS_PROC(UseProgramStages);
}

/* The fewer objects there are, the less there is for the program to come across. */
static void
delete_shaders(const DsVariant *variant)
{
  GLuint shaders[MAX_SHADERS];
  GLsizei count = 0;
  if (variant->name)
    GL.GetAttachedShaders(variant->name, MAX_SHADERS, &count, shaders);
  for (GLsizei i = 0; i < count; i++) {
    DS_PROC(DetachShader)(variant->name, shaders[i]);
    ds_object_forget(DS_OBJECT_SHADER, shaders[i]);
  }
}

static void
delete_program(DsVariant *variant)
{
  if (!variant->name)
    return;
  GL.DeleteProgram(variant->name);
  ds_object_forget(DS_OBJECT_PROGRAM, variant->name);
  variant->name = 0;
}

DsVariant *
ds_variant_build(DsObject *program, unsigned kind, const DsVariantSource *sources, size_t count)
{
  DsVariant *variant = calloc(1, sizeof *variant);
  if (!variant)
    return NULL;
  *variant = (DsVariant){.names = ds_namespace_ref(ds_thread.context->shared),
                         .user = ds_thread.context,
                         .kind = kind,
                         .original = program,
                         .original_name = program->name};
  ds_capture_lock();
  ds_guard_enter();
  make(variant, sources, count);
  delete_shaders(variant);
  if (variant->status != DS_VARIANT_READY)
    delete_program(variant);
  ds_guard_leave();
  if (!ds_is_capturing())
    ds_reflections_clear();
  ds_capture_unlock();
  ds_buffer_append(&variant->log, "", 1);
  ds_buffer_append(&variant->own_uniforms, "", 1);

  pthread_mutex_lock(&lock);
  variant->next = variants;
  variants = program->program.variants[kind] = variant;
  pthread_mutex_unlock(&lock);
  return variant;
}

DsVariantStatus
ds_variant_status(const DsVariant *variant)
{
  return variant->status;
}

GLuint
ds_variant_name(const DsVariant *variant)
{
  return variant->name;
}

const DsVariantSource *
ds_variant_culprit(const DsVariant *variant)
{
  return variant->status == DS_VARIANT_COMPILE_FAILED ? &variant->culprit : NULL;
}

static const char *
text_of(const DsBuffer *buffer)
{
  return buffer->failed ? "" : (const char *)buffer->data;
}

const char *
ds_variant_log(const DsVariant *variant)
{
  return text_of(&variant->log);
}

const char *
ds_variant_own_uniforms(const DsVariant *variant)
{
  return text_of(&variant->own_uniforms);
}

bool
ds_is_feeding_back(void)
{
  return ds_thread.context->feedback_may_be_active &&
         (!HAS(FEEDBACK_OBJECTS) ||
          (ds_get_int(GL_TRANSFORM_FEEDBACK_ACTIVE) && !ds_get_int(GL_TRANSFORM_FEEDBACK_PAUSED)));
}

static bool
can_change_program(DsRole role)
{
  return ds_can_inspect() && !(role == DS_ROLE_CALL_LIST && ds_lists_touch_programs()) &&
         !ds_is_feeding_back();
}

/* A deleted program dies once it is out of use, unless it is some pipeline's active program. */
static GLuint
keep_alive(GLuint program)
{
  GLuint keeper = 0;
  DS_PROC(GenProgramPipelines)(1, &keeper);
  DS_PROC(ActiveShaderProgram)(keeper, program);
  return keeper;
}

bool
ds_variant_begin(DsVariant *variant, DsRole role, DsVariantUse *use)
{
  DsContext *context = ds_thread.context;
  *use = (DsVariantUse){.tracked = context->program, .stage_bits = GL_ALL_SHADER_BITS};
  if (!variant || variant->status != DS_VARIANT_READY || !can_change_program(role) ||
      (variant->original->program.is_deleted && !HAS(PIPELINES)))
    return false;

  GLuint current = (GLuint)ds_get_int(GL_CURRENT_PROGRAM);
  if (!current) {
    use->pipeline = bound_pipeline();
    use->stage_bits = 0;
    for (DsStage stage = 0; stage < DS_N_STAGES; stage++)
      if (pipeline_program(use->pipeline, stage) == variant->original_name)
        use->stage_bits |= ds_stages[stage].bit;
  }
  if (current ? current != variant->original_name : !use->stage_bits)
    return false;

  use->variant = variant;
  if (variant->original->program.is_deleted)
    use->keeper = keep_alive(variant->original_name);
  ds_variant_save_subroutines(variant, use->stage_bits);
  GL.UseProgram(variant->name);
  ds_variant_synchronise(variant);
  if (use->pipeline) {
    GL.UseProgram(0);
    variant->use_stages(use->pipeline, use->stage_bits, variant->name);
  } else {
    context->program = variant->object;
  }
  ds_variant_set_subroutines(variant, use->stage_bits, false);
  return true;
}

void
ds_variant_end(DsVariantUse *use)
{
  const DsVariant *variant = use->variant;
  if (!variant)
    return;
  if (use->pipeline)
    variant->use_stages(use->pipeline, use->stage_bits, variant->original_name);
  else
    GL.UseProgram(variant->original_name);
  ds_variant_set_subroutines(variant, use->stage_bits, true);
  if (use->keeper)
    DS_PROC(DeleteProgramPipelines)(1, &use->keeper);
  ds_thread.context->program = use->tracked;
  use->variant = NULL;
}

void
ds_variant_drop(DsVariant *variant)
{
  if (variant)
    variant->dropped = true;
}

static void
destroy(DsVariant *variant)
{
  if (variant->original->program.variants[variant->kind] == variant)
    variant->original->program.variants[variant->kind] = NULL;
  delete_program(variant);

  ds_namespace_unref(variant->names);
  ds_buffer_clear(&variant->log);
  ds_buffer_clear(&variant->own_uniforms);
  ds_buffer_clear(&variant->uniforms);
  ds_buffer_clear(&variant->blocks);
  ds_buffer_clear(&variant->subroutines);
  free(variant);
}

/* Linking or deleting a program makes it forget its variants. */
static bool
is_finished(const DsVariant *variant)
{
  const DsContext *context = ds_thread.context;
  return variant->names == context->shared &&
         (variant->user == context || !variant->user->is_current) &&
         (variant->dropped || variant->original->program.variants[variant->kind] != variant);
}

void
ds_variants_collect(void)
{
  if (!variants || !ds_can_inspect())
    return;
  pthread_mutex_lock(&lock);
  DsVariant *first = variants;
  for (DsVariant **link = &first; *link;) {
    DsVariant *variant = *link;
    if (is_finished(variant)) {
      *link = variant->next;
      destroy(variant);
    } else {
      link = &variant->next;
    }
  }
  variants = first;
  pthread_mutex_unlock(&lock);
}
