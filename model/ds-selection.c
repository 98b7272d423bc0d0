#include "model/ds-selection.h"

#include "model/ds-image.h"

struct _DsSelection {
  GObject parent;

  DsSession *session;
  DsCapture *capture;
  guint event;
  DsView view;
  guint64 resource;
  gboolean has_pixel;
  guint x, y;
  DsStage stage;
  GHashTable *bookmarks; /* capture number to a set of events */
};

G_DEFINE_FINAL_TYPE(DsSelection, ds_selection, G_TYPE_OBJECT)

enum {
  PROP_SESSION = 1,
  PROP_CAPTURE,
  PROP_EVENT,
  PROP_VIEW,
  PROP_RESOURCE,
  PROP_PIXEL,
  PROP_STAGE,
  PROP_BOOKMARKS,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];
static guint reveal_signal;

static void
notify(DsSelection *self, guint property)
{
  g_object_notify_by_pspec(G_OBJECT(self), properties[property]);
}

/* NULL while the capture has never had one. */
static GHashTable *
get_bookmarks(DsSelection *self)
{
  if (!self->capture)
    return NULL;
  return g_hash_table_lookup(self->bookmarks,
                             GUINT_TO_POINTER(ds_capture_get_number(self->capture)));
}

static void
ds_selection_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  DsSelection *self = DS_SELECTION(object);

  switch (id) {
  case PROP_SESSION:
    g_value_set_object(value, self->session);
    break;
  case PROP_CAPTURE:
    g_value_set_object(value, self->capture);
    break;
  case PROP_EVENT:
    g_value_set_uint(value, self->event);
    break;
  case PROP_VIEW:
    g_value_set_pointer(value, &self->view);
    break;
  case PROP_RESOURCE:
    g_value_set_uint64(value, self->resource);
    break;
  case PROP_PIXEL:
    g_value_set_boolean(value, self->has_pixel);
    break;
  case PROP_STAGE:
    g_value_set_uint(value, self->stage);
    break;
  case PROP_BOOKMARKS:
    g_value_set_uint(value, get_bookmarks(self) ? g_hash_table_size(get_bookmarks(self)) : 0);
    break;
  default:
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
  }
}

static void
ds_selection_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  DsSelection *self = DS_SELECTION(object);

  switch (id) {
  case PROP_SESSION:
    ds_selection_set_session(self, g_value_get_object(value));
    break;
  case PROP_CAPTURE:
    ds_selection_set_capture(self, g_value_get_object(value));
    break;
  case PROP_EVENT:
    ds_selection_set_event(self, g_value_get_uint(value));
    break;
  case PROP_RESOURCE:
    ds_selection_set_resource(self, g_value_get_uint64(value));
    break;
  case PROP_STAGE:
    ds_selection_set_stage(self, g_value_get_uint(value));
    break;
  default:
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
  }
}

static void
ds_selection_finalize(GObject *object)
{
  DsSelection *self = DS_SELECTION(object);

  g_clear_object(&self->capture);
  g_clear_object(&self->session);
  g_hash_table_unref(self->bookmarks);
  G_OBJECT_CLASS(ds_selection_parent_class)->finalize(object);
}

static void
ds_selection_class_init(DsSelectionClass *class)
{
  const GParamFlags readable = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;
  const GParamFlags writable = readable | G_PARAM_WRITABLE | G_PARAM_EXPLICIT_NOTIFY;
  GObjectClass *object_class = G_OBJECT_CLASS(class);

  object_class->get_property = ds_selection_get_property;
  object_class->set_property = ds_selection_set_property;
  object_class->finalize = ds_selection_finalize;

  properties[PROP_SESSION] = g_param_spec_object("session", NULL, NULL, DS_TYPE_SESSION, writable);
  properties[PROP_CAPTURE] = g_param_spec_object("capture", NULL, NULL, DS_TYPE_CAPTURE, writable);
  properties[PROP_EVENT] = g_param_spec_uint("event", NULL, NULL, 0, G_MAXUINT, 0, writable);
  properties[PROP_VIEW] = g_param_spec_pointer("view", NULL, NULL, readable);
  properties[PROP_RESOURCE] =
      g_param_spec_uint64("resource", NULL, NULL, 0, G_MAXUINT64, 0, writable);
  properties[PROP_PIXEL] = g_param_spec_boolean("pixel", NULL, NULL, FALSE, readable);
  properties[PROP_STAGE] =
      g_param_spec_uint("stage", NULL, NULL, 0, DS_N_STAGES - 1, DS_STAGE_FRAGMENT, writable);
  properties[PROP_BOOKMARKS] =
      g_param_spec_uint("bookmarks", NULL, NULL, 0, G_MAXUINT, 0, readable);
  g_object_class_install_properties(object_class, N_PROPS, properties);

  reveal_signal = g_signal_new("reveal", DS_TYPE_SELECTION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
ds_selection_init(DsSelection *self)
{
  self->stage = DS_STAGE_FRAGMENT;
  self->bookmarks = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
}

DsSelection *
ds_selection_new(void)
{
  return g_object_new(DS_TYPE_SELECTION, NULL);
}

DsSession *
ds_selection_get_session(DsSelection *self)
{
  return self->session;
}

void
ds_selection_set_session(DsSelection *self, DsSession *session)
{
  if (!g_set_object(&self->session, session))
    return;
  g_hash_table_remove_all(self->bookmarks);
  ds_selection_set_capture(self, NULL);
  notify(self, PROP_SESSION);
}

DsCapture *
ds_selection_get_capture(DsSelection *self)
{
  return self->capture;
}

/* The last draw that was recorded in full, or else the last event. */
static guint
choose_first_event(DsCapture *capture)
{
  guint draw = ds_capture_find_draw(capture, G_MAXUINT, -1);

  while (draw && ds_capture_get_event(capture, draw)->omitted)
    draw = ds_capture_find_draw(capture, draw, -1);
  return draw ? draw : ds_capture_get_n_events(capture);
}

void
ds_selection_set_capture(DsSelection *self, DsCapture *capture)
{
  /* Panels point into the old capture until they are told, so it outlives the notifications. */
  g_autoptr(DsCapture) old = self->capture ? g_object_ref(self->capture) : NULL;

  if (old == capture)
    return;
  g_set_object(&self->capture, capture);
  self->event = capture ? choose_first_event(capture) : 0;
  self->view = (DsView){0};
  self->resource = 0;
  self->has_pixel = FALSE;
  for (guint property = PROP_CAPTURE; property < N_PROPS; property++)
    if (property != PROP_STAGE)
      notify(self, property);
}

guint
ds_selection_get_event(DsSelection *self)
{
  return self->event;
}

const DsEvent *
ds_selection_get_event_info(DsSelection *self)
{
  return self->capture ? ds_capture_get_event(self->capture, self->event) : NULL;
}

void
ds_selection_set_event(DsSelection *self, guint event)
{
  event = self->capture ? MIN(event, ds_capture_get_n_events(self->capture)) : 0;
  if (event != self->event) {
    self->event = event;
    notify(self, PROP_EVENT);
  }
}

void
ds_selection_step(DsSelection *self, int steps, gboolean draws_only)
{
  if (!self->capture)
    return;
  if (!draws_only) {
    ds_selection_set_event(self, (guint)MAX((gint64)self->event + steps, 1));
    return;
  }

  guint event = self->event;
  for (gint64 left = ABS((gint64)steps); left > 0; left--) {
    guint next = ds_capture_find_draw(self->capture, event, steps);
    if (!next)
      break;
    event = next;
  }
  ds_selection_set_event(self, event);
}

const DsView *
ds_selection_get_view(DsSelection *self)
{
  return &self->view;
}

static gboolean
views_equal(const DsView *a, const DsView *b)
{
  return a->kind == b->kind && g_str_equal(a->output, b->output) && a->unit == b->unit &&
         a->resource == b->resource && a->subresource == b->subresource && a->aspect == b->aspect &&
         a->level == b->level && a->layer == b->layer && a->sample == b->sample &&
         a->before == b->before;
}

void
ds_selection_set_view(DsSelection *self, const DsView *view)
{
  if (!views_equal(&self->view, view)) {
    self->view = *view;
    notify(self, PROP_VIEW);
  }
}

static const DsOutput *
choose_output(const DsEvent *event, const char *name)
{
  const DsEvent pass = {.outputs = event->pass->targets, .n_outputs = event->pass->n_targets};
  const DsOutput *output = ds_event_find_output(event, name);

  if (!output && event->n_outputs > 0 && !ds_output_is_attachment(event->outputs))
    return ds_event_get_main_output(event);
  output = output ? output : ds_event_find_output(&pass, name);
  return output ? output : ds_event_get_main_output(pass.n_outputs ? &pass : event);
}

static void
choose_subresource(DsSelection *self, DsImageRef *image)
{
  const DsResource *resource = ds_capture_lookup_resource(self->capture, image->resource);
  const DsView *view = &self->view;

  if (!resource)
    return;
  if (resource->aspects & 1U << view->aspect)
    image->aspect = view->aspect;
  image->level = MIN(view->level, MAX(resource->levels, 1) - 1);
  image->layer = MIN(view->layer, ds_resource_get_n_layers(resource, image->level) - 1);
  image->sample = MIN(view->sample, (int)ds_image_count_samples(self->capture, image) - 1);
}

gboolean
ds_selection_get_image(DsSelection *self, DsImageRef *image)
{
  const DsEvent *event = ds_selection_get_event_info(self);
  const DsView *view = &self->view;

  if (!event)
    return FALSE;

  if (view->kind == DS_VIEW_INPUT) {
    if (event->n_inputs == 0)
      return FALSE;
    const DsInput *input = ds_event_find_texture(event, view->unit);
    *image = ds_input_get_image(input ? input : event->inputs, event->number);
  } else if (view->kind == DS_VIEW_RESOURCE) {
    *image = ds_capture_get_resource_image(self->capture, view->resource, event->number);
    image->after = !view->before;
  } else {
    const DsOutput *output = choose_output(event, view->output);
    if (!output)
      return FALSE;
    *image = ds_output_get_image(output, event->number);
    image->after = !view->before;
  }
  if (view->subresource)
    choose_subresource(self, image);
  return TRUE;
}

guint64
ds_selection_get_resource(DsSelection *self)
{
  return self->resource;
}

void
ds_selection_set_resource(DsSelection *self, guint64 resource)
{
  if (resource != self->resource) {
    self->resource = resource;
    notify(self, PROP_RESOURCE);
  }
}

gboolean
ds_selection_get_pixel(DsSelection *self, guint *x, guint *y)
{
  if (x)
    *x = self->x;
  if (y)
    *y = self->y;
  return self->has_pixel;
}

void
ds_selection_set_pixel(DsSelection *self, guint x, guint y)
{
  if (self->has_pixel && x == self->x && y == self->y)
    return;
  self->has_pixel = TRUE;
  self->x = x;
  self->y = y;
  notify(self, PROP_PIXEL);
}

void
ds_selection_clear_pixel(DsSelection *self)
{
  if (self->has_pixel) {
    self->has_pixel = FALSE;
    notify(self, PROP_PIXEL);
  }
}

DsStage
ds_selection_get_stage(DsSelection *self)
{
  return self->stage;
}

void
ds_selection_set_stage(DsSelection *self, DsStage stage)
{
  g_return_if_fail(stage < DS_N_STAGES);
  if (stage != self->stage) {
    self->stage = stage;
    notify(self, PROP_STAGE);
  }
}

gboolean
ds_selection_has_bookmark(DsSelection *self, guint event)
{
  GHashTable *events = get_bookmarks(self);
  return events && g_hash_table_contains(events, GUINT_TO_POINTER(event));
}

void
ds_selection_toggle_bookmark(DsSelection *self, guint event)
{
  if (!self->capture || !ds_capture_get_event(self->capture, event))
    return;
  if (!get_bookmarks(self))
    g_hash_table_insert(self->bookmarks, GUINT_TO_POINTER(ds_capture_get_number(self->capture)),
                        g_hash_table_new(NULL, NULL));
  if (!g_hash_table_remove(get_bookmarks(self), GUINT_TO_POINTER(event)))
    g_hash_table_add(get_bookmarks(self), GUINT_TO_POINTER(event));
  notify(self, PROP_BOOKMARKS);
}

guint
ds_selection_find_bookmark(DsSelection *self, guint event, int direction)
{
  const guint count = self->capture ? ds_capture_get_n_events(self->capture) : 0;

  for (guint i = 0; i < count; i++) {
    if (direction < 0)
      event = event > 1 && event <= count ? event - 1 : count;
    else
      event = event < count ? event + 1 : 1;
    if (ds_selection_has_bookmark(self, event))
      return event;
  }
  return 0;
}

void
ds_selection_reveal(DsSelection *self, const char *panel)
{
  g_signal_emit(self, reveal_signal, 0, panel);
}

/* Moves to the nearest event that uses a resource, unless the selected one does. */
static void
select_use(DsSelection *self, const DsResource *resource)
{
  if (resource->n_uses > 0) {
    guint index = MIN(ds_resource_find_use(resource, self->event), resource->n_uses - 1);
    ds_selection_set_event(self, resource->uses[index].event);
  }
}

void
ds_selection_open_resource(DsSelection *self, guint64 resource)
{
  const DsResource *found =
      self->capture ? ds_capture_lookup_resource(self->capture, resource) : NULL;

  if (!found)
    return;
  ds_selection_set_resource(self, resource);
  if (ds_resource_is_image(found)) {
    ds_selection_set_view(self, &(DsView){.kind = DS_VIEW_RESOURCE, .resource = resource});
    ds_selection_reveal(self, "image");
  } else if (found->kind == DS_RESOURCE_PROGRAM) {
    select_use(self, found);
    ds_selection_reveal(self, "shader");
  } else {
    ds_selection_reveal(self, found->kind == DS_RESOURCE_BUFFER ? "buffer" : "resources");
  }
}
