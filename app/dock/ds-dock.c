#include "config.h"

#include "app/dock/ds-dock.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "app/dock/ds-tab-strip.h"

#define N_EDGES DS_AREA_CENTER

struct _DsDock {
  PanelDock parent_instance;
  PanelPaned *paneds[DS_AREA_STRIP];
  GtkBox *strip;
  GHashTable *panels; /* by id */
  DsMode mode;
  guint tidy_source;
};

G_DEFINE_FINAL_TYPE(DsDock, ds_dock, PANEL_TYPE_DOCK)

static guint changed_signal;

static const struct {
  PanelArea area;
  const char *size_property;
} edges[N_EDGES] = {
    [DS_AREA_START] = {PANEL_AREA_START, "start-width"},
    [DS_AREA_END] = {PANEL_AREA_END, "end-width"},
    [DS_AREA_BOTTOM] = {PANEL_AREA_BOTTOM, "bottom-height"},
};

static GtkWidget *
find_descendant(GtkWidget *widget, GType type)
{
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL;
       child = gtk_widget_get_next_sibling(child)) {
    GtkWidget *found =
        g_type_is_a(G_OBJECT_TYPE(child), type) ? child : find_descendant(child, type);

    if (found != NULL)
      return found;
  }
  return NULL;
}

static GtkWidget *
find_drop_controls(PanelFrame *frame)
{
  return find_descendant(GTK_WIDGET(frame), g_type_from_name("PanelDropControls"));
}

static guint
count_frames(DsDock *self, DsArea area)
{
  return panel_paned_get_n_children(self->paneds[area]);
}

static PanelFrame *
get_frame(DsDock *self, DsArea area, guint position)
{
  return PANEL_FRAME(panel_paned_get_nth_child(self->paneds[area], position));
}

/* A frame asks only for its minimum, or the contents of one would push its neighbours about. */
static void
measure_frame(GtkWidget *frame, GtkOrientation orientation, int for_size, int *minimum,
              int *natural, int *minimum_baseline, int *natural_baseline)
{
  gtk_widget_measure(gtk_widget_get_first_child(frame), orientation, -1, minimum, NULL, NULL, NULL);
  *natural = *minimum;
}

static void
allocate_frame(GtkWidget *frame, int width, int height, int baseline)
{
  gtk_widget_allocate(gtk_widget_get_first_child(frame), width, height, -1, NULL);
}

/* Serves both our frames and those that libpanel makes for a drop. */
static void
adopt_frame(PanelFrame *frame, DsArea area)
{
  GtkWidget *widget = GTK_WIDGET(frame);
  GtkWidget *tab_view = find_descendant(widget, ADW_TYPE_TAB_VIEW);
  GtkWidget *drop_controls = find_drop_controls(frame);

  if (DS_IS_TAB_STRIP(panel_frame_get_header(frame)))
    return;
  gtk_orientable_set_orientation(GTK_ORIENTABLE(frame), GTK_ORIENTATION_VERTICAL);
  panel_frame_set_header(frame, g_object_new(DS_TYPE_TAB_STRIP, NULL));
  gtk_widget_set_layout_manager(widget, gtk_custom_layout_new(NULL, measure_frame, allocate_frame));

  /* These shortcuts act on the whole window, whichever frame has the focus. */
  if (tab_view != NULL)
    adw_tab_view_set_shortcuts(ADW_TAB_VIEW(tab_view), ADW_TAB_VIEW_SHORTCUT_NONE);

  if (area == DS_AREA_CENTER) {
    GtkWidget *label = gtk_label_new(_("Drag a panel here, or choose one from the main menu."));

    gtk_label_set_wrap(GTK_LABEL(label), TRUE);
    gtk_widget_add_css_class(label, "dim-label");
    panel_frame_set_placeholder(frame, label);

    /* The centre is a row like the bottom edge, so it offers the same splits. */
    if (drop_controls != NULL)
      g_object_set(drop_controls, "area", PANEL_AREA_BOTTOM, NULL);
  }
}

static PanelFrame *
append_frame(DsDock *self, DsArea area)
{
  PanelFrame *frame = PANEL_FRAME(panel_frame_new());

  panel_paned_append(self->paneds[area], GTK_WIDGET(frame));
  adopt_frame(frame, area);
  return frame;
}

static void
tidy_area(DsDock *self, DsArea area)
{
  gboolean is_row = area == DS_AREA_BOTTOM || area == DS_AREA_CENTER;
  guint count;

  for (guint i = count_frames(self, area); i-- > 0;)
    if (panel_frame_get_n_pages(get_frame(self, area, i)) == 0 && count_frames(self, area) > 1)
      panel_paned_remove(self->paneds[area], GTK_WIDGET(get_frame(self, area, i)));
  if (count_frames(self, area) == 0)
    append_frame(self, area);

  count = count_frames(self, area);
  panel_frame_set_requested_size(get_frame(self, area, count - 1), -1);
  for (guint i = 0; i < count; i++) {
    PanelFrame *frame = get_frame(self, area, i);
    gboolean expand = panel_frame_get_requested_size(frame) < 0;

    adopt_frame(frame, area);
    gtk_widget_set_hexpand(GTK_WIDGET(frame), is_row && expand);
    gtk_widget_set_vexpand(GTK_WIDGET(frame), !is_row && expand);
  }
  if (area < N_EDGES && panel_frame_get_n_pages(get_frame(self, area, 0)) == 0)
    panel_dock_set_reveal_area(PANEL_DOCK(self), edges[area].area, FALSE);
}

/* Leaves each area with at least one frame, and with no empty frame beside another. */
static void
tidy(DsDock *self)
{
  for (DsArea area = DS_AREA_START; area < DS_AREA_STRIP; area++)
    tidy_area(self, area);
  gtk_widget_set_visible(GTK_WIDGET(self->strip),
                         gtk_widget_get_first_child(GTK_WIDGET(self->strip)) != NULL);
  g_signal_emit(self, changed_signal, 0);
}

/* GTK 4.8 leaves a drop with the targets that were hidden under it, and fails on the next drag. */
static void
reject_stale_drops(GtkWidget *widget)
{
  g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(widget);

  for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
    g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);

    if (GTK_IS_DROP_TARGET(controller) &&
        gtk_drop_target_get_current_drop(GTK_DROP_TARGET(controller)) != NULL)
      gtk_drop_target_reject(GTK_DROP_TARGET(controller));
  }
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL;
       child = gtk_widget_get_next_sibling(child))
    reject_stale_drops(child);
}

static gboolean
tidy_after_drag(gpointer data)
{
  DsDock *self = data;

  self->tidy_source = 0;
  for (DsArea area = DS_AREA_START; area < DS_AREA_STRIP; area++) {
    for (guint i = 0; i < count_frames(self, area); i++) {
      GtkWidget *drop_controls = find_drop_controls(get_frame(self, area, i));

      if (drop_controls != NULL)
        reject_stale_drops(drop_controls);
    }
  }
  tidy(self);
  return G_SOURCE_REMOVE;
}

static void
ds_dock_panel_drag_end(PanelDock *dock, PanelWidget *panel)
{
  DsDock *self = DS_DOCK(dock);

  if (self->tidy_source == 0 && self->panels != NULL)
    self->tidy_source = g_idle_add_full(G_PRIORITY_HIGH_IDLE, tidy_after_drag, self, NULL);
}

static const DsPanelInfo *
find_info(const char *id)
{
  for (const DsPanelInfo *info = ds_panel_table; info->id != NULL; info++)
    if (g_str_equal(info->id, id))
      return info;
  return NULL;
}

static gboolean
can_live_in(const char *id, DsArea area)
{
  const DsPanelInfo *info = find_info(id);

  return info != NULL && area < DS_N_AREAS &&
         (ds_layout_get_home(info, DS_MODE_FRAME) == DS_AREA_STRIP) == (area == DS_AREA_STRIP);
}

gboolean
ds_dock_has_panel(DsDock *self, const char *id)
{
  GtkWidget *panel = g_hash_table_lookup(self->panels, id);

  return panel != NULL && gtk_widget_is_ancestor(panel, GTK_WIDGET(self));
}

static void
take_out(DsDock *self, const char *id)
{
  GtkWidget *panel = g_hash_table_lookup(self->panels, id);
  GtkWidget *frame;

  if (!ds_dock_has_panel(self, id))
    return;
  frame = gtk_widget_get_ancestor(panel, PANEL_TYPE_FRAME);
  if (frame != NULL)
    panel_frame_remove(PANEL_FRAME(frame), PANEL_WIDGET(panel));
  else
    gtk_box_remove(self->strip, panel);
}

/* `frame` is not used for the strip. */
static void
put_in(DsDock *self, const char *id, DsArea area, PanelFrame *frame)
{
  GtkWidget *panel = g_hash_table_lookup(self->panels, id);

  if (!can_live_in(id, area) || ds_dock_has_panel(self, id))
    return;
  if (area == DS_AREA_STRIP)
    gtk_box_append(self->strip, panel);
  else
    panel_frame_add(frame, PANEL_WIDGET(panel));
}

static void
put_in_last_frame(DsDock *self, const char *id, DsArea area)
{
  put_in(self, id, area,
         area == DS_AREA_STRIP ? NULL : get_frame(self, area, count_frames(self, area) - 1));
}

void
ds_dock_show_panel(DsDock *self, const char *id)
{
  GtkWidget *panel = g_hash_table_lookup(self->panels, id);

  if (panel == NULL)
    return;
  put_in_last_frame(self, id, ds_layout_get_home(find_info(id), self->mode));
  for (DsArea area = DS_AREA_START; area < N_EDGES; area++)
    if (gtk_widget_is_ancestor(panel, GTK_WIDGET(self->paneds[area])))
      panel_dock_set_reveal_area(PANEL_DOCK(self), edges[area].area, TRUE);
  panel_widget_raise(PANEL_WIDGET(panel));
  tidy(self);
}

void
ds_dock_hide_panel(DsDock *self, const char *id)
{
  take_out(self, id);
  tidy(self);
}

void
ds_dock_move_panel(DsDock *self, const char *id, DsArea area)
{
  if (!can_live_in(id, area))
    return;
  take_out(self, id);
  put_in_last_frame(self, id, area);
  ds_dock_show_panel(self, id);
}

static void
load_frame(DsDock *self, DsArea area, GVariant *description)
{
  PanelFrame *frame = area == DS_AREA_STRIP ? NULL : append_frame(self, area);
  g_autofree const char **ids = NULL;
  const char *front_id;
  GtkWidget *front;
  int size;

  g_variant_get(description, "(&si^a&s)", &front_id, &size, &ids);
  for (gsize i = 0; ids[i] != NULL; i++)
    put_in(self, ids[i], area, frame);
  if (frame == NULL)
    return;
  panel_frame_set_requested_size(frame, CLAMP(size, -1, G_MAXINT16));
  front = g_hash_table_lookup(self->panels, front_id);
  if (front != NULL && gtk_widget_is_ancestor(front, GTK_WIDGET(frame)))
    panel_frame_set_visible_child(frame, PANEL_WIDGET(front));
}

void
ds_dock_load_layout(DsDock *self, DsMode mode, GVariant *layout)
{
  g_autoptr(GVariantIter) areas = NULL;
  g_autofree const char **hidden = NULL;
  gboolean revealed[DS_N_AREAS + 1] = {TRUE, TRUE, TRUE};
  GVariantIter *frames;
  GVariant *frame;
  const char *name;
  gboolean reveal;
  int size;

  self->mode = mode;
  for (const DsPanelInfo *info = ds_panel_table; info->id != NULL; info++)
    take_out(self, info->id);

  g_variant_get(layout, "(a" DS_LAYOUT_AREA "^a&s)", &areas, &hidden);
  while (g_variant_iter_loop(areas, "(&sbia" DS_LAYOUT_FRAME ")", &name, &reveal, &size, &frames)) {
    DsArea area = ds_area_from_name(name);

    revealed[area] = reveal;
    if (area < N_EDGES)
      g_object_set(self, edges[area].size_property, CLAMP(size, -1, G_MAXINT16), NULL);
    while (area < DS_N_AREAS && g_variant_iter_loop(frames, "@" DS_LAYOUT_FRAME, &frame))
      load_frame(self, area, frame);
  }
  tidy(self);

  for (const DsPanelInfo *info = ds_panel_table; info->id != NULL; info++)
    if (ds_mode_get_place(mode, info->id) != DS_PLACE_HIDDEN && !g_strv_contains(hidden, info->id))
      put_in_last_frame(self, info->id, ds_layout_get_home(info, mode));
  for (DsArea area = DS_AREA_START; area < N_EDGES; area++)
    panel_dock_set_reveal_area(PANEL_DOCK(self), edges[area].area,
                               revealed[area] &&
                                   panel_frame_get_n_pages(get_frame(self, area, 0)) > 0);
  tidy(self);
}

static GVariant *
save_frame(PanelFrame *frame)
{
  PanelWidget *front = panel_frame_get_visible_child(frame);
  GVariantBuilder ids;

  g_variant_builder_init(&ids, G_VARIANT_TYPE_STRING_ARRAY);
  for (guint i = 0; i < panel_frame_get_n_pages(frame); i++)
    g_variant_builder_add(&ids, "s", panel_widget_get_id(panel_frame_get_page(frame, i)));
  return g_variant_new(DS_LAYOUT_FRAME, front != NULL ? panel_widget_get_id(front) : "",
                       panel_frame_get_requested_size(frame), &ids);
}

static GVariant *
save_strip(DsDock *self)
{
  GVariantBuilder ids;

  g_variant_builder_init(&ids, G_VARIANT_TYPE_STRING_ARRAY);
  for (GtkWidget *child = gtk_widget_get_first_child(GTK_WIDGET(self->strip)); child != NULL;
       child = gtk_widget_get_next_sibling(child))
    g_variant_builder_add(&ids, "s", panel_widget_get_id(PANEL_WIDGET(child)));
  return g_variant_new(DS_LAYOUT_FRAME, "", -1, &ids);
}

GVariant *
ds_dock_save_layout(DsDock *self)
{
  GVariantBuilder areas;
  GVariantBuilder hidden;

  g_variant_builder_init(&areas, G_VARIANT_TYPE("a" DS_LAYOUT_AREA));
  for (DsArea area = DS_AREA_START; area < DS_N_AREAS; area++) {
    GVariantBuilder frames;
    gboolean revealed = TRUE;
    int size = -1;

    g_variant_builder_init(&frames, G_VARIANT_TYPE("a" DS_LAYOUT_FRAME));
    if (area == DS_AREA_STRIP)
      g_variant_builder_add_value(&frames, save_strip(self));
    else
      for (guint i = 0; i < count_frames(self, area); i++)
        g_variant_builder_add_value(&frames, save_frame(get_frame(self, area, i)));
    if (area < N_EDGES) {
      revealed = panel_dock_get_reveal_area(PANEL_DOCK(self), edges[area].area);
      g_object_get(self, edges[area].size_property, &size, NULL);
    }
    g_variant_builder_add(&areas, DS_LAYOUT_AREA, ds_area_get_name(area), revealed, size, &frames);
  }

  g_variant_builder_init(&hidden, G_VARIANT_TYPE_STRING_ARRAY);
  for (const DsPanelInfo *info = ds_panel_table; info->id != NULL; info++)
    if (!ds_dock_has_panel(self, info->id))
      g_variant_builder_add(&hidden, "s", info->id);
  return g_variant_ref_sink(g_variant_new(DS_LAYOUT, &areas, &hidden));
}

void
ds_dock_create_panels(DsDock *self, DsSelection *selection)
{
  for (const DsPanelInfo *info = ds_panel_table; info->id != NULL; info++)
    g_hash_table_insert(self->panels, (gpointer)info->id,
                        g_object_ref_sink(ds_panel_table_create(info, selection)));
  tidy(self);
}

static void
ds_dock_dispose(GObject *object)
{
  DsDock *self = DS_DOCK(object);

  g_clear_handle_id(&self->tidy_source, g_source_remove);
  g_clear_pointer(&self->panels, g_hash_table_unref);
  G_OBJECT_CLASS(ds_dock_parent_class)->dispose(object);
}

static void
ds_dock_class_init(DsDockClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_dock_dispose;
  PANEL_DOCK_CLASS(klass)->panel_drag_end = ds_dock_panel_drag_end;
  changed_signal =
      g_signal_new("changed", DS_TYPE_DOCK, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource(widget_class, "/org/drawscope/app/dock/ds-dock.ui");
  gtk_widget_class_bind_template_child(widget_class, DsDock, strip);
  for (DsArea area = DS_AREA_START; area < DS_AREA_STRIP; area++)
    gtk_widget_class_bind_template_child_full(widget_class, ds_area_get_name(area), FALSE,
                                              G_STRUCT_OFFSET(DsDock, paneds[area]));
}

static void
ds_dock_init(DsDock *self)
{
  self->panels = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_object_unref);
  gtk_widget_init_template(GTK_WIDGET(self));
}
