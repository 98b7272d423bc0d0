#include "config.h"

#include "views/ds-panel.h"

#include <glib/gi18n.h>
#include <libpanel.h>

#include "views/ds-optional.h"

#define LOADING_DELAY_MS 300

typedef struct {
  DsSelection *selection;
  GtkStack *stack;
  AdwBin *content;
  GtkWidget *status;
  GtkImage *icon;
  GtkSpinner *spinner;
  GtkLabel *title;
  GtkLabel *hint;
  DsChange pending;
  guint update_source;
  guint loading_source;
} DsPanelPrivate;

enum {
  PROP_SELECTION = 1,
  PROP_CONTENT,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];
static GtkBuildableIface *parent_buildable;

static void buildable_init(GtkBuildableIface *iface);

G_DEFINE_ABSTRACT_TYPE_WITH_CODE(DsPanel, ds_panel, ADW_TYPE_BIN,
                                 G_ADD_PRIVATE(DsPanel)
                                     G_IMPLEMENT_INTERFACE(GTK_TYPE_BUILDABLE, buildable_init))

static gboolean
is_due(DsPanel *self)
{
  DsPanelPrivate *priv = ds_panel_get_instance_private(self);

  if (priv->selection == NULL || priv->pending == 0)
    return FALSE;
  return gtk_widget_get_mapped(GTK_WIDGET(self)) ||
         ((priv->pending & DS_CHANGE_SESSION) && ds_selection_get_session(priv->selection) == NULL);
}

static gboolean
run_update(gpointer data)
{
  DsPanel *self = data;
  DsPanelPrivate *priv = ds_panel_get_instance_private(self);
  DsChange changes = priv->pending;

  priv->update_source = 0;
  if (is_due(self)) {
    priv->pending = 0;
    if (DS_PANEL_GET_CLASS(self)->update != NULL)
      DS_PANEL_GET_CLASS(self)->update(self, changes);
  }
  return G_SOURCE_REMOVE;
}

void
ds_panel_queue_update(DsPanel *self, DsChange changes)
{
  DsPanelPrivate *priv = ds_panel_get_instance_private(self);

  priv->pending |= changes;
  if (priv->update_source == 0 && is_due(self))
    priv->update_source = g_idle_add_full(G_PRIORITY_HIGH_IDLE, run_update, self, NULL);
}

static void
on_followed_signal(DsPanel *self)
{
  ds_panel_queue_update(self, DS_CHANGE_OTHER);
}

void
ds_panel_follow(DsPanel *self, gpointer source, const char *signal)
{
  guint id = 0;
  GQuark detail = 0;

  g_signal_parse_name(signal, G_OBJECT_TYPE(source), &id, &detail, TRUE);
  if (g_signal_handler_find(source,
                            G_SIGNAL_MATCH_ID | G_SIGNAL_MATCH_DETAIL | G_SIGNAL_MATCH_FUNC |
                                G_SIGNAL_MATCH_DATA,
                            id, detail, NULL, on_followed_signal, self) == 0)
    g_signal_connect_object(source, signal, G_CALLBACK(on_followed_signal), self,
                            G_CONNECT_SWAPPED);
}

static void
on_selection_notify(DsPanel *self, GParamSpec *pspec)
{
  static const struct {
    const char *property;
    DsChange changes;
  } table[] = {
      {"session", DS_CHANGE_ALL}, {"capture", DS_CHANGE_ALL & ~DS_CHANGE_SESSION},
      {"event", DS_CHANGE_EVENT}, {"resource", DS_CHANGE_RESOURCE},
      {"pixel", DS_CHANGE_PIXEL},
  };
  DsChange changes = DS_CHANGE_OTHER;

  for (gsize i = 0; i < G_N_ELEMENTS(table); i++)
    if (g_str_equal(pspec->name, table[i].property))
      changes = table[i].changes;
  ds_panel_queue_update(self, changes);
}

DsSelection *
ds_panel_get_selection(DsPanel *self)
{
  DsPanelPrivate *priv = ds_panel_get_instance_private(self);

  return priv->selection;
}

static void
set_content(DsPanel *self, GtkWidget *content)
{
  DsPanelPrivate *priv = ds_panel_get_instance_private(self);

  adw_bin_set_child(priv->content, content);
}

/* Without an icon, the status shows a spinner. */
static void
show_status(DsPanel *self, const char *icon, const char *title, const char *hint)
{
  DsPanelPrivate *priv = ds_panel_get_instance_private(self);

  g_clear_handle_id(&priv->loading_source, g_source_remove);
  gtk_image_set_from_icon_name(priv->icon, icon);
  gtk_widget_set_visible(GTK_WIDGET(priv->icon), icon != NULL);
  gtk_widget_set_visible(GTK_WIDGET(priv->spinner), icon == NULL);
  gtk_spinner_set_spinning(priv->spinner, icon == NULL);
  gtk_label_set_text(priv->title, title);
  gtk_label_set_text(priv->hint, hint != NULL ? hint : "");
  gtk_widget_set_visible(GTK_WIDGET(priv->hint), hint != NULL);
  gtk_stack_set_visible_child(priv->stack, priv->status);
}

void
ds_panel_show_content(DsPanel *self)
{
  DsPanelPrivate *priv = ds_panel_get_instance_private(self);

  g_clear_handle_id(&priv->loading_source, g_source_remove);
  gtk_spinner_stop(priv->spinner);
  gtk_stack_set_visible_child(priv->stack, GTK_WIDGET(priv->content));
}

static gboolean
on_loading_is_slow(gpointer data)
{
  DsPanelPrivate *priv = ds_panel_get_instance_private(data);

  priv->loading_source = 0;
  show_status(data, NULL, _("Loading…"), NULL);
  return G_SOURCE_REMOVE;
}

void
ds_panel_show_loading(DsPanel *self)
{
  DsPanelPrivate *priv = ds_panel_get_instance_private(self);

  if (priv->loading_source == 0)
    priv->loading_source = g_timeout_add(LOADING_DELAY_MS, on_loading_is_slow, self);
}

void
ds_panel_show_empty(DsPanel *self, const char *title, const char *hint)
{
  GtkWidget *page = gtk_widget_get_ancestor(GTK_WIDGET(self), PANEL_TYPE_WIDGET);
  const char *icon = page != NULL ? panel_widget_get_icon_name(PANEL_WIDGET(page)) : NULL;

  show_status(self, icon != NULL ? icon : "dialog-information-symbolic", title, hint);
}

void
ds_panel_show_no_capture(DsPanel *self)
{
  ds_panel_show_empty(self, _("No Capture"), _("Capture a frame to see it here."));
}

void
ds_panel_show_failed(DsPanel *self, const char *title, const GError *error)
{
  g_autofree char *message = g_utf8_make_valid(error->message, -1);

  show_status(self, "dialog-warning-symbolic", title, message);
}

void
ds_panel_present(GtkWidget *widget, const char *id)
{
  gtk_widget_activate_action(widget, "win.show-panel", "s", id);
}

void
ds_panel_toast(GtkWidget *widget, const char *text)
{
  GtkWidget *overlay = gtk_widget_get_ancestor(widget, ADW_TYPE_TOAST_OVERLAY);
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  g_autofree char *markup = g_markup_escape_text(valid, -1);

  if (overlay != NULL)
    adw_toast_overlay_add_toast(ADW_TOAST_OVERLAY(overlay), adw_toast_new(markup));
}

static void
ds_panel_map(GtkWidget *widget)
{
  GTK_WIDGET_CLASS(ds_panel_parent_class)->map(widget);
  ds_panel_queue_update(DS_PANEL(widget), 0);
}

static void
ds_panel_get_property(GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  DsPanelPrivate *priv = ds_panel_get_instance_private(DS_PANEL(object));

  if (id == PROP_SELECTION)
    g_value_set_object(value, priv->selection);
  else if (id == PROP_CONTENT)
    g_value_set_object(value, adw_bin_get_child(priv->content));
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, pspec);
}

static void
ds_panel_set_property(GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  DsPanel *self = DS_PANEL(object);
  DsPanelPrivate *priv = ds_panel_get_instance_private(self);

  if (id == PROP_SELECTION) {
    g_return_if_fail(priv->selection == NULL);
    priv->selection = g_value_dup_object(value);
    g_signal_connect_object(priv->selection, "notify", G_CALLBACK(on_selection_notify), self,
                            G_CONNECT_SWAPPED);
    priv->pending = DS_CHANGE_ALL;
    if (gtk_widget_get_mapped(GTK_WIDGET(self)))
      ds_panel_queue_update(self, 0);
  } else if (id == PROP_CONTENT) {
    set_content(self, g_value_get_object(value));
  } else {
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, pspec);
  }
}

static void
ds_panel_dispose(GObject *object)
{
  DsPanelPrivate *priv = ds_panel_get_instance_private(DS_PANEL(object));

  g_clear_handle_id(&priv->update_source, g_source_remove);
  g_clear_handle_id(&priv->loading_source, g_source_remove);
  if (priv->selection != NULL)
    g_signal_handlers_disconnect_by_func(priv->selection, on_selection_notify, object);
  G_OBJECT_CLASS(ds_panel_parent_class)->dispose(object);
  g_clear_object(&priv->selection);
}

static void
ds_panel_class_init(DsPanelClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  g_type_ensure(DS_TYPE_OPTIONAL);
  object_class->get_property = ds_panel_get_property;
  object_class->set_property = ds_panel_set_property;
  object_class->dispose = ds_panel_dispose;
  widget_class->map = ds_panel_map;

  properties[PROP_SELECTION] = g_param_spec_object("selection", NULL, NULL, DS_TYPE_SELECTION,
                                                   G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS);
  properties[PROP_CONTENT] = g_param_spec_object("content", NULL, NULL, GTK_TYPE_WIDGET,
                                                 G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS);
  g_object_class_install_properties(object_class, N_PROPS, properties);
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
ds_panel_init(DsPanel *self)
{
  DsPanelPrivate *priv = ds_panel_get_instance_private(self);
  g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource("/org/drawscope/views/ds-panel.ui");

  priv->stack = GTK_STACK(gtk_builder_get_object(builder, "stack"));
  priv->content = ADW_BIN(gtk_builder_get_object(builder, "content"));
  priv->status = GTK_WIDGET(gtk_builder_get_object(builder, "status"));
  priv->icon = GTK_IMAGE(gtk_builder_get_object(builder, "icon"));
  priv->spinner = GTK_SPINNER(gtk_builder_get_object(builder, "spinner"));
  priv->title = GTK_LABEL(gtk_builder_get_object(builder, "title"));
  priv->hint = GTK_LABEL(gtk_builder_get_object(builder, "hint"));
  adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(priv->stack));
}

static void
add_child(GtkBuildable *buildable, GtkBuilder *builder, GObject *child, const char *type)
{
  if (GTK_IS_WIDGET(child))
    set_content(DS_PANEL(buildable), GTK_WIDGET(child));
  else
    parent_buildable->add_child(buildable, builder, child, type);
}

static void
buildable_init(GtkBuildableIface *iface)
{
  parent_buildable = g_type_interface_peek_parent(iface);
  iface->add_child = add_child;
}
