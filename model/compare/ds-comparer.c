/* Choosing the two sides, and comparing them off the main thread. */
#include "config.h"

#include <glib/gi18n-lib.h>

#include "model/compare/ds-comparer-private.h"

enum {
  PROP_VIEW = 1,
  PROP_FOLDED,
  PROP_ONLY_DIFFERENCES,
};

static const char *const views[] = {"side-by-side", "wipe", "blink", "heat-map", NULL};
static guint changed_signal;

G_DEFINE_FINAL_TYPE(DsComparer, ds_comparer, G_TYPE_OBJECT)

/* For both workers. */
typedef struct {
  DsChoice sides[2];
  DsCapture *captures[2]; /* those that are loaded already */
  DsTolerance tolerance;
} Request;

static void
clear_choice(DsChoice *choice)
{
  g_clear_object(&choice->session);
  g_free(choice->title);
  *choice = (DsChoice){0};
}

static void
free_choice(gpointer choice)
{
  clear_choice(choice);
  g_free(choice);
}

/* Leaves out the title. */
static DsChoice
copy_choice(const DsChoice *choice)
{
  return (DsChoice){choice->session ? g_object_ref(choice->session) : NULL, choice->capture,
                    choice->run, choice->surface, NULL};
}

gboolean
ds_choice_equal(const DsChoice *a, const DsChoice *b)
{
  return a->session == b->session && a->capture == b->capture && a->run == b->run;
}

static void
free_request(gpointer data)
{
  Request *request = data;

  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    clear_choice(&request->sides[side]);
    g_clear_object(&request->captures[side]);
  }
  g_free(request);
}

void
ds_comparer_changed(DsComparer *self)
{
  g_signal_emit(self, changed_signal, 0);
}

/* Takes `title`. */
static void
add_choice(GPtrArray *choices, const DsChoice *source, DsChoice choice, char *title)
{
  g_autofree char *plain = title;

  choice.session = g_object_ref(source->session);
  choice.title = source->title ? g_strdup_printf("%s: %s", source->title, plain) : g_strdup(plain);
  g_ptr_array_add(choices, g_memdup2(&choice, sizeof choice));
}

static void
list_session(GPtrArray *choices, const DsChoice *source)
{
  g_autoptr(GPtrArray) runs = ds_session_list_runs(source->session, NULL);
  g_autoptr(GPtrArray) captures = ds_session_list_captures(source->session, NULL);

  for (guint i = 0; runs && captures && i < runs->len; i++) {
    const DsRunInfo *run = runs->pdata[i];
    const guint n_before = choices->len;

    for (guint j = 0; j < captures->len; j++) {
      const DsCaptureInfo *info = captures->pdata[j];
      if (info->run == run->number && !info->live)
        add_choice(choices, source, (DsChoice){.capture = info->number},
                   runs->len > 1
                       ? g_strdup_printf(_("Capture %u, run %u, frame %llu"), info->number,
                                         run->number, (unsigned long long)info->frame)
                       : g_strdup_printf(_("Capture %u, frame %llu"), info->number,
                                         (unsigned long long)info->frame));
    }
    if (choices->len == n_before && run->surfaces->len > 0)
      add_choice(choices, source,
                 (DsChoice){.run = run->number,
                            .surface = g_array_index(run->surfaces, DsSurfaceInfo, 0).surface},
                 g_strdup_printf(_("Run %u, counters only"), run->number));
  }
}

static gpointer
list_in_thread(gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;
  GPtrArray *choices = g_ptr_array_new_with_free_func(free_choice);

  for (guint i = 0; i < 2 && request->sides[i].session; i++)
    list_session(choices, &request->sides[i]);
  return choices;
}

static void
list_choices(DsComparer *self)
{
  if (!self->awake || !self->session)
    return;

  Request *request = g_new0(Request, 1);
  request->sides[0] = copy_choice(&(DsChoice){.session = self->session});
  request->sides[1] = copy_choice(&(DsChoice){.session = self->other_session});
  request->sides[1].title = g_strdup(self->other_name);
  ds_worker_cancel(self->lister);
  ds_worker_submit(self->lister, request);
}

static gpointer
align_in_thread(gpointer data, GCancellable *cancellable, GError **error)
{
  Request *request = data;

  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    if (!request->captures[side])
      request->captures[side] =
          ds_capture_load(request->sides[side].session, request->sides[side].capture, error);
    if (!request->captures[side])
      return NULL;
  }
  return ds_comparison_new(request->captures[DS_SIDE_A], request->captures[DS_SIDE_B],
                           &request->tolerance, cancellable, error);
}

static void
on_aligned(gpointer owner, gpointer request, gpointer result, const GError *error)
{
  DsComparer *self = owner;

  self->error = error ? g_error_copy(error) : NULL;
  ds_comparer_take_comparison(self, result ? ds_comparison_ref(result) : NULL);
}

/* The comparison that there is stays on view meanwhile. */
static void
align(DsComparer *self)
{
  ds_worker_cancel(self->aligner);
  g_clear_error(&self->error);
  if (self->chosen[DS_SIDE_A].capture == 0 || self->chosen[DS_SIDE_B].capture == 0)
    return;

  Request *request = g_new0(Request, 1);
  request->tolerance = self->tolerance;
  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    request->sides[side] = copy_choice(&self->chosen[side]);
    if (self->comparison)
      request->captures[side] = g_object_ref(ds_comparison_get_capture(self->comparison, side));
  }
  ds_worker_submit(self->aligner, request);
}

static void
set_chosen(DsComparer *self, const DsChoice *a, const DsChoice *b)
{
  if (ds_choice_equal(a, &self->chosen[DS_SIDE_A]) && ds_choice_equal(b, &self->chosen[DS_SIDE_B]))
    return;

  const DsChoice copies[2] = {copy_choice(a), copy_choice(b)};
  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    clear_choice(&self->chosen[side]);
    self->chosen[side] = copies[side];
  }
  ds_comparer_take_comparison(self, NULL);
  align(self);
  ds_comparer_changed(self);
}

/* The last capture of a session, or failing that its last run. */
static guint
find_last(DsComparer *self, DsSession *session)
{
  guint found = G_MAXUINT, capture = 0;

  for (guint i = 0; i < self->choices->len; i++) {
    const DsChoice *choice = self->choices->pdata[i];
    if (choice->session == session && choice->capture >= capture) {
      found = i;
      capture = choice->capture;
    }
  }
  return found;
}

static guint
find_choice(DsComparer *self, const DsChoice *choice)
{
  guint index;

  if (g_ptr_array_find_with_equal_func(self->choices, choice, (GEqualFunc)ds_choice_equal, &index))
    return index;
  return G_MAXUINT;
}

static const DsChoice *
get_choice(DsComparer *self, guint index)
{
  static const DsChoice nothing = {0};
  return index < self->choices->len ? self->choices->pdata[index] : &nothing;
}

static void
choose_by_default(DsComparer *self)
{
  DsCapture *selected = ds_selection_get_capture(self->selection);
  const guint b = selected
                      ? find_choice(self, &(DsChoice){.session = self->session,
                                                      .capture = ds_capture_get_number(selected)})
                      : find_last(self, self->session);
  const guint other = find_last(self, self->other_session);

  if (b == G_MAXUINT)
    return;
  if (self->wants_other && other != G_MAXUINT) {
    self->automatic = self->wants_other = FALSE;
    set_chosen(self, get_choice(self, other), get_choice(self, b));
  } else if (self->automatic && b == 0 && self->choices->len > 1) {
    set_chosen(self, get_choice(self, 0), get_choice(self, 1));
  } else if (self->automatic) {
    set_chosen(self, get_choice(self, b - 1), get_choice(self, b));
  }
}

static void
on_listed(gpointer owner, gpointer request, gpointer result, const GError *error)
{
  DsComparer *self = owner;

  g_ptr_array_unref(self->choices);
  self->choices = g_ptr_array_ref(result);
  ds_comparer_changed(self);
}

static void
on_session_changed(DsComparer *self)
{
  DsSession *session = ds_selection_get_session(self->selection);

  if (self->session)
    g_signal_handlers_disconnect_by_data(self->session, self);
  g_set_object(&self->session, session);
  g_clear_object(&self->other_session);
  g_clear_pointer(&self->other_name, g_free);
  self->awake = self->wants_other = self->wants_first = FALSE;
  self->automatic = TRUE;
  ds_worker_cancel(self->lister);
  g_ptr_array_unref(self->choices);
  self->choices = g_ptr_array_new();
  set_chosen(self, &(DsChoice){0}, &(DsChoice){0});
  if (session)
    g_object_connect(session, "swapped-object-signal::capture-finished", list_choices, self,
                     "swapped-object-signal::run-ended", list_choices, self, NULL);
}

DsComparer *
ds_comparer_get(DsSelection *selection)
{
  DsComparer *self = g_object_get_data(G_OBJECT(selection), "comparer");

  if (self)
    return self;
  self = g_object_new(DS_TYPE_COMPARER, NULL);
  self->selection = selection;
  g_object_set_data_full(G_OBJECT(selection), "comparer", self, g_object_unref);
  g_object_connect(selection, "swapped-signal::notify::session", on_session_changed, self,
                   "swapped-signal::notify::event", ds_comparer_follow_selection, self, NULL);
  on_session_changed(self);
  return self;
}

void
ds_comparer_wake(DsComparer *self)
{
  if (self->awake) {
    choose_by_default(self);
    return;
  }
  self->awake = self->session != NULL;
  list_choices(self);
}

GPtrArray *
ds_comparer_get_choices(DsComparer *self)
{
  return self->choices;
}

const DsChoice *
ds_comparer_get_chosen(DsComparer *self, DsSide side)
{
  return &self->chosen[side];
}

guint
ds_comparer_find_chosen(DsComparer *self, DsSide side)
{
  return find_choice(self, &self->chosen[side]);
}

void
ds_comparer_choose(DsComparer *self, const DsChoice *a, const DsChoice *b)
{
  self->automatic = self->wants_other = FALSE;
  set_chosen(self, a, b);
}

void
ds_comparer_set_other_session(DsComparer *self, DsSession *session, const char *name)
{
  g_set_object(&self->other_session, session);
  g_free(self->other_name);
  self->other_name = g_strdup(name);
  self->awake = self->wants_other = TRUE;
  list_choices(self);
}

const DsTolerance *
ds_comparer_get_tolerance(DsComparer *self)
{
  return &self->tolerance;
}

void
ds_comparer_set_tolerance(DsComparer *self, const DsTolerance *tolerance)
{
  if (tolerance->number == self->tolerance.number && tolerance->pixel == self->tolerance.pixel)
    return;
  self->tolerance = *tolerance;
  align(self);
  ds_comparer_changed(self);
}

const char *
ds_comparer_get_view(DsComparer *self)
{
  return self->view;
}

gboolean
ds_comparer_get_folded(DsComparer *self)
{
  return self->folded;
}

gboolean
ds_comparer_get_only_differences(DsComparer *self)
{
  return self->only_differences;
}

DsComparison *
ds_comparer_get_comparison(DsComparer *self)
{
  return self->comparison;
}

gboolean
ds_comparer_is_busy(DsComparer *self)
{
  return ds_worker_is_busy(self->lister) || ds_worker_is_busy(self->aligner);
}

const GError *
ds_comparer_get_error(DsComparer *self)
{
  return self->error;
}

static void
ds_comparer_get_property(GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  DsComparer *self = DS_COMPARER(object);

  if (id == PROP_VIEW)
    g_value_set_string(value, self->view);
  else
    g_value_set_boolean(value, id == PROP_FOLDED ? self->folded : self->only_differences);
}

static void
ds_comparer_set_property(GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  DsComparer *self = DS_COMPARER(object);

  if (id != PROP_VIEW)
    *(id == PROP_FOLDED ? &self->folded : &self->only_differences) = g_value_get_boolean(value);
  else if (g_strv_contains(views, g_value_get_string(value) ?: ""))
    self->view = g_intern_string(g_value_get_string(value));
  ds_comparer_changed(self);
}

static void
ds_comparer_finalize(GObject *object)
{
  DsComparer *self = DS_COMPARER(object);

  ds_worker_free(self->lister);
  ds_worker_free(self->aligner);
  ds_worker_free(self->finder);
  clear_choice(&self->chosen[DS_SIDE_A]);
  clear_choice(&self->chosen[DS_SIDE_B]);
  g_ptr_array_unref(self->choices);
  g_clear_pointer(&self->first, ds_first_difference_free);
  g_clear_pointer(&self->at_pixel, ds_first_difference_free);
  g_clear_pointer(&self->comparison, ds_comparison_unref);
  g_clear_error(&self->error);
  g_clear_object(&self->session);
  g_clear_object(&self->other_session);
  g_free(self->other_name);
  g_free(self->output);
  G_OBJECT_CLASS(ds_comparer_parent_class)->finalize(object);
}

static void
ds_comparer_class_init(DsComparerClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS;

  object_class->get_property = ds_comparer_get_property;
  object_class->set_property = ds_comparer_set_property;
  object_class->finalize = ds_comparer_finalize;
  g_object_class_install_property(object_class, PROP_VIEW,
                                  g_param_spec_string("view", NULL, NULL, views[0], flags));
  g_object_class_install_property(object_class, PROP_FOLDED,
                                  g_param_spec_boolean("folded", NULL, NULL, TRUE, flags));
  g_object_class_install_property(
      object_class, PROP_ONLY_DIFFERENCES,
      g_param_spec_boolean("only-differences", NULL, NULL, FALSE, flags));
  changed_signal = g_signal_new("changed", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                NULL, NULL, G_TYPE_NONE, 0);
}

static void
ds_comparer_init(DsComparer *self)
{
  self->view = g_intern_static_string(views[0]);
  self->folded = TRUE;
  self->choices = g_ptr_array_new();
  self->lister = ds_worker_new(list_in_thread, on_listed, self, free_request,
                               (GDestroyNotify)g_ptr_array_unref);
  self->aligner = ds_worker_new(align_in_thread, on_aligned, self, free_request,
                                (GDestroyNotify)ds_comparison_unref);
  ds_comparer_init_position(self);
}
