#include "remote/agent/state/ds-state.h"

#include "remote/agent/capture/ds-store.h"
#include "remote/agent/state/ds-attributes.h"
#include "remote/agent/state/ds-reflection.h"

static bool
uses_pipeline(DsRole role)
{
  return role >= DS_ROLE_DRAW && role <= DS_ROLE_PIXELS;
}

static bool
writes_texture(DsRole role)
{
  return (role >= DS_ROLE_TEXTURE_IMAGE && role <= DS_ROLE_MIPMAP) ||
         role == DS_ROLE_INVALIDATE_TEXTURE;
}

static bool
writes_framebuffer(DsRole role)
{
  return role <= DS_ROLE_BLIT || role == DS_ROLE_INVALIDATE || role >= DS_ROLE_PRESENT;
}

void
ds_state_find_outputs(DsSnapshot *snapshot, const DsCall *call)
{
  if (writes_texture(snapshot->role))
    ds_transfer_find_outputs(snapshot, call);
  else if (writes_framebuffer(snapshot->role))
    ds_framebuffer_find_outputs(snapshot, call);
}

static void
write_table_group(DsBuffer *out, const char *name)
{
  DsShared group = ds_store_group(out, name);
  ds_table_write(out, name);
  ds_store_end(out, group);
}

static void
write_raster_groups(DsBuffer *out)
{
  DsShared group = ds_store_group(out, "rasterizer");
  ds_table_write(out, "rasterizer");
  if (ds_thread.context->conditional_render)
    ds_tree_bool(out, "conditional_render", true);
  ds_store_end(out, group);

  group = ds_store_group(out, "raster_operations");
  ds_table_write(out, "raster_operations");
  write_table_group(out, "stencil_front");
  if (HAS(SHADERS))
    write_table_group(out, "stencil_back");
  ds_framebuffer_write_targets(out);
  ds_store_end(out, group);
}

static void
write_vertex_group(DsBuffer *out, const DsPrograms *programs)
{
  bool reads_fixed_state = !programs->stages[DS_STAGE_VERTEX];
  for (size_t i = 0; i < programs->n_distinct; i++)
    reads_fixed_state |= programs->distinct[i]->reads_fixed_state;

  DsShared group = ds_store_group(out, "vertex");
  ds_table_write(out, "vertex");
  int planes = HAS(CLIP_DISTANCES) || HAS(FIXED_FUNCTION) ? ds_get_int(GL_MAX_CLIP_DISTANCES) : 0;
  size_t list = ds_tree_list(out, "clip_distances");
  for (int i = 0; i < DS_MIN(planes, 8); i++)
    if (GL.IsEnabled(GL_CLIP_DISTANCE0 + (GLenum)i))
      ds_tree_int(out, NULL, i);
  ds_tree_end(out, list);
  if (HAS(FIXED_FUNCTION) && reads_fixed_state)
    ds_fixed_write_vertex(out,
                          programs->stages[DS_STAGE_VERTEX] || programs->assembly[DS_STAGE_VERTEX]);
  ds_store_end(out, group);
}

static void
write_shading(DsSnapshot *snapshot, const DsPrograms *programs, const DsCall *call)
{
  ds_programs_write(snapshot, programs);
  ds_programs_write_stages(&snapshot->state, programs, call);
  ds_constants_write(snapshot, programs);
  ds_textures_write(snapshot, programs);
  ds_images_write(snapshot, programs);
  ds_storage_write(snapshot, programs);
}

/* Outside the range of events, only what keeps later events right is done. */
static void
note_unseen_writes(const DsPrograms *programs)
{
  bool stores = ds_thread.context->feedback_may_be_active;
  for (size_t i = 0; i < programs->n_distinct; i++)
    stores |= programs->distinct[i]->has_stores;
  if (stores) {
    ds_images_mark_stale();
    ds_ranges_note_any_write();
  }
}

static void
write_draw(DsSnapshot *snapshot, const DsPrograms *programs, const DsCall *call)
{
  if (snapshot->role == DS_ROLE_BEGIN) {
    ds_immediate_begin();
  } else if (snapshot->role == DS_ROLE_RECT) {
    ds_immediate_write_rect(snapshot, programs, call);
  } else {
    DsDraws draws;
    ds_draws_decode(&draws, snapshot->role, call);
    ds_attributes_write(snapshot, programs, &draws, NULL);
    ds_draws_clear(&draws);
  }
  write_vertex_group(&snapshot->state, programs);
  ds_feedback_write(snapshot, programs);
  write_table_group(&snapshot->state, "fragment");

  for (size_t i = 0; i < programs->n_distinct; i++)
    if (programs->distinct[i]->picks_viewport)
      snapshot->region = DS_WHOLE_IMAGE;
}

void
ds_state_write(DsSnapshot *snapshot, const DsCall *call)
{
  DsRole role = snapshot->role;
  DsPrograms programs = {0};
  bool shades = uses_pipeline(role) || role == DS_ROLE_DISPATCH;
  if (shades) {
    ds_programs_find(&programs, role == DS_ROLE_DISPATCH);
    ds_store_write_object(&snapshot->fields, "program", DS_OBJECT_PROGRAM,
                          programs.n_distinct ? programs.distinct[programs.n_distinct - 1]->name
                                              : programs.program);
  }
  if (role == DS_ROLE_READ_PIXELS || role == DS_ROLE_READ_TEXTURE)
    ds_ranges_note_write(ds_bound_buffer(GL_PIXEL_PACK_BUFFER));
  if (role == DS_ROLE_BLIT || role == DS_ROLE_COPY_TEXTURE || role == DS_ROLE_READ_PIXELS)
    ds_framebuffer_find_sources(snapshot, call);
  else if (role == DS_ROLE_COPY_IMAGE || role == DS_ROLE_READ_TEXTURE || role == DS_ROLE_MIPMAP)
    ds_transfer_find_sources(snapshot, call);
  if (writes_framebuffer(role))
    ds_framebuffer_write(snapshot, call);

  if (!snapshot->detailed) {
    note_unseen_writes(&programs);
  } else {
    if (shades)
      write_shading(snapshot, &programs, call);
    if (uses_pipeline(role))
      write_draw(snapshot, &programs, call);
    if (role <= DS_ROLE_BLIT)
      write_raster_groups(&snapshot->state);
  }
  ds_programs_clear(&programs);
}

void
ds_state_write_after(DsSnapshot *snapshot, const DsCall *call)
{
  DsPrograms programs = {0};
  if (snapshot->role == DS_ROLE_BEGIN && snapshot->detailed) {
    ds_programs_find(&programs, false);
    ds_immediate_write(snapshot, &programs);
    ds_programs_clear(&programs);
  } else if (snapshot->role == DS_ROLE_END_LIST) {
    ds_framebuffer_find_outputs(snapshot, call);
  } else if (writes_texture(snapshot->role)) {
    /* The call may have given the texture new levels. */
    for (size_t i = 0; i < snapshot->outputs.count; i++)
      ds_image_forget_shape(snapshot->outputs.items[i].view.image);
    snapshot->outputs.count = 0;
    ds_transfer_find_outputs(snapshot, call);
  }
}

void
ds_state_clear(void)
{
  ds_reflections_clear();
  ds_immediate_clear();
}
