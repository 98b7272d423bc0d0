#include "config.h"

#include "app/connect/ds-place-list.h"

#include <glib/gi18n.h>

#include "app/connect/ds-machines.h"
#include "model/ds-worker.h"
#include "remote/host/adb/ds-adb-devices.h"

#define RETRY_SECONDS 5

typedef enum {
  SECTION_KINDS,
  SECTION_DEVICES,
  SECTION_REMEMBERED,
} Section;

typedef struct {
  DsTargetPlace place;
  Section section;
} Row;

struct _DsPlaceList {
  AdwBin parent_instance;
  GtkListBox *list;
  DsWorker *watcher;
  guint retry_source;
  char *awaited; /* the address of a device to select when it is listed */
  gboolean quiet;
};

G_DEFINE_FINAL_TYPE(DsPlaceList, ds_place_list, ADW_TYPE_BIN)

static guint selected_signal, activated_signal;

static const char *const icons[] = {
    [DS_TRANSPORT_LOCAL] = "computer-symbolic",
    [DS_TRANSPORT_TCP] = "network-wired-symbolic",
    [DS_TRANSPORT_SSH] = "network-server-symbolic",
    [DS_TRANSPORT_ADB] = "phone-symbolic",
};

static void
row_free(gpointer data)
{
  Row *row = data;

  g_free(row->place.address);
  g_free(row->place.title);
  g_free(row->place.problem);
  g_free(row);
}

static const Row *
row_of(GtkListBoxRow *widget)
{
  return g_object_get_data(G_OBJECT(widget), "row");
}

static GtkWidget *
create_label(const char *text, const char *style)
{
  GtkWidget *label =
      g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize",
                   PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 1, "hexpand", TRUE, NULL);

  if (style != NULL) {
    gtk_widget_add_css_class(label, "dim-label");
    gtk_widget_add_css_class(label, style);
  }
  return label;
}

static void
update_header(GtkListBoxRow *row, GtkListBoxRow *before, gpointer unused)
{
  Section section = row_of(row)->section;
  GtkWidget *header = NULL;

  if (before != NULL && row_of(before)->section != section) {
    header = create_label(section == SECTION_DEVICES ? _("ADB Devices") : _("Remembered"),
                          "caption-heading");
    g_object_set(header, "margin-start", 14, "margin-top", 14, "margin-bottom", 6, NULL);
  }
  gtk_list_box_row_set_header(row, header);
}

/* `address` NULL finds the first of the section. */
static GtkListBoxRow *
find_row(DsPlaceList *self, Section section, const char *address)
{
  GtkListBoxRow *row;

  for (int i = 0; (row = gtk_list_box_get_row_at_index(self->list, i)) != NULL; i++)
    if (row_of(row)->section == section &&
        (address == NULL || g_strcmp0(row_of(row)->place.address, address) == 0))
      break;
  return row;
}

static void
forget(GtkWidget *widget, const char *name, GVariant *address)
{
  DsPlaceList *self = DS_PLACE_LIST(widget);
  GtkListBoxRow *row = find_row(self, SECTION_REMEMBERED, g_variant_get_string(address, NULL));

  ds_machines_forget(g_variant_get_string(address, NULL));
  if (row != NULL && gtk_list_box_row_is_selected(row))
    ds_place_list_select(self, "local");
  if (row != NULL)
    gtk_list_box_remove(self->list, GTK_WIDGET(row));
}

static GtkWidget *
create_forget_button(const DsTargetPlace *place)
{
  g_autofree char *label = g_strdup_printf(_("Forget %s"), place->title);
  GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic",
                                   "tooltip-text", label, "valign", GTK_ALIGN_CENTER, NULL);

  gtk_widget_add_css_class(button, "flat");
  gtk_widget_add_css_class(button, "circular");
  gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "s", place->address);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "places.forget");
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  return button;
}

static GtkListBoxRow *
add_row(DsPlaceList *self, Section section, const DsTargetPlace *place, const char *subtitle)
{
  Row row = {{place->transport, g_strdup(place->address), g_strdup(place->title),
              g_strdup(place->problem)},
             section};
  GtkBox *texts = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "valign",
                               GTK_ALIGN_CENTER, NULL);
  GtkBox *box =
      g_object_new(GTK_TYPE_BOX, "spacing", 12, "margin-top", 5, "margin-bottom", 5, NULL);
  GtkWidget *widget = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);
  GtkListBoxRow *next =
      section == SECTION_DEVICES ? find_row(self, SECTION_REMEMBERED, NULL) : NULL;
  gboolean is_troubled = place->address != NULL && place->problem != NULL;

  gtk_box_append(texts, create_label(place->title, NULL));
  if (subtitle != NULL)
    gtk_box_append(texts, create_label(subtitle, "caption"));
  gtk_box_append(box, gtk_image_new_from_icon_name(is_troubled ? "dialog-warning-symbolic"
                                                               : icons[place->transport]));
  gtk_box_append(box, GTK_WIDGET(texts));
  if (section == SECTION_REMEMBERED)
    gtk_box_append(box, create_forget_button(place));
  gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 place->title, -1);
  g_object_set_data_full(G_OBJECT(widget), "row", g_memdup2(&row, sizeof row), row_free);
  gtk_list_box_insert(self->list, widget, next != NULL ? gtk_list_box_row_get_index(next) : -1);
  return GTK_LIST_BOX_ROW(widget);
}

static GtkListBoxRow *
add_remembered(DsPlaceList *self, const DsAddress *address)
{
  DsTargetPlace place = {address->transport, address->text,
                         .title = (char *)ds_machines_shorten(address->text)};

  return add_row(self, SECTION_REMEMBERED, &place,
                 address->transport == DS_TRANSPORT_SSH ? "SSH" : "TCP");
}

static void
add_device(DsPlaceList *self, const DsAdbDevice *device)
{
  g_autofree char *address = g_strconcat("adb://", device->serial, NULL);
  g_autofree char *problem = ds_adb_device_dup_problem(device);
  DsTargetPlace place = {DS_TRANSPORT_ADB, address, device->model ? device->model : device->serial,
                         problem};
  const char *subtitle = device->model != NULL ? device->serial : NULL;

  add_row(self, SECTION_DEVICES, &place, problem != NULL ? device->state : subtitle);
}

static void
add_devices(DsPlaceList *self, GPtrArray *devices, const GError *error)
{
  g_autoptr(GError) none = NULL;

  for (guint i = 0; devices != NULL && i < devices->len; i++)
    add_device(self, devices->pdata[i]);
  if (devices != NULL && devices->len > 0)
    return;
  if (devices != NULL)
    ds_adb_choose_device(devices, NULL, &none);
  add_row(self, SECTION_DEVICES,
          &(DsTargetPlace){DS_TRANSPORT_ADB, NULL,
                           devices != NULL ? _("No Devices") : _("No ADB Server"),
                           (none != NULL ? none : error)->message},
          NULL);
}

static gboolean
watch_afresh(gpointer data)
{
  DsPlaceList *self = data;

  self->retry_source = 0;
  ds_worker_submit(self->watcher, NULL);
  return G_SOURCE_REMOVE;
}

static gpointer
wait_for_devices(gpointer known, GCancellable *cancellable, GError **error)
{
  return ds_adb_wait_for_devices(known, cancellable, error);
}

static void
show_devices(gpointer owner, gpointer request, gpointer devices, const GError *error)
{
  DsPlaceList *self = owner;
  g_autoptr(GtkListBoxRow) before = g_object_ref(gtk_list_box_get_selected_row(self->list));
  const DsTargetPlace *old = &row_of(before)->place;
  gboolean had_focus = gtk_widget_is_focus(GTK_WIDGET(before));
  g_autofree char *awaited = g_steal_pointer(&self->awaited);
  GtkListBoxRow *row;

  self->quiet = TRUE;
  while ((row = find_row(self, SECTION_DEVICES, NULL)) != NULL)
    gtk_list_box_remove(self->list, GTK_WIDGET(row));
  add_devices(self, devices, error);

  if (awaited != NULL || old->transport == DS_TRANSPORT_ADB)
    row = find_row(self, SECTION_DEVICES, awaited != NULL ? awaited : old->address);
  if (row == NULL && old->transport == DS_TRANSPORT_ADB)
    row = find_row(self, SECTION_DEVICES, NULL);
  if (row != NULL) {
    const DsTargetPlace *now = &row_of(row)->place;

    self->quiet =
        g_strcmp0(now->address, old->address) == 0 && g_strcmp0(now->problem, old->problem) == 0;
    gtk_list_box_select_row(self->list, row);
    if (had_focus)
      gtk_widget_grab_focus(GTK_WIDGET(row));
  }
  self->quiet = FALSE;

  if (devices != NULL)
    ds_worker_submit(self->watcher, g_ptr_array_ref(devices));
  else
    self->retry_source = g_timeout_add_seconds(RETRY_SECONDS, watch_afresh, self);
}

const DsTargetPlace *
ds_place_list_get_selected(DsPlaceList *self)
{
  return &row_of(gtk_list_box_get_selected_row(self->list))->place;
}

void
ds_place_list_select(DsPlaceList *self, const char *address)
{
  GtkListBoxRow *row = find_row(self, SECTION_REMEMBERED, address);

  row = row != NULL ? row : find_row(self, SECTION_KINDS, "local");
  gtk_list_box_select_row(self->list, row);
  gtk_widget_grab_focus(GTK_WIDGET(row));
  g_free(self->awaited);
  self->awaited = g_str_has_prefix(address, "adb://") ? g_strdup(address) : NULL;
}

void
ds_place_list_remember(DsPlaceList *self, const DsAddress *address)
{
  GtkListBoxRow *row = find_row(self, SECTION_REMEMBERED, address->text);

  ds_machines_remember(address->text);
  self->quiet = TRUE;
  gtk_list_box_select_row(self->list, row != NULL ? row : add_remembered(self, address));
  self->quiet = FALSE;
}

static void
on_row_selected(DsPlaceList *self, GtkListBoxRow *row)
{
  if (row == NULL || self->quiet)
    return;
  g_clear_pointer(&self->awaited, g_free);
  g_signal_emit(self, selected_signal, 0);
}

static void
on_row_activated(DsPlaceList *self)
{
  g_signal_emit(self, activated_signal, 0);
}

static void
ds_place_list_dispose(GObject *object)
{
  DsPlaceList *self = DS_PLACE_LIST(object);

  self->quiet = TRUE;
  g_clear_handle_id(&self->retry_source, g_source_remove);
  g_clear_pointer(&self->watcher, ds_worker_free);
  g_clear_pointer(&self->awaited, g_free);
  G_OBJECT_CLASS(ds_place_list_parent_class)->dispose(object);
}

static void
ds_place_list_class_init(DsPlaceListClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = ds_place_list_dispose;
  gtk_widget_class_install_action(GTK_WIDGET_CLASS(klass), "places.forget", "s", forget);
  selected_signal = g_signal_new("selected", DS_TYPE_PLACE_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
  activated_signal = g_signal_new("activated", DS_TYPE_PLACE_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}

static void
ds_place_list_init(DsPlaceList *self)
{
  g_auto(GStrv) remembered = ds_machines_dup_remembered();

  self->list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_BROWSE, NULL);
  gtk_widget_add_css_class(GTK_WIDGET(self->list), "navigation-sidebar");
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->list), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("Targets"), -1);
  gtk_list_box_set_header_func(self->list, update_header, NULL, NULL);
  adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->list));

  add_row(self, SECTION_KINDS,
          &(DsTargetPlace){DS_TRANSPORT_LOCAL, "local", .title = _("This Machine")}, NULL);
  add_row(self, SECTION_KINDS, &(DsTargetPlace){DS_TRANSPORT_TCP, .title = _("Host with a Token")},
          NULL);
  add_row(self, SECTION_KINDS, &(DsTargetPlace){DS_TRANSPORT_SSH, .title = "SSH"}, NULL);
  for (char **text = remembered; *text != NULL; text++) {
    g_autoptr(DsAddress) address = ds_address_parse(*text, NULL);

    if (address != NULL &&
        (address->transport == DS_TRANSPORT_TCP || address->transport == DS_TRANSPORT_SSH))
      add_remembered(self, address);
  }
  g_object_connect(self->list, "swapped-signal::row-selected", on_row_selected, self,
                   "swapped-signal::row-activated", on_row_activated, self, NULL);

  self->watcher =
      ds_worker_new(wait_for_devices, show_devices, self, (GDestroyNotify)g_ptr_array_unref,
                    (GDestroyNotify)g_ptr_array_unref);
  watch_afresh(self);
}
