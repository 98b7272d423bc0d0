#include "config.h"

#include "app/dock/ds-tab-strip.h"

#include <glib/gi18n.h>

#include "app/dock/ds-tab.h"

struct _DsTabStrip {
  GtkWidget parent_instance;
  PanelFrame *frame;
  GtkSelectionModel *pages;
  GPtrArray *tabs;
  GtkWidget *menu_button;
};

enum {
  PROP_FRAME = 1
};

static void header_init(PanelFrameHeaderInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE(DsTabStrip, ds_tab_strip, GTK_TYPE_WIDGET,
                              G_IMPLEMENT_INTERFACE(PANEL_TYPE_FRAME_HEADER, header_init))

static void
on_page_changed(PanelFrameHeader *header, PanelWidget *panel)
{
  DsTabStrip *self = DS_TAB_STRIP(header);

  for (guint i = 0; i < self->tabs->len; i++)
    ds_tab_set_selected(self->tabs->pdata[i], ds_tab_get_panel(self->tabs->pdata[i]) == panel);
  gtk_widget_set_sensitive(self->menu_button, panel != NULL);
  gtk_widget_queue_allocate(GTK_WIDGET(self));
}

static void
rebuild_tabs(DsTabStrip *self)
{
  g_ptr_array_set_size(self->tabs, 0);
  if (self->frame == NULL)
    return;
  for (guint i = 0; i < panel_frame_get_n_pages(self->frame); i++) {
    GtkWidget *tab = ds_tab_new(panel_frame_get_page(self->frame, i));

    gtk_widget_insert_before(tab, GTK_WIDGET(self), self->menu_button);
    g_ptr_array_add(self->tabs, tab);
  }
  on_page_changed(PANEL_FRAME_HEADER(self), panel_frame_get_visible_child(self->frame));
}

static void
set_frame(DsTabStrip *self, PanelFrame *frame)
{
  if (self->pages != NULL)
    g_signal_handlers_disconnect_by_data(self->pages, self);
  g_clear_object(&self->pages);
  self->frame = frame;
  if (frame != NULL) {
    self->pages = panel_frame_get_pages(frame);
    g_signal_connect_swapped(self->pages, "items-changed", G_CALLBACK(rebuild_tabs), self);
  }
  rebuild_tabs(self);
}

static void
create_menu(GtkMenuButton *button, gpointer data)
{
  static const char *const areas[][2] = {
      {"start", N_("_Left")},
      {"center", N_("_Center")},
      {"end", N_("_Right")},
      {"bottom", N_("_Bottom")},
  };
  DsTabStrip *self = data;
  const char *id = panel_widget_get_id(panel_frame_get_visible_child(self->frame));
  g_autofree char *hide = g_strconcat("win.panel-", id, NULL);
  g_autoptr(GMenu) menu = g_menu_new();
  g_autoptr(GMenu) move = g_menu_new();
  g_autoptr(GMenu) other = g_menu_new();

  for (gsize i = 0; i < G_N_ELEMENTS(areas); i++) {
    g_autoptr(GMenuItem) item = g_menu_item_new(_(areas[i][1]), NULL);

    g_menu_item_set_action_and_target(item, "win.move-panel", "(ss)", id, areas[i][0]);
    g_menu_append_item(move, item);
  }
  g_menu_append(other, _("_Show Panel"), hide);
  g_menu_append(other, _("R_eset Layout"), "win.reset-layout");
  g_menu_append_section(menu, _("Move To"), G_MENU_MODEL(move));
  g_menu_append_section(menu, NULL, G_MENU_MODEL(other));
  gtk_menu_button_set_menu_model(button, G_MENU_MODEL(menu));
}

static void
ds_tab_strip_measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                     int *natural, int *minimum_baseline, int *natural_baseline)
{
  *minimum = 0;
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL;
       child = gtk_widget_get_next_sibling(child)) {
    int size = 0;

    gtk_widget_measure(child, orientation, -1, NULL, &size, NULL, NULL);
    *minimum = orientation == GTK_ORIENTATION_HORIZONTAL ? *minimum + size : MAX(*minimum, size);
  }
  *natural = *minimum;
}

/* From the most to the least generous: what the other tabs show, and what the selected one does. */
static const DsTabParts styles[][2] = {
    {DS_TAB_ICON | DS_TAB_TITLE, DS_TAB_ICON | DS_TAB_TITLE},
    {DS_TAB_TITLE, DS_TAB_TITLE},
    {DS_TAB_ICON, DS_TAB_ICON | DS_TAB_TITLE},
    {DS_TAB_ICON, DS_TAB_ICON},
};

static const DsTabParts *
choose_style(DsTabStrip *self, int width)
{
  gsize style = 0;

  for (; style + 1 < G_N_ELEMENTS(styles); style++) {
    int needed = 0;

    for (guint i = 0; i < self->tabs->len; i++) {
      DsTab *tab = self->tabs->pdata[i];

      needed += ds_tab_measure_parts(tab, styles[style][ds_tab_get_selected(tab)]);
    }
    if (needed <= width)
      break;
  }
  return styles[style];
}

static void
place(GtkWidget *strip, GtkWidget *child, int x, int width)
{
  if (gtk_widget_get_direction(strip) == GTK_TEXT_DIR_RTL)
    x = gtk_widget_get_width(strip) - x - width;
  gtk_widget_size_allocate(child, &(GtkAllocation){x, 0, width, gtk_widget_get_height(strip)}, -1);
}

static void
ds_tab_strip_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  DsTabStrip *self = DS_TAB_STRIP(widget);
  const DsTabParts *style;
  int menu_width = 0;
  int x = 0;

  gtk_widget_measure(self->menu_button, GTK_ORIENTATION_HORIZONTAL, -1, NULL, &menu_width, NULL,
                     NULL);
  style = choose_style(self, width - menu_width);
  for (guint i = 0; i < self->tabs->len; i++) {
    DsTab *tab = self->tabs->pdata[i];
    DsTabParts parts = style[ds_tab_get_selected(tab)];
    int tab_width = ds_tab_measure_parts(tab, parts);

    ds_tab_show_parts(tab, parts);
    place(widget, GTK_WIDGET(tab), x, tab_width);
    x += tab_width;
  }
  place(widget, self->menu_button, width - menu_width, menu_width);
}

static void
ds_tab_strip_get_property(GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_object(value, DS_TAB_STRIP(object)->frame);
}

static void
ds_tab_strip_set_property(GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  set_frame(DS_TAB_STRIP(object), g_value_get_object(value));
}

static void
ds_tab_strip_dispose(GObject *object)
{
  DsTabStrip *self = DS_TAB_STRIP(object);

  set_frame(self, NULL);
  g_clear_pointer(&self->menu_button, gtk_widget_unparent);
  G_OBJECT_CLASS(ds_tab_strip_parent_class)->dispose(object);
}

static void
ds_tab_strip_finalize(GObject *object)
{
  g_ptr_array_unref(DS_TAB_STRIP(object)->tabs);
  G_OBJECT_CLASS(ds_tab_strip_parent_class)->finalize(object);
}

static void
ds_tab_strip_class_init(DsTabStripClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  object_class->get_property = ds_tab_strip_get_property;
  object_class->set_property = ds_tab_strip_set_property;
  object_class->dispose = ds_tab_strip_dispose;
  object_class->finalize = ds_tab_strip_finalize;
  widget_class->measure = ds_tab_strip_measure;
  widget_class->size_allocate = ds_tab_strip_size_allocate;
  g_object_class_override_property(object_class, PROP_FRAME, "frame");
  gtk_widget_class_set_css_name(widget_class, "tabstrip");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_TAB_LIST);
}

static void
ds_tab_strip_init(DsTabStrip *self)
{
  self->tabs = g_ptr_array_new_with_free_func((GDestroyNotify)gtk_widget_unparent);
  self->menu_button = g_object_new(GTK_TYPE_MENU_BUTTON, "icon-name", "view-more-symbolic",
                                   "has-frame", FALSE, "tooltip-text", _("Panel Menu"), NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->menu_button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("Panel Menu"), -1);
  gtk_menu_button_set_create_popup_func(GTK_MENU_BUTTON(self->menu_button), create_menu, self,
                                        NULL);
  gtk_widget_set_parent(self->menu_button, GTK_WIDGET(self));
}

static gboolean
can_drop(PanelFrameHeader *header, PanelWidget *panel)
{
  return TRUE;
}

static void
header_init(PanelFrameHeaderInterface *iface)
{
  iface->can_drop = can_drop;
  iface->page_changed = on_page_changed;
}
