/* The two lists of events, side by side. */
#include "config.h"

#include <glib/gi18n.h>

#include "views/compare/ds-compare-panel.h"
#include "views/ds-inspector-util.h"
#include "views/ds-list-reveal.h"
#include "views/ds-row-model.h"

struct _DsCompareEventsPanel {
  DsPanel parent_instance;

  GtkListView *list;
  GtkLabel *summary;

  DsRowModel *model;
  GtkSingleSelection *chosen;
  DsComparison *comparison;
  GArray *rows; /* guint: the indices of those that are listed */
  gboolean folded, only_differences, updating;
  guint revealed;
};

G_DEFINE_FINAL_TYPE(DsCompareEventsPanel, ds_compare_events_panel, DS_TYPE_PANEL)

static const DsComparisonRow *
get_row(DsCompareEventsPanel *self, guint position)
{
  if (position >= self->rows->len)
    return NULL;
  return ds_comparison_get_row(self->comparison, g_array_index(self->rows, guint, position));
}

static void
list_rows(DsCompareEventsPanel *self, DsComparer *comparer)
{
  g_autofree char *summary = self->comparison ? ds_comparison_summarize(self->comparison) : NULL;

  g_array_set_size(self->rows, 0);
  for (guint i = 0; self->comparison && i < ds_comparison_get_n_rows(self->comparison); i++)
    if (!self->only_differences ||
        ds_comparer_row_differs(comparer, ds_comparison_get_row(self->comparison, i)))
      g_array_append_val(self->rows, i);
  ds_row_model_reset(self->model, self->rows->len);
  ds_label_show_text(self->summary, summary);
  self->revealed = G_MAXUINT;
}

static void
select_row(DsCompareEventsPanel *self, const DsComparisonRow *row)
{
  guint position = 0;

  while (position < self->rows->len && get_row(self, position)->index < row->index)
    position++;
  gtk_single_selection_set_selected(
      self->chosen, get_row(self, position) == row ? position : GTK_INVALID_LIST_POSITION);
  if (self->revealed != row->index && self->rows->len > 0)
    ds_list_reveal(self->list, MIN(position, self->rows->len - 1));
  self->revealed = row->index;
}

static void
ds_compare_events_panel_update(DsPanel *panel, DsChange changes)
{
  DsCompareEventsPanel *self = DS_COMPARE_EVENTS_PANEL(panel);
  DsComparer *comparer = ds_compare_panel_follow(panel);
  const DsComparisonRow *row = ds_comparer_get_row(comparer);
  const gboolean changed =
      ds_comparison_keep(&self->comparison, ds_comparer_get_comparison(comparer)) ||
      self->folded != ds_comparer_get_folded(comparer) ||
      self->only_differences != ds_comparer_get_only_differences(comparer);

  self->folded = ds_comparer_get_folded(comparer);
  self->only_differences = ds_comparer_get_only_differences(comparer);
  self->updating = TRUE;
  if (changed)
    list_rows(self, comparer);
  if (row) {
    ds_panel_show_content(panel);
    select_row(self, row);
  } else {
    ds_compare_panel_show_absence(panel);
  }
  self->updating = FALSE;
}

static void
on_row_chosen(DsCompareEventsPanel *self)
{
  const DsComparisonRow *row = get_row(self, gtk_single_selection_get_selected(self->chosen));

  if (row && !self->updating)
    ds_comparer_set_row(ds_compare_panel_get_comparer(self), row->index);
}

static GtkWidget *
create_side(void)
{
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 5);
  GtkWidget *number = g_object_new(GTK_TYPE_LABEL, "xalign", 1.0, NULL);
  GtkLabel *name = ds_label_new_ellipsized("");

  gtk_widget_add_css_class(number, "dim-label");
  gtk_widget_add_css_class(number, "numeric");
  g_object_set(name, "hexpand", TRUE, "width-chars", 4, "max-width-chars", 4, NULL);
  gtk_box_append(GTK_BOX(box), number);
  gtk_box_append(GTK_BOX(box), GTK_WIDGET(name));
  return box;
}

static GtkWidget *
create_cell(gpointer owner)
{
  GtkWidget *mark = g_object_new(GTK_TYPE_LABEL, "width-request", 22, NULL);
  GtkWidget *cell = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);

  gtk_widget_add_css_class(mark, "match-mark");
  gtk_box_append(GTK_BOX(cell), create_side());
  gtk_box_append(GTK_BOX(cell), mark);
  gtk_box_append(GTK_BOX(cell), create_side());
  return cell;
}

/* There is room for little, and most calls begin alike. */
static char *
name_event(const DsEvent *event)
{
  g_autofree char *call = ds_event_describe(event);
  const char *name = call + (g_str_has_prefix(call, "glX") ? strlen("glX") : 0);

  if (event->kind == DS_EVENT_DRAW && event->vertices >= 0 && strchr(call, '('))
    return g_strdup_printf("%s %s", event->group ? event->group->name : _("Draw"),
                           strchr(call, '('));
  while (g_ascii_islower(*name))
    name++;
  return g_strdup(*name ? name : call);
}

static void
fill_side(DsCompareEventsPanel *self, GtkWidget *box, const DsComparisonRow *row, DsSide side)
{
  const DsEvent *event = ds_comparison_get_event(self->comparison, row, side);
  GtkWidget *number = gtk_widget_get_first_child(box), *name = gtk_widget_get_last_child(box);
  g_autofree char *digits = row->stands[side] ? g_strdup_printf("%u", event->number) : NULL;
  g_autofree char *text = NULL, *tooltip = NULL;

  if (event) {
    g_autofree char *call = ds_event_describe(event);
    g_autofree char *place = ds_event_dup_place(event);

    tooltip = g_strdup_printf("%u %s\n%s", event->number, call, place);
    text = row->stands[side]
               ? name_event(event)
               : g_strdup_printf(side == DS_SIDE_A ? _("from %u") : _("to %u"), event->number);
  }
  gtk_label_set_width_chars(GTK_LABEL(number),
                            g_snprintf(NULL, 0, "%u", ds_comparison_get_n_rows(self->comparison)));
  gtk_label_set_text(GTK_LABEL(number), digits ?: "");
  gtk_label_set_text(GTK_LABEL(name), text ?: "");
  gtk_widget_set_tooltip_text(box, tooltip);
  ds_widget_set_class(box, "vacant", !row->stands[side]);
}

static void
fill_cell(gpointer owner, GtkWidget *cell, guint position, guint column)
{
  static const char *const marks[DS_N_MATCHES] = {"=", "≠", "+", "−", "↕"};
  DsCompareEventsPanel *self = owner;
  DsComparer *comparer = ds_compare_panel_get_comparer(self);
  const DsComparisonRow *row = get_row(self, position);
  const DsEvent *event = ds_comparison_get_any_event(self->comparison, row);
  GtkWidget *mark = gtk_widget_get_next_sibling(gtk_widget_get_first_child(cell));
  const char *title = ds_comparer_get_row_title(comparer, row);
  g_autofree char *style = g_strconcat("match-", ds_comparer_get_row_style(comparer, row), NULL);

  gtk_widget_set_css_classes(cell, (const char *[]){style, NULL});
  ds_widget_set_class(cell, "pass-end", event->number == event->pass->last_event);
  fill_side(self, gtk_widget_get_first_child(cell), row, DS_SIDE_A);
  fill_side(self, gtk_widget_get_last_child(cell), row, DS_SIDE_B);
  gtk_label_set_text(GTK_LABEL(mark),
                     ds_comparer_row_is_folded(comparer, row) ? "≈" : marks[row->match]);
  gtk_widget_set_tooltip_text(mark, title);
  gtk_accessible_update_property(GTK_ACCESSIBLE(mark), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
}

static void
ds_compare_events_panel_dispose(GObject *object)
{
  DsCompareEventsPanel *self = DS_COMPARE_EVENTS_PANEL(object);

  self->updating = TRUE;
  if (self->model)
    ds_row_model_reset(self->model, 0);
  g_clear_object(&self->model);
  ds_comparison_keep(&self->comparison, NULL);
  G_OBJECT_CLASS(ds_compare_events_panel_parent_class)->dispose(object);
  g_clear_pointer(&self->rows, g_array_unref);
}

static void
ds_compare_events_panel_class_init(DsCompareEventsPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_compare_events_panel_dispose;
  DS_PANEL_CLASS(klass)->update = ds_compare_events_panel_update;
  gtk_widget_class_set_template_from_resource(
      widget_class, "/org/drawscope/views/compare/ds-compare-events-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, DsCompareEventsPanel, list);
  gtk_widget_class_bind_template_child(widget_class, DsCompareEventsPanel, summary);
}

static void
ds_compare_events_panel_init(DsCompareEventsPanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->rows = g_array_new(FALSE, FALSE, sizeof(guint));
  self->model = ds_row_model_new(self);
  self->chosen = ds_row_model_attach(self->model, self->list, create_cell, fill_cell);
  g_signal_connect_object(self->chosen, "notify::selected", G_CALLBACK(on_row_chosen), self,
                          G_CONNECT_SWAPPED);
}
