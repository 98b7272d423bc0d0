#include "config.h"

#include "app/connect/ds-connect-dialog.h"

#include <glib/gi18n.h>

#include "app/connect/ds-dialog-prompter.h"
#include "app/connect/ds-machines.h"
#include "app/connect/ds-place-list.h"
#include "app/connect/ds-program-list.h"
#include "app/ds-launch-dialog.h"
#include "model/ds-worker.h"
#include "remote/host/adb/ds-android.h"

/* Only this machine is asked unbidden: elsewhere it could mean a port scan or a login. */
#define POLL_SECONDS 2

/* An agent may be a moment late in noticing that its host has detached. */
#define POLLS_AFTER_DETACH 4

struct _DsConnectDialog {
  AdwWindow parent_instance;
  DsPlaceList *places;
  DsProgramList *programs;
  AdwWindowTitle *title;
  GtkWidget *form;
  AdwEntryRow *host;
  GtkEditable *token;
  GtkStack *stack;
  GtkLabel *progress;
  AdwStatusPage *message;
  GtkWidget *command;
  GtkWidget *detach;

  DsWorker *lister;
  GHashTable *machines; /* those that are logged in to, by address */
  DsMachine *machine;   /* whose programs are on view */
  guint poll_source, polls_due;
  gboolean wants_focus; /* the user has asked for the list, and is not just passing by */
};

G_DEFINE_FINAL_TYPE(DsConnectDialog, ds_connect_dialog, ADW_TYPE_WINDOW)

/* A request, and then its result. */
typedef struct {
  char *address;
  DsSecret *token;
  DsMachine *machine;
  GPtrArray *programs;
  GStrv packages;
} Listing;

static void
listing_free(gpointer data)
{
  Listing *listing = data;

  g_free(listing->address);
  ds_secret_free(listing->token);
  g_clear_object(&listing->machine);
  g_clear_pointer(&listing->programs, g_ptr_array_unref);
  g_strfreev(listing->packages);
  g_free(listing);
}

static gpointer
list_programs(gpointer request, GCancellable *cancellable, GError **error)
{
  Listing *listing = request;

  if (listing->machine == NULL)
    listing->machine = ds_machines_connect(listing->address, listing->token, cancellable, error);
  if (listing->machine != NULL)
    listing->programs = ds_machine_list_programs(listing->machine, cancellable, error);
  if (listing->programs != NULL && DS_IS_ANDROID(listing->machine))
    listing->packages = ds_android_list_packages(DS_ANDROID(listing->machine), cancellable, error);
  return listing;
}

static DsWindow *
get_window(DsConnectDialog *self)
{
  return DS_WINDOW(gtk_window_get_transient_for(GTK_WINDOW(self)));
}

static void
sync_actions(DsConnectDialog *self)
{
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "dialog.connect",
                                ds_program_list_get_program(self->programs) != NULL);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "dialog.launch",
                                self->machine != NULL && ds_machine_can_launch(self->machine));
}

static void
drop_programs(DsConnectDialog *self)
{
  g_clear_object(&self->machine);
  ds_program_list_set(self->programs, NULL, NULL);
  sync_actions(self);
}

static void
show_message(DsConnectDialog *self, const char *icon, const char *title, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  g_autofree char *markup = g_markup_escape_text(valid, -1);

  g_object_set(self->message, "icon-name", icon, "title", title, "description", markup, NULL);
  gtk_widget_hide(self->command);
  gtk_stack_set_visible_child_name(self->stack, "message");
}

static void
show_no_programs(DsConnectDialog *self, DsTransport transport)
{
  show_message(self, transport == DS_TRANSPORT_LOCAL ? "ds-attach-symbolic" : NULL,
               _("No Program Has the Agent"),
               transport == DS_TRANSPORT_LOCAL
                   ? _("Launch one, or start one like this and it will appear here.")
               : transport == DS_TRANSPORT_TCP
                   ? _("Nothing answers on ports 7876 to 7976. Start a program there with "
                       "DRAWSCOPE_TOKEN set, like this, and refresh.")
                   : _("Launch one; nothing needs installing there."));
  gtk_label_set_text(GTK_LABEL(self->command), transport == DS_TRANSPORT_TCP
                                                   ? "drawscope-cli run --listen ADDRESS -- PROGRAM"
                                                   : "drawscope-cli run -- PROGRAM");
  gtk_widget_set_visible(self->command,
                         transport == DS_TRANSPORT_LOCAL || transport == DS_TRANSPORT_TCP);
}

static void
show_programs(gpointer owner, gpointer request, gpointer result, const GError *error)
{
  DsConnectDialog *self = owner;
  Listing *listing = request;
  const DsAddress *address;

  if (error != NULL) {
    g_hash_table_remove(self->machines, listing->address);
    drop_programs(self);
    show_message(self, "dialog-warning-symbolic",
                 listing->machine != NULL ? _("Cannot List Programs") : _("Cannot Connect"),
                 error->message);
    return;
  }
  address = ds_machine_get_address(listing->machine);
  g_set_object(&self->machine, listing->machine);
  g_hash_table_replace(self->machines, g_strdup(address->text), g_object_ref(self->machine));
  if (address->transport == DS_TRANSPORT_TCP || address->transport == DS_TRANSPORT_SSH)
    ds_place_list_remember(self->places, address);

  ds_program_list_set(self->programs, listing->programs, (const char *const *)listing->packages);
  if (listing->programs->len > 0 || listing->packages != NULL)
    gtk_stack_set_visible_child_name(self->stack, "list");
  else
    show_no_programs(self, address->transport);
  if (ds_program_list_get_program(self->programs) != NULL)
    self->polls_due = 0;
  if (self->wants_focus && ds_program_list_focus(self->programs))
    self->wants_focus = FALSE;
  sync_actions(self);
}

static gboolean
has_form(const DsTargetPlace *place)
{
  return place->transport == DS_TRANSPORT_TCP || place->transport == DS_TRANSPORT_SSH;
}

/* NULL if there is nothing to connect to. */
static char *
dup_address(DsConnectDialog *self)
{
  const DsTargetPlace *place = ds_place_list_get_selected(self->places);
  g_autofree char *host = g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(self->host))));
  const char *scheme = place->transport == DS_TRANSPORT_SSH ? "ssh://" : "tcp://";

  if (!has_form(place))
    return place->problem == NULL ? g_strdup(place->address) : NULL;
  if (host[0] == '\0')
    return NULL;
  return g_strconcat(g_str_has_prefix(host, scheme) ? "" : scheme, host, NULL);
}

static void
request_listing(DsConnectDialog *self, const char *address)
{
  const char *token = gtk_editable_get_text(self->token);
  DsMachine *machine = g_hash_table_lookup(self->machines, address);
  Listing *listing = g_new0(Listing, 1);

  listing->address = g_strdup(address);
  if (token[0] != '\0')
    listing->token = g_strdup(token);
  else if (machine != NULL)
    listing->machine = g_object_ref(machine);
  ds_worker_submit(self->lister, listing);
}

static void
refresh(DsConnectDialog *self)
{
  g_autofree char *address = dup_address(self);
  g_autoptr(GError) error = NULL;
  g_autoptr(DsAddress) parsed = address != NULL ? ds_address_parse(address, &error) : NULL;
  g_autofree char *progress = NULL;

  if (address == NULL)
    return;
  ds_worker_cancel(self->lister);
  drop_programs(self);
  if (parsed == NULL) {
    show_message(self, "dialog-warning-symbolic", _("Cannot Connect"), error->message);
    return;
  }
  progress = parsed->transport == DS_TRANSPORT_LOCAL
                 ? g_strdup(_("Looking for programs…"))
                 : g_strdup_printf(_("Asking %s…"), ds_machines_shorten(address));
  gtk_label_set_text(self->progress, progress);
  gtk_stack_set_visible_child_name(self->stack, "loading");
  request_listing(self, parsed->text);
}

static gboolean
poll_programs(gpointer data)
{
  DsConnectDialog *self = data;

  if (ds_worker_is_busy(self->lister))
    return G_SOURCE_CONTINUE;
  if (ds_place_list_get_selected(self->places)->transport == DS_TRANSPORT_LOCAL)
    request_listing(self, "local");
  else if (self->polls_due > 0 && self->machine != NULL)
    request_listing(self, ds_machine_get_address(self->machine)->text);
  self->polls_due -= self->polls_due > 0;
  return G_SOURCE_CONTINUE;
}

static void
on_host_changed(DsConnectDialog *self)
{
  const DsTargetPlace *place = ds_place_list_get_selected(self->places);
  g_autofree char *address = dup_address(self);

  ds_worker_cancel(self->lister);
  drop_programs(self);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "dialog.refresh", address != NULL);
  if (place->transport == DS_TRANSPORT_TCP)
    show_message(self, NULL, _("Connect with a Token"),
                 _("For a program that was started with DRAWSCOPE_TOKEN set. Name its host, or "
                   "localhost if you have forwarded its port, and refresh. The token is not "
                   "stored."));
  else if (place->transport == DS_TRANSPORT_SSH)
    show_message(self, NULL, _("Connect over SSH"),
                 _("Name a host, or an alias from your SSH configuration, and refresh. Nothing "
                   "needs installing there, and no password is stored."));
}

static void
on_place_selected(DsConnectDialog *self)
{
  const DsTargetPlace *place = ds_place_list_get_selected(self->places);
  gboolean is_ssh = place->transport == DS_TRANSPORT_SSH;

  self->wants_focus = FALSE;
  adw_window_title_set_subtitle(self->title, place->title);
  gtk_widget_set_visible(self->form, has_form(place));
  gtk_widget_set_visible(GTK_WIDGET(self->token), !is_ssh);
  adw_preferences_row_set_title(ADW_PREFERENCES_ROW(self->host),
                                is_ssh ? _("Host (alias, or user@host:port)")
                                       : _("Host (name or IP address, with :port if you know it)"));
  gtk_editable_set_text(self->token, "");
  gtk_editable_set_text(GTK_EDITABLE(self->host), has_form(place) && place->address != NULL
                                                      ? ds_machines_shorten(place->address)
                                                      : "");
  on_host_changed(self);

  if (place->problem != NULL)
    show_message(self, "phone-symbolic",
                 place->address != NULL ? _("The Device Is Not Ready") : place->title,
                 place->problem);
  else if (place->address != NULL &&
           (!has_form(place) || g_hash_table_contains(self->machines, place->address)))
    refresh(self);
}

static void
on_refresh(DsConnectDialog *self)
{
  self->wants_focus = TRUE;
  refresh(self);
}

static void
on_place_activated(DsConnectDialog *self)
{
  const DsTargetPlace *place = ds_place_list_get_selected(self->places);

  if (ds_worker_is_busy(self->lister) || self->machine != NULL)
    self->wants_focus = !ds_program_list_focus(self->programs);
  else if (has_form(place) && place->address == NULL)
    gtk_widget_grab_focus(GTK_WIDGET(self->host));
  else if (place->transport == DS_TRANSPORT_TCP)
    gtk_widget_grab_focus(GTK_WIDGET(self->token));
  else
    on_refresh(self);
}

static void
on_host_entered(DsConnectDialog *self)
{
  if (gtk_widget_get_visible(GTK_WIDGET(self->token)) &&
      gtk_editable_get_text(self->token)[0] == '\0')
    gtk_widget_grab_focus(GTK_WIDGET(self->token));
  else
    on_refresh(self);
}

static void
attach(GtkWidget *widget, const char *name, GVariant *parameter)
{
  DsConnectDialog *self = DS_CONNECT_DIALOG(widget);
  DsWindow *window = get_window(self);
  g_autoptr(DsSource) source =
      ds_source_new_process(self->machine, ds_program_list_get_program(self->programs));

  gtk_window_destroy(GTK_WINDOW(self));
  ds_window_attach(window, source);
}

static void
launch(GtkWidget *widget, const char *name, GVariant *parameter)
{
  DsConnectDialog *self = DS_CONNECT_DIALOG(widget);
  DsLaunchDialog *dialog =
      g_object_new(DS_TYPE_LAUNCH_DIALOG, "transient-for", get_window(self), NULL);

  if (ds_machines_get_remote_name(self->machine) != NULL)
    ds_launch_dialog_set_machine(dialog, self->machine,
                                 ds_program_list_get_package(self->programs));
  gtk_window_destroy(GTK_WINDOW(self));
  gtk_window_present(GTK_WINDOW(dialog));
}

static void
refresh_action(GtkWidget *widget, const char *name, GVariant *parameter)
{
  on_refresh(DS_CONNECT_DIALOG(widget));
}

static void
on_program_activated(DsConnectDialog *self)
{
  gtk_widget_activate_action(GTK_WIDGET(self),
                             ds_program_list_get_program(self->programs) != NULL ? "dialog.connect"
                                                                                 : "dialog.launch",
                             NULL);
}

static void
on_attached_changed(DsConnectDialog *self, const char *action, gboolean attached)
{
  gtk_widget_set_visible(self->detach, attached);
  self->polls_due = attached ? 0 : POLLS_AFTER_DETACH;
  if (!attached && self->machine != NULL)
    on_refresh(self);
}

GtkWindow *
ds_connect_dialog_new(DsWindow *window, DsMachine *machine)
{
  DsConnectDialog *self = g_object_new(DS_TYPE_CONNECT_DIALOG, "transient-for", window, NULL);
  const char *address = machine != NULL ? ds_machine_get_address(machine)->text : "local";

  gtk_widget_insert_action_group(GTK_WIDGET(self), "win", G_ACTION_GROUP(window));
  gtk_widget_set_visible(self->detach,
                         g_action_group_get_action_enabled(G_ACTION_GROUP(window), "detach"));
  g_signal_connect_object(window, "action-enabled-changed::detach", G_CALLBACK(on_attached_changed),
                          self, G_CONNECT_SWAPPED);
  if (machine != NULL)
    g_hash_table_insert(self->machines, g_strdup(address), g_object_ref(machine));
  ds_place_list_select(self->places, address);
  self->wants_focus = TRUE;
  return GTK_WINDOW(self);
}

static void
ds_connect_dialog_dispose(GObject *object)
{
  DsConnectDialog *self = DS_CONNECT_DIALOG(object);

  g_clear_handle_id(&self->poll_source, g_source_remove);
  g_clear_pointer(&self->lister, ds_worker_free);
  g_clear_pointer(&self->machines, g_hash_table_unref);
  g_clear_object(&self->machine);
  G_OBJECT_CLASS(ds_connect_dialog_parent_class)->dispose(object);
}

static void
ds_connect_dialog_class_init(DsConnectDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_connect_dialog_dispose;
  g_type_ensure(DS_TYPE_PLACE_LIST);
  g_type_ensure(DS_TYPE_PROGRAM_LIST);
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_DIALOG);
  gtk_widget_class_install_action(widget_class, "dialog.connect", NULL, attach);
  gtk_widget_class_install_action(widget_class, "dialog.launch", NULL, launch);
  gtk_widget_class_install_action(widget_class, "dialog.refresh", NULL, refresh_action);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_F5, 0, "dialog.refresh", NULL);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/app/connect/ds-connect-dialog.ui");
  gtk_widget_class_bind_template_child(widget_class, DsConnectDialog, command);
  gtk_widget_class_bind_template_child(widget_class, DsConnectDialog, detach);
  gtk_widget_class_bind_template_child(widget_class, DsConnectDialog, form);
  gtk_widget_class_bind_template_child(widget_class, DsConnectDialog, host);
  gtk_widget_class_bind_template_child(widget_class, DsConnectDialog, message);
  gtk_widget_class_bind_template_child(widget_class, DsConnectDialog, places);
  gtk_widget_class_bind_template_child(widget_class, DsConnectDialog, programs);
  gtk_widget_class_bind_template_child(widget_class, DsConnectDialog, progress);
  gtk_widget_class_bind_template_child(widget_class, DsConnectDialog, stack);
  gtk_widget_class_bind_template_child(widget_class, DsConnectDialog, title);
  gtk_widget_class_bind_template_child(widget_class, DsConnectDialog, token);
  gtk_widget_class_bind_template_callback(widget_class, on_host_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_host_entered);
  gtk_widget_class_bind_template_callback(widget_class, on_place_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_place_selected);
  gtk_widget_class_bind_template_callback(widget_class, on_program_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_refresh);
  gtk_widget_class_bind_template_callback(widget_class, sync_actions);
}

static void
ds_connect_dialog_init(DsConnectDialog *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  ds_drop_focus_on_close(GTK_WINDOW(self));
  self->machines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref);
  self->lister = ds_worker_new(list_programs, show_programs, self, listing_free, NULL);
  self->poll_source = g_timeout_add_seconds(POLL_SECONDS, poll_programs, self);
}
