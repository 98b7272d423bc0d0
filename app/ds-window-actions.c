/* The window's commands, when each is enabled, and the keys that step through a frame. */
#include "app/ds-launch-dialog.h"
#include "app/ds-window-private.h"

typedef enum {
  NEEDS_NOTHING_PENDING,
  NEEDS_LAST_PROGRAM,
  NEEDS_DOCUMENT,
  NEEDS_CONTENT,
  NEEDS_SAVEABLE,
  NEEDS_CAPTURE,
  NEEDS_TARGET,
  NEEDS_IDLE_TARGET,
  NEEDS_CAPTURING_TARGET,
  N_NEEDS,
} Need;

static const char *const *const actions_by_need[N_NEEDS] = {
    [NEEDS_NOTHING_PENDING] =
        (const char *[]){"connect", "demo", "launch", "open", "open-file", NULL},
    [NEEDS_LAST_PROGRAM] = (const char *[]){"relaunch", NULL},
    [NEEDS_DOCUMENT] = (const char *[]){"close-session", NULL},
    [NEEDS_CONTENT] = (const char *[]){"export-counters", "mode", "move-panel", "reset-layout",
                                       "select-capture", "show-panel", NULL},
    [NEEDS_SAVEABLE] = (const char *[]){"save-as", NULL},
    [NEEDS_CAPTURE] =
        (const char *[]){"first-event", "last-event", "next-draw", "next-event", "next-pass",
                         "previous-draw", "previous-event", "previous-pass", "select-event", NULL},
    [NEEDS_TARGET] = (const char *[]){"detach", "stop", NULL},
    [NEEDS_IDLE_TARGET] = (const char *[]){"capture", NULL},
    [NEEDS_CAPTURING_TARGET] = (const char *[]){"cancel-capture", NULL},
};

static GSimpleAction *
get_action(DsWindow *self, const char *name)
{
  return G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self), name));
}

void
ds_window_enable_action(DsWindow *self, const char *name, gboolean enabled)
{
  g_simple_action_set_enabled(get_action(self, name), enabled);
}

void
ds_window_set_action_state(DsWindow *self, const char *name, GVariant *state)
{
  g_simple_action_set_state(get_action(self, name), state);
}

void
ds_window_sync_actions(DsWindow *self)
{
  DsTarget *target = ds_window_get_target(self);
  DsTargetState state = target != NULL ? ds_target_get_state(target) : DS_TARGET_ENDED;
  const gboolean met[N_NEEDS] = {
      [NEEDS_NOTHING_PENDING] = !self->loading,
      [NEEDS_LAST_PROGRAM] = !self->loading && self->last_program != NULL,
      [NEEDS_DOCUMENT] = self->document != NULL,
      [NEEDS_CONTENT] = self->has_layout,
      [NEEDS_SAVEABLE] = self->has_layout && !ds_document_is_saving(self->document),
      [NEEDS_CAPTURE] = ds_selection_get_capture(self->selection) != NULL,
      [NEEDS_TARGET] = target != NULL,
      [NEEDS_IDLE_TARGET] = state == DS_TARGET_WAITING || state == DS_TARGET_RUNNING,
      [NEEDS_CAPTURING_TARGET] = state == DS_TARGET_CAPTURING,
  };

  for (Need need = NEEDS_NOTHING_PENDING; need < N_NEEDS; need++)
    for (const char *const *name = actions_by_need[need]; *name != NULL; name++)
      ds_window_enable_action(self, *name, met[need]);
  ds_window_sync_profile(self);
  ds_window_sync_review(self);
}

static void
open_session(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  ds_window_ask_open(data);
}

static void
open_file(GSimpleAction *action, GVariant *path, gpointer data)
{
  g_autoptr(DsSource) source =
      ds_source_new(DS_SOURCE_FILE, (const char *[]){g_variant_get_bytestring(path), NULL});

  ds_window_load(data, source);
}

static void
save_as(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  ds_window_ask_save(data);
}

static void
close_session(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  ds_window_leave_document(data, DS_NEXT_START_PAGE);
}

static void
launch(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  gtk_window_present(g_object_new(DS_TYPE_LAUNCH_DIALOG, "transient-for", data, NULL));
}

static void
relaunch(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  ds_window_load(data, DS_WINDOW(data)->last_program);
}

static void
ask_connect(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  ds_window_ask_connect(data);
}

static void
demo(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  ds_window_launch_demo(data);
}

static void
capture(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  DsWindow *self = data;
  DsCaptureRequest request = ds_capture_button_get_request(self->capture_button);

  self->show_next_capture = TRUE;
  ds_target_capture(ds_window_get_target(self), &request);
}

static void
cancel_capture(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  DS_WINDOW(data)->show_next_capture = FALSE;
  ds_target_cancel_capture(ds_window_get_target(data));
}

static void
detach(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  ds_target_detach(ds_window_get_target(data));
}

static void
stop(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  ds_target_end(ds_window_get_target(data));
}

static void
select_capture(GSimpleAction *action, GVariant *state, gpointer data)
{
  DsWindow *self = data;
  DsCapture *current = ds_selection_get_capture(self->selection);
  guint number = g_variant_get_uint32(state);

  if (current != NULL && ds_capture_get_number(current) == number) {
    ds_worker_cancel(self->capture_loader);
    if (self->mode != DS_MODE_PROFILE && self->mode != DS_MODE_REVIEW)
      ds_window_set_mode(self, DS_MODE_FRAME);
  } else {
    ds_window_select_capture(self, number);
  }
}

static void
select_event(GSimpleAction *action, GVariant *state, gpointer data)
{
  ds_selection_set_event(DS_WINDOW(data)->selection, g_variant_get_uint32(state));
}

/* The end of a pass is where its result is seen. */
static void
step_pass(DsSelection *selection, int direction)
{
  const DsEvent *event = ds_selection_get_event_info(selection);
  const DsPass *pass = event != NULL ? event->pass : NULL;

  if (pass != NULL && (direction < 0 || event->number == pass->last_event))
    pass = ds_capture_get_pass(ds_selection_get_capture(selection), pass->number + direction);
  if (pass != NULL)
    ds_selection_set_event(selection, pass->last_event);
}

static void
step(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  DsSelection *selection = DS_WINDOW(data)->selection;
  const char *name = g_action_get_name(G_ACTION(action));
  int direction = g_str_has_prefix(name, "next-") ? 1 : -1;

  if (ds_window_step_comparison(data, name))
    return;
  if (g_str_has_suffix(name, "-pass"))
    step_pass(selection, direction);
  else
    ds_selection_step(selection, direction, g_str_has_suffix(name, "-draw"));
}

static void
first_event(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  if (!ds_window_step_comparison(data, "first-event"))
    ds_selection_set_event(DS_WINDOW(data)->selection, 1);
}

static void
last_event(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  if (!ds_window_step_comparison(data, "last-event"))
    ds_selection_set_event(DS_WINDOW(data)->selection, G_MAXUINT);
}

static void
on_event_changed(DsWindow *self)
{
  ds_window_set_action_state(self, "select-event",
                             g_variant_new_uint32(ds_selection_get_event(self->selection)));
}

static void
on_capture_changed(DsWindow *self)
{
  DsCapture *current = ds_selection_get_capture(self->selection);

  ds_window_set_action_state(self, "select-capture",
                             g_variant_new_uint32(current ? ds_capture_get_number(current) : 0));
  ds_window_sync_actions(self);
}

/* Gets only the keys that the focused widget had no use for. */
static gboolean
on_key_pressed(DsWindow *self, guint key, guint code, GdkModifierType modifiers)
{
  static const struct {
    guint key;
    GdkModifierType modifiers;
    const char *action;
  } keys[] = {
      {GDK_KEY_Left, 0, "previous-draw"},
      {GDK_KEY_Right, 0, "next-draw"},
      {GDK_KEY_Up, 0, "previous-draw"},
      {GDK_KEY_Down, 0, "next-draw"},
      {GDK_KEY_Left, GDK_CONTROL_MASK, "previous-event"},
      {GDK_KEY_Right, GDK_CONTROL_MASK, "next-event"},
      {GDK_KEY_Page_Up, 0, "previous-pass"},
      {GDK_KEY_Page_Down, 0, "next-pass"},
      {GDK_KEY_Home, 0, "first-event"},
      {GDK_KEY_End, 0, "last-event"},
  };
  GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(self));

  if (self->mode == DS_MODE_DASHBOARD || ds_selection_get_capture(self->selection) == NULL ||
      (focus != NULL && gtk_widget_get_native(focus) != GTK_NATIVE(self)))
    return GDK_EVENT_PROPAGATE;
  modifiers &= gtk_accelerator_get_default_mod_mask();
  for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
    if (keys[i].key == key && keys[i].modifiers == modifiers) {
      g_action_group_activate_action(G_ACTION_GROUP(self), keys[i].action, NULL);
      return GDK_EVENT_STOP;
    }
  }
  return GDK_EVENT_PROPAGATE;
}

/* A vertical list swallows Left and Right without using them, so they are taken first. */
static gboolean
on_key_captured(DsWindow *self, guint key, guint code, GdkModifierType modifiers)
{
  GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(self));

  if ((key != GDK_KEY_Left && key != GDK_KEY_Right) || focus == NULL || GTK_IS_EDITABLE(focus) ||
      (gtk_widget_get_ancestor(focus, GTK_TYPE_LIST_VIEW) == NULL &&
       gtk_widget_get_ancestor(focus, GTK_TYPE_LIST_BOX) == NULL))
    return GDK_EVENT_PROPAGATE;
  return on_key_pressed(self, key, code, modifiers);
}

static void
add_key_handler(DsWindow *self, GtkPropagationPhase phase, GCallback handler)
{
  GtkEventController *controller = gtk_event_controller_key_new();

  gtk_event_controller_set_propagation_phase(controller, phase);
  g_signal_connect_swapped(controller, "key-pressed", handler, self);
  gtk_widget_add_controller(GTK_WIDGET(self), controller);
}

void
ds_window_init_actions(DsWindow *self)
{
  static const GActionEntry actions[] = {
      {"cancel-capture", .activate = cancel_capture},
      {"capture", .activate = capture},
      {"close-session", .activate = close_session},
      {"connect", .activate = ask_connect},
      {"demo", .activate = demo},
      {"detach", .activate = detach},
      {"first-event", .activate = first_event},
      {"last-event", .activate = last_event},
      {"launch", .activate = launch},
      {"next-draw", .activate = step},
      {"next-event", .activate = step},
      {"next-pass", .activate = step},
      {"open", .activate = open_session},
      {"open-file", open_file, .parameter_type = "ay"},
      {"previous-draw", .activate = step},
      {"previous-event", .activate = step},
      {"previous-pass", .activate = step},
      {"relaunch", .activate = relaunch},
      {"save-as", .activate = save_as},
      {"select-capture", NULL, "u", "uint32 0", .change_state = select_capture},
      {"select-event", NULL, "u", "uint32 0", .change_state = select_event},
      {"stop", .activate = stop},
  };

  g_action_map_add_action_entries(G_ACTION_MAP(self), actions, G_N_ELEMENTS(actions), self);
  g_signal_connect_swapped(self->selection, "notify::event", G_CALLBACK(on_event_changed), self);
  g_signal_connect_swapped(self->selection, "notify::capture", G_CALLBACK(on_capture_changed),
                           self);
  add_key_handler(self, GTK_PHASE_CAPTURE, G_CALLBACK(on_key_captured));
  add_key_handler(self, GTK_PHASE_BUBBLE, G_CALLBACK(on_key_pressed));
}
