#include "remote/agent/capture/ds-snapshot.h"

#include <stdio.h>
#include <string.h>

typedef struct {
  GLuint buffer;
  uint64_t offset, size;
  size_t node_at, node_size; /* of `data_after` in the state */
} Rewritten;

void
ds_snapshot_clear(DsSnapshot *snapshot)
{
  DsBuffer *buffers[] = {&snapshot->fields,  &snapshot->state,   &snapshot->inputs,
                         &snapshot->buffers, &snapshot->sources, &snapshot->rewritten};
  for (size_t i = 0; i < DS_COUNT_OF(buffers); i++)
    ds_buffer_clear(buffers[i]);
  snapshot->outputs.count = 0;
}

DsOutput *
ds_outputs_add(DsOutputs *outputs, const char *name, int index, DsView view)
{
  if (!view.image || outputs->count == DS_MAX_OUTPUTS)
    return NULL;
  DsOutput *output = &outputs->items[outputs->count++];
  *output = (DsOutput){.view = view, .written = true, .changed = -1};
  snprintf(output->name, sizeof output->name, index < 0 ? "%s" : "%s%d", name, index);
  return output;
}

void
ds_snapshot_add_texture(DsSnapshot *snapshot, DsImage *image, int unit, const char *uniform)
{
  DsBuffer *out = &snapshot->inputs;
  size_t group = ds_tree_group(out, NULL);
  ds_tree_resource(out, "resource", image->serial);
  ds_tree_int(out, "unit", unit);
  if (uniform)
    ds_tree_string(out, "uniform", uniform);
  ds_tree_end(out, group);
  ds_buffer_append(&snapshot->sources, &(DsView){.image = image}, sizeof(DsView));
}

void
ds_snapshot_add_source(DsSnapshot *snapshot, const DsOutput *source)
{
  DsBuffer *out = &snapshot->inputs;
  size_t group = ds_tree_group(out, NULL);
  ds_tree_resource(out, "resource", source->view.image->serial);
  ds_tree_string(out, "name", source->name);
  ds_tree_string(out, "aspect", ds_aspect_names[source->view.aspect]);
  ds_tree_int(out, "level", source->view.level);
  ds_tree_int(out, "layer", source->view.layer);
  ds_tree_end(out, group);
  ds_buffer_append(&snapshot->sources, &source->view, sizeof source->view);
}

void
ds_snapshot_add_buffer(DsSnapshot *snapshot, const DsRange *range, const char *role, bool written)
{
  DsBuffer *out = &snapshot->buffers;
  if (!range->serial)
    return;
  size_t start = out->length;
  size_t group = ds_tree_group(out, NULL);
  ds_tree_resource(out, "resource", range->serial);
  ds_tree_string(out, "role", role);
  if (written)
    ds_tree_bool(out, "written", true);
  ds_tree_end(out, group);
  if (!out->failed && memmem(out->data, start, out->data + start, out->length - start))
    out->length = start;
}

void
ds_snapshot_write_rewritten(DsSnapshot *snapshot, GLuint buffer, uint64_t offset, uint64_t size,
                            const char *role)
{
  DsBuffer *out = &snapshot->state;
  DsRange range = ds_range_store(buffer, offset, size, NULL);
  ds_range_write(out, &range);
  ds_snapshot_add_buffer(snapshot, &range, role, true);
  ds_ranges_note_write(buffer);
  snapshot->has_stores = true;
  if (range.missing)
    return;

  Rewritten rewritten = {buffer, offset, range.size, out->length, 0};
  ds_tree_blob(out, "data_after", &range.hash, range.size);
  rewritten.node_size = out->length - rewritten.node_at;
  ds_buffer_append(&snapshot->rewritten, &rewritten, sizeof rewritten);
}

void
ds_snapshot_read_rewritten(DsSnapshot *snapshot)
{
  const Rewritten *items = (const Rewritten *)snapshot->rewritten.data;
  DsBuffer node = {0};
  for (size_t i = 0; !snapshot->state.failed && i < snapshot->rewritten.length / sizeof *items;
       i++) {
    DsRange range = ds_range_store(items[i].buffer, items[i].offset, items[i].size, NULL);
    ds_buffer_reset(&node);
    ds_tree_blob(&node, "data_after", &range.hash, range.size);
    if (!range.missing && node.length == items[i].node_size)
      memcpy(snapshot->state.data + items[i].node_at, node.data, node.length);
  }
  ds_buffer_clear(&node);
}
