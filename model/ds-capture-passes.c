/* Divides a capture's events into passes, and names each from its groups, labels and targets. */
#include "config.h"

#include <glib/gi18n-lib.h>

#include "model/ds-capture-private.h"

#define MAX_TARGETS 34

typedef enum {
  WORK_TRANSFER, /* joins whichever pass it falls in */
  WORK_RENDER,
  WORK_COMPUTE,
  WORK_PRESENT,
} Work;

typedef struct {
  guint first_event;
  Work work;
  const DsEvent *leader; /* the first event that is not a transfer */
  const DsGroup *group;  /* the innermost that holds all such events */
  DsOutput targets[MAX_TARGETS];
  guint n_targets;
  gboolean draws, blits;
} OpenPass;

static Work
classify(const DsEvent *event)
{
  switch (event->kind) {
  case DS_EVENT_DRAW:
  case DS_EVENT_CLEAR:
  case DS_EVENT_BLIT:
  case DS_EVENT_PIXELS:
  case DS_EVENT_LIST:
    /* glClearTexImage and its like clear something other than the framebuffer. */
    return event->n_outputs && ds_event_find_output(event, "texture") ? WORK_TRANSFER : WORK_RENDER;
  case DS_EVENT_DISPATCH:
    return WORK_COMPUTE;
  case DS_EVENT_PRESENT:
    return WORK_PRESENT;
  default:
    return WORK_TRANSFER;
  }
}

static const DsOutput *
find_target(const OpenPass *pass, const char *name)
{
  for (guint i = 0; i < pass->n_targets; i++)
    if (g_str_equal(pass->targets[i].name, name))
      return &pass->targets[i];
  return NULL;
}

static gboolean
continues(const OpenPass *pass, const DsEvent *event, Work work)
{
  if (work == WORK_TRANSFER || !pass->leader)
    return TRUE;
  if (work != pass->work || work == WORK_PRESENT)
    return FALSE;
  if (work == WORK_COMPUTE)
    return TRUE;
  if (event->framebuffer != pass->leader->framebuffer)
    return FALSE;

  for (guint i = 0; i < event->n_outputs; i++) {
    const DsOutput *output = &event->outputs[i];
    const DsOutput *target = find_target(pass, output->name);
    if (target && (target->resource != output->resource || target->level != output->level ||
                   target->layer != output->layer))
      return FALSE;
  }
  return TRUE;
}

static const DsGroup *
common_group(const DsGroup *a, const DsGroup *b)
{
  while (a && b && a != b) {
    if (a->depth >= b->depth)
      a = a->parent;
    else
      b = b->parent;
  }
  return a == b ? a : NULL;
}

static void
join(OpenPass *pass, const DsEvent *event, Work work)
{
  if (work == WORK_TRANSFER)
    return;
  pass->group = pass->leader ? common_group(pass->group, event->group) : event->group;
  pass->leader = pass->leader ? pass->leader : event;
  pass->work = work;
  pass->blits |= event->kind == DS_EVENT_BLIT;
  pass->draws |= event->kind != DS_EVENT_BLIT && event->kind != DS_EVENT_CLEAR;
  for (guint i = 0; i < event->n_outputs && pass->n_targets < MAX_TARGETS; i++)
    if (ds_output_is_attachment(&event->outputs[i]) && !find_target(pass, event->outputs[i].name))
      pass->targets[pass->n_targets++] = event->outputs[i];
}

static const DsOutput *
main_target(const OpenPass *pass)
{
  const DsEvent all = {.outputs = pass->targets, .n_outputs = pass->n_targets};
  return ds_event_get_main_output(&all);
}

static char *
name_from_targets(DsCapture *self, const OpenPass *pass)
{
  const DsResource *framebuffer = ds_capture_lookup_resource(self, pass->leader->framebuffer);
  const DsOutput *target = main_target(pass);
  const DsResource *image = target ? ds_capture_lookup_resource(self, target->resource) : NULL;

  if (framebuffer && framebuffer->label)
    return g_strdup(framebuffer->label);
  if (!image)
    return g_strdup(framebuffer ? framebuffer->title : _("No target"));
  if (image->label || image->kind == DS_RESOURCE_WINDOW)
    return g_strdup(image->title);
  if (!pass->draws)
    return g_strdup_printf(pass->blits ? _("Blit to %s") : _("Clear %s"), image->title);
  return g_strdup_printf(target->aspect == DS_ASPECT_COLOR ? _("Colour to %s") : _("Depth to %s"),
                         image->title);
}

static char *
name_pass(DsCapture *self, const OpenPass *pass, guint last_event)
{
  if (!pass->leader)
    return g_strdup(_("Transfers"));
  if (pass->work == WORK_PRESENT)
    return g_strdup(_("Present"));

  /* The outermost group that lies within the pass is what its author called it. */
  const DsGroup *own = NULL;
  for (const DsGroup *group = pass->group; group; group = group->parent)
    if (*group->name && group->first_event >= pass->first_event && group->last_event <= last_event)
      own = group;
  if (own)
    return g_strdup(own->name);

  g_autofree char *name =
      pass->work == WORK_COMPUTE ? g_strdup(_("Compute")) : name_from_targets(self, pass);
  if (pass->group && *pass->group->name && !g_str_equal(pass->group->name, name))
    return g_strdup_printf("%s: %s", pass->group->name, name);
  return g_steal_pointer(&name);
}

static char *
describe_targets(DsCapture *self, const OpenPass *pass)
{
  const DsOutput *target = main_target(pass);
  const DsResource *image = target ? ds_capture_lookup_resource(self, target->resource) : NULL;
  GString *text = g_string_new(NULL);

  if (!image)
    return g_string_free(text, FALSE);
  guint level = MIN(target->level, 31);
  g_string_printf(text, "%u×%u %s", MAX(image->width >> level, 1), MAX(image->height >> level, 1),
                  ds_enum_short_name(image->format));
  for (guint i = 0; i < pass->n_targets; i++) {
    const DsOutput *other = &pass->targets[i];
    const DsResource *resource = ds_capture_lookup_resource(self, other->resource);
    if (other == target || !resource)
      continue;
    if (other->aspect == DS_ASPECT_COLOR)
      g_string_append_printf(text, " + %s", ds_enum_short_name(resource->format));
    else if (target->aspect == DS_ASPECT_COLOR)
      g_string_append(text, other->aspect == DS_ASPECT_DEPTH ? _(" + depth") : _(" + stencil"));
  }
  if (level > 0)
    g_string_append_printf(text, _(", level %u"), level);
  if (image->layers > 1 && target->layers == 1) {
    g_autofree char *layer = ds_resource_describe_layer(image, target->layer);
    g_string_append_printf(text, ", %s", layer);
  }
  return g_string_free(text, FALSE);
}

static void
close_pass(DsCapture *self, const OpenPass *open, guint last_event)
{
  DsPass *pass = g_new(DsPass, 1);

  *pass = (DsPass){
      .number = self->passes->len + 1,
      .name = ds_capture_own(self, name_pass(self, open, last_event)),
      .description = ds_capture_own(self, describe_targets(self, open)),
      .first_event = open->first_event,
      .last_event = last_event,
      .targets = ds_capture_own(self, g_memdup2(open->targets, open->n_targets * sizeof(DsOutput))),
      .n_targets = open->n_targets,
  };
  for (guint number = open->first_event; number <= last_event; number++) {
    DsEvent *event = &self->events[number - 1];
    event->pass = pass;
    if (event->kind != DS_EVENT_DRAW)
      continue;
    pass->n_draws++;
    if (event->primitives < 0 || pass->primitives < 0 ||
        __builtin_add_overflow(pass->primitives, event->primitives, &pass->primitives))
      pass->primitives = DS_UNKNOWN;
  }
  g_ptr_array_add(self->passes, pass);
}

void
ds_capture_find_passes(DsCapture *self)
{
  OpenPass pass = {.first_event = 1};

  for (guint number = 1; number <= self->n_events; number++) {
    const DsEvent *event = &self->events[number - 1];
    Work work = classify(event);

    if (!continues(&pass, event, work)) {
      /* Uploads just ahead of a pass are made for it. */
      guint first = number;
      while (work != WORK_PRESENT && self->events[first - 2].kind == DS_EVENT_UPLOAD)
        first--;
      close_pass(self, &pass, first - 1);
      pass = (OpenPass){.first_event = first};
    }
    join(&pass, event, work);
  }
  if (self->n_events > 0)
    close_pass(self, &pass, self->n_events);
}
