#include "config.h"

#include "model/ds-event.h"

#include <glib/gi18n-lib.h>

const char *
ds_aspect_to_string(DsAspect aspect)
{
  return aspect == DS_ASPECT_DEPTH ? "depth" : aspect == DS_ASPECT_STENCIL ? "stencil" : "color";
}

DsAspect
ds_aspect_from_string(const char *text)
{
  if (g_strcmp0(text, "depth") == 0)
    return DS_ASPECT_DEPTH;
  return g_strcmp0(text, "stencil") == 0 ? DS_ASPECT_STENCIL : DS_ASPECT_COLOR;
}

gboolean
ds_output_is_attachment(const DsOutput *output)
{
  return !ds_output_is_storage(output) && !g_str_equal(output->name, "texture");
}

gboolean
ds_output_is_storage(const DsOutput *output)
{
  return g_str_has_prefix(output->name, "image");
}

static gboolean
covers(const DsOutput *output, const DsImageRef *image)
{
  return output->resource == image->resource && output->aspect == image->aspect &&
         output->level == image->level && image->layer >= output->layer &&
         image->layer - output->layer < output->layers;
}

const DsOutput *
ds_event_find_output(const DsEvent *event, const char *name)
{
  for (guint i = 0; i < event->n_outputs; i++)
    if (g_str_equal(event->outputs[i].name, name))
      return &event->outputs[i];
  return NULL;
}

const DsOutput *
ds_event_find_covering_output(const DsEvent *event, const DsImageRef *image)
{
  for (guint i = 0; i < event->n_outputs; i++)
    if (covers(&event->outputs[i], image))
      return &event->outputs[i];
  return NULL;
}

const DsOutput *
ds_event_get_main_output(const DsEvent *event)
{
  for (guint i = 0; i < event->n_outputs; i++)
    if (event->outputs[i].aspect == DS_ASPECT_COLOR)
      return &event->outputs[i];
  return event->n_outputs ? &event->outputs[0] : NULL;
}

const DsInput *
ds_event_find_texture(const DsEvent *event, int unit)
{
  for (guint i = 0; i < event->n_inputs; i++)
    if (event->inputs[i].unit == unit)
      return &event->inputs[i];
  return NULL;
}

gint64
ds_event_get_statistic(const DsEvent *event, const char *name)
{
  for (guint i = 0; i < event->n_statistics; i++)
    if (g_str_equal(event->statistics[i].name, name))
      return event->statistics[i].value;
  return DS_UNKNOWN;
}

DsImageRef
ds_output_get_image(const DsOutput *output, guint event)
{
  return (DsImageRef){
      output->resource, output->aspect, output->level, output->layer, -1, event, TRUE};
}

DsImageRef
ds_input_get_image(const DsInput *input, guint event)
{
  return (DsImageRef){input->resource, input->aspect, input->level, input->layer, -1, event, FALSE};
}

char *
ds_event_describe(const DsEvent *event)
{
  if (event->vertices < 0)
    return g_strdup(event->call);
  if (event->instances < 0 || event->instances == 1)
    return g_strdup_printf("%s(%" G_GINT64_FORMAT ")", event->call, event->vertices);
  return g_strdup_printf("%s(%" G_GINT64_FORMAT " × %" G_GINT64_FORMAT ")", event->call,
                         event->vertices, event->instances);
}

char *
ds_event_get_group_path(const DsEvent *event)
{
  GString *path = g_string_new(NULL);
  for (const DsGroup *group = event->group; group; group = group->parent) {
    g_string_prepend(path, group == event->group ? "" : " › ");
    g_string_prepend(path, group->name);
  }
  return g_string_free(path, FALSE);
}

char *
ds_event_dup_place(const DsEvent *event)
{
  g_autofree char *groups = ds_event_get_group_path(event);
  return *groups ? g_steal_pointer(&groups) : g_strdup(event->pass->name);
}

guint
ds_resource_find_use(const DsResource *resource, guint event)
{
  guint low = 0, high = resource->n_uses;
  while (low < high) {
    guint middle = low + (high - low) / 2;
    if (resource->uses[middle].event < event)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

gboolean
ds_resource_is_image(const DsResource *resource)
{
  return resource && resource->kind <= DS_RESOURCE_WINDOW;
}

static gboolean
is_volume(const DsResource *resource)
{
  return g_strcmp0(resource->target, "GL_TEXTURE_3D") == 0;
}

guint
ds_resource_get_n_layers(const DsResource *resource, guint level)
{
  return MAX(is_volume(resource) ? resource->layers >> MIN(level, 31) : resource->layers, 1);
}

char *
ds_resource_describe_layer(const DsResource *resource, guint layer)
{
  static const char *const faces[] = {"+X", "−X", "+Y", "−Y", "+Z", "−Z"};

  if (!resource->target || !strstr(resource->target, "CUBE_MAP"))
    return g_strdup_printf(is_volume(resource) ? _("Slice %u") : _("Layer %u"), layer);
  if (resource->layers <= 6)
    return g_strdup(faces[layer % 6]);
  return g_strdup_printf(_("Cube %u, %s"), layer / 6, faces[layer % 6]);
}

const char *
ds_enum_short_name(const char *name)
{
  if (!name)
    return "";
  return g_str_has_prefix(name, "GL_") ? name + 3 : name;
}
