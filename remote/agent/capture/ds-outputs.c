#include "remote/agent/capture/ds-outputs.h"

void
ds_outputs_write(DsBuffer *out, const DsOutputs *outputs)
{
  size_t list = ds_tree_list(out, "outputs");
  for (const DsOutput *output = outputs->items; output < outputs->items + outputs->count;
       output++) {
    size_t group = ds_tree_group(out, NULL);
    ds_tree_string(out, "name", output->name);
    ds_tree_resource(out, "resource", output->view.image->serial);
    ds_tree_string(out, "aspect", ds_aspect_names[output->view.aspect]);
    ds_tree_int(out, "level", output->view.level);
    ds_tree_int(out, "layer", output->view.layer);
    ds_tree_int(out, "layers", output->view.layers);
    ds_tree_bool(out, "written", output->written);
    if (output->changed >= 0)
      ds_tree_int(out, "pixels_changed", output->changed);
    if (output->undefined)
      ds_tree_bool(out, "undefined", true);
    ds_tree_end(out, group);
  }
  ds_tree_end(out, list);
}

void
ds_outputs_mark_stale(const DsOutputs *outputs)
{
  for (size_t i = 0; i < outputs->count; i++)
    if (outputs->items[i].written || outputs->items[i].undefined)
      ds_view_mark_stale(&outputs->items[i].view);
}

bool
ds_outputs_are_same(const DsOutputs *a, const DsOutputs *b)
{
  for (size_t i = 0; i < DS_MAX(a->count, b->count); i++) {
    const DsView *x = &a->items[i].view, *y = &b->items[i].view;
    if (a->count != b->count || x->image != y->image || x->aspect != y->aspect ||
        x->level != y->level || x->layer != y->layer || x->layers != y->layers)
      return false;
  }
  return true;
}

bool
ds_outputs_are_fragile(const DsOutputs *outputs)
{
  for (size_t i = 0; i < outputs->count; i++)
    if (outputs->items[i].view.image->implicit_resolve)
      return true;
  return HAS(PIXEL_LOCAL_STORAGE) && GL.IsEnabled(GL_SHADER_PIXEL_LOCAL_STORAGE_EXT);
}

bool
ds_outputs_defer_samples(const DsOutputs *outputs)
{
  for (size_t i = 0; i < outputs->count; i++)
    if (ds_view_defers_samples(&outputs->items[i].view))
      return true;
  return false;
}

static bool
is_stored(const DsOutput *output)
{
  return ds_starts_with(output->name, "image");
}

/* Whether the count of changed pixels is one of places in a framebuffer. */
static bool
are_aligned(const DsOutputs *outputs)
{
  const DsView *first = &outputs->items[0].view;
  for (size_t i = 0; i < outputs->count; i++) {
    const DsView *view = &outputs->items[i].view;
    if (is_stored(&outputs->items[i]) || view->layers != 1 ||
        ds_image_level(view->image, view->level)->height !=
            ds_image_level(first->image, first->level)->height)
      return false;
  }
  return true;
}

/* Colour and depth change at no more pixels than samples passed. Stencil, the last of the
 * attachments, also changes where they fail. */
bool
ds_outputs_record(DsSnapshot *snapshot, unsigned event, int64_t passed, DsChanges *changes)
{
  DsOutputs *outputs = &snapshot->outputs;
  int layers = 0;
  for (size_t i = 0; i < outputs->count; i++) {
    outputs->items[i].changed = 0;
    layers = DS_MAX(layers, outputs->items[i].view.layers);
  }

  bool any_read = false, any_failed = false;
  for (int layer = 0; layer < layers; layer++) {
    ds_dirty_next_layer();
    for (DsOutput *output = outputs->items; output < outputs->items + outputs->count; output++) {
      const DsView *view = &output->view;
      bool stored = is_stored(output), bounded = !stored && view->aspect != DS_ASPECT_STENCIL;
      if (!output->written || layer >= view->layers || (bounded && passed == 0))
        continue;
      changes->most = bounded && passed > 0 && are_aligned(outputs) ? (uint64_t)passed : 0;

      if (stored || snapshot->role == DS_ROLE_MIPMAP)
        ds_dirty_next_layer();
      int64_t changed = ds_view_record_after(view, view->layer + layer, event,
                                             stored ? DS_WHOLE_IMAGE : snapshot->region, changes);
      output->changed = changed < 0 || output->changed < 0 ? -1 : output->changed + changed;
      any_read |= changed >= 0;
      any_failed |= changed < 0;
    }
  }
  return any_read || !any_failed;
}

/* What a whole pass changed is no one event's doing, so it is not counted. */
void
ds_outputs_end_pass(const DsOutputs *outputs, unsigned event, bool deferred)
{
  for (size_t i = 0; i < outputs->count; i++) {
    const DsView *view = &outputs->items[i].view;
    for (int layer = 0; deferred && layer < view->layers; layer++)
      ds_view_record_after(view, view->layer + layer, event, DS_WHOLE_IMAGE, NULL);
    ds_view_record_samples(view, event);
  }
}
