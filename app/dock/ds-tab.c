#include "app/dock/ds-tab.h"

#define GAP 6

struct _DsTab {
  GtkButton parent_instance;
  PanelWidget *panel;
  GtkWidget *icon;
  GtkWidget *title;
};

G_DEFINE_FINAL_TYPE(DsTab, ds_tab, GTK_TYPE_BUTTON)

static int
natural_size(GtkWidget *widget, GtkOrientation orientation)
{
  int natural = 0;

  gtk_widget_measure(widget, orientation, -1, NULL, &natural, NULL, NULL);
  return natural;
}

static int
content_width(DsTab *self, DsTabParts parts)
{
  int icon = parts & DS_TAB_ICON ? natural_size(self->icon, GTK_ORIENTATION_HORIZONTAL) : 0;
  int title = parts & DS_TAB_TITLE ? natural_size(self->title, GTK_ORIENTATION_HORIZONTAL) : 0;

  return icon + title + (icon > 0 && title > 0 ? GAP : 0);
}

static void
measure_content(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                int *natural, int *minimum_baseline, int *natural_baseline)
{
  DsTab *self = DS_TAB(widget);

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    *minimum = content_width(self, DS_TAB_ICON);
  else
    *minimum = MAX(natural_size(self->icon, orientation), natural_size(self->title, orientation));
  *natural = *minimum;
}

static void
allocate_content(GtkWidget *widget, int width, int height, int baseline)
{
  DsTab *self = DS_TAB(widget);
  gboolean reversed = gtk_widget_get_direction(widget) == GTK_TEXT_DIR_RTL;
  GtkWidget *parts[] = {reversed ? self->title : self->icon, reversed ? self->icon : self->title};
  int x = 0;

  for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
    int part_width = natural_size(parts[i], GTK_ORIENTATION_HORIZONTAL);

    if (!gtk_widget_get_child_visible(parts[i]))
      continue;
    gtk_widget_size_allocate(parts[i], &(GtkAllocation){x, 0, part_width, height}, -1);
    x += part_width + GAP;
  }
}

int
ds_tab_measure_parts(DsTab *self, DsTabParts parts)
{
  int padding =
      natural_size(GTK_WIDGET(self), GTK_ORIENTATION_HORIZONTAL) - content_width(self, DS_TAB_ICON);

  return padding + MAX(content_width(self, parts), content_width(self, DS_TAB_ICON));
}

void
ds_tab_show_parts(DsTab *self, DsTabParts parts)
{
  gtk_widget_set_child_visible(self->icon, (parts & DS_TAB_ICON) != 0);
  gtk_widget_set_child_visible(self->title, (parts & DS_TAB_TITLE) != 0);
}

PanelWidget *
ds_tab_get_panel(DsTab *self)
{
  return self->panel;
}

void
ds_tab_set_selected(DsTab *self, gboolean selected)
{
  if (selected)
    gtk_widget_set_state_flags(GTK_WIDGET(self), GTK_STATE_FLAG_CHECKED, FALSE);
  else
    gtk_widget_unset_state_flags(GTK_WIDGET(self), GTK_STATE_FLAG_CHECKED);
  gtk_accessible_update_state(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_STATE_SELECTED, selected, -1);
}

gboolean
ds_tab_get_selected(DsTab *self)
{
  return (gtk_widget_get_state_flags(GTK_WIDGET(self)) & GTK_STATE_FLAG_CHECKED) != 0;
}

static void
ds_tab_clicked(GtkButton *button)
{
  panel_widget_raise(DS_TAB(button)->panel);
}

static GdkContentProvider *
on_drag_prepare(GtkDragSource *source, double x, double y, DsTab *self)
{
  return gdk_content_provider_new_typed(PANEL_TYPE_WIDGET, self->panel);
}

/* The tab leaves the dock when it is dropped, so the end is taken from the drag and not from it. */
static void
on_drag_over(GdkDrag *drag)
{
  GObject *dock = g_object_steal_data(G_OBJECT(drag), "dock");

  if (dock != NULL) {
    g_signal_emit_by_name(dock, "panel-drag-end", g_object_get_data(G_OBJECT(drag), "panel"));
    g_object_unref(dock);
  }
}

static void
on_drag_begin(GtkDragSource *source, GdkDrag *drag, DsTab *self)
{
  GtkWidget *dock = gtk_widget_get_ancestor(GTK_WIDGET(self), PANEL_TYPE_DOCK);
  GtkWidget *label = gtk_label_new(panel_widget_get_title(self->panel));

  gtk_widget_add_css_class(label, "dragged-tab");
  gtk_drag_icon_set_child(GTK_DRAG_ICON(gtk_drag_icon_get_for_drag(drag)), label);
  g_object_set_data_full(G_OBJECT(drag), "dock", g_object_ref(dock), g_object_unref);
  g_object_set_data_full(G_OBJECT(drag), "panel", g_object_ref(self->panel), g_object_unref);
  g_signal_connect(drag, "dnd-finished", G_CALLBACK(on_drag_over), NULL);
  g_signal_connect(drag, "cancel", G_CALLBACK(on_drag_over), NULL);
  g_signal_emit_by_name(dock, "panel-drag-begin", self->panel);
}

GtkWidget *
ds_tab_new(PanelWidget *panel)
{
  const char *title = panel_widget_get_title(panel);
  DsTab *self = g_object_new(DS_TYPE_TAB, "tooltip-text", title, "focus-on-click", FALSE, NULL);

  self->panel = g_object_ref(panel);
  gtk_image_set_from_icon_name(GTK_IMAGE(self->icon), panel_widget_get_icon_name(panel));
  gtk_label_set_text(GTK_LABEL(self->title), title);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
  return GTK_WIDGET(self);
}

static void
ds_tab_dispose(GObject *object)
{
  DsTab *self = DS_TAB(object);

  g_clear_pointer(&self->icon, gtk_widget_unparent);
  g_clear_pointer(&self->title, gtk_widget_unparent);
  g_clear_object(&self->panel);
  G_OBJECT_CLASS(ds_tab_parent_class)->dispose(object);
}

static void
ds_tab_class_init(DsTabClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = ds_tab_dispose;
  GTK_BUTTON_CLASS(klass)->clicked = ds_tab_clicked;
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_TAB);
}

static void
ds_tab_init(DsTab *self)
{
  GtkWidget *widget = GTK_WIDGET(self);
  GtkDragSource *source = gtk_drag_source_new();

  self->icon =
      g_object_new(GTK_TYPE_IMAGE, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
  self->title = gtk_label_new(NULL);
  gtk_widget_set_parent(self->icon, widget);
  gtk_widget_set_parent(self->title, widget);
  gtk_widget_set_layout_manager(widget,
                                gtk_custom_layout_new(NULL, measure_content, allocate_content));
  gtk_widget_add_css_class(widget, "flat");

  gtk_drag_source_set_actions(source, GDK_ACTION_MOVE);
  gtk_event_controller_set_propagation_phase(GTK_EVENT_CONTROLLER(source), GTK_PHASE_CAPTURE);
  g_signal_connect(source, "prepare", G_CALLBACK(on_drag_prepare), self);
  g_signal_connect(source, "drag-begin", G_CALLBACK(on_drag_begin), self);
  gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(source));
}
