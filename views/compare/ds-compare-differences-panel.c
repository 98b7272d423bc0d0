/* The first difference, and the inputs in which the two events of a row differ. */
#include "config.h"

#include <glib/gi18n.h>

#include "model/ds-worker.h"
#include "views/compare/ds-compare-panel.h"
#include "views/compare/ds-difference-card.h"
#include "views/ds-finding.h"
#include "views/ds-inspector-util.h"

#define MAX_CARDS 100

struct _DsCompareDifferencesPanel {
  DsPanel parent_instance;

  GtkEditable *tolerance;
  GtkLabel *headline, *explanation, *heading, *badge, *place;
  GtkBox *own, *inherited, *common;

  DsWorker *worker;
  DsComparison *comparison;
  const DsComparisonRow *row;
  gboolean folded;
};

G_DEFINE_FINAL_TYPE(DsCompareDifferencesPanel, ds_compare_differences_panel, DS_TYPE_PANEL)

typedef struct {
  DsComparison *comparison;
  const DsComparisonRow *row;
} Request;

static void
free_request(gpointer request)
{
  ds_comparison_unref(((Request *)request)->comparison);
  g_free(request);
}

static gpointer
read_inherited(gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;
  return ds_comparison_read_inherited(request->comparison, request->row);
}

static void
add_title(GtkBox *box, const char *title)
{
  gtk_box_append(box, ds_paragraph_new(title, "section-title"));
}

static void
on_inherited_read(gpointer owner, gpointer request, gpointer result, const GError *error)
{
  DsCompareDifferencesPanel *self = owner;
  const GPtrArray *found = result;

  if (found->len > 0)
    add_title(self->inherited, _("Rendered Earlier in the Frame"));
  for (guint i = 0; i < MIN(found->len, MAX_CARDS); i++)
    gtk_box_append(self->inherited,
                   ds_difference_card_new(self->comparison, found->pdata[i], NULL));
}

static const char *
describe_match(const DsComparisonRow *row, guint n_shown)
{
  switch (row->match) {
  case DS_MATCH_ADDED:
    return _("Only B has this event.");
  case DS_MATCH_REMOVED:
    return _("Only A has this event.");
  case DS_MATCH_MOVED:
    return _("It comes at another point of the frame.");
  case DS_MATCH_SAME:
    return _("Its own inputs are the same.");
  default:
    return n_shown == 0 ? _("It differs only as most draws do.") : NULL;
  }
}

static void
show_own(DsCompareDifferencesPanel *self)
{
  const DsComparisonRow *row = self->row;
  const guint count = self->folded ? row->n_particular : row->n_differences;
  const char *sentence = describe_match(row, count);
  guint n_cards = 0;

  if (sentence)
    gtk_box_append(self->own, ds_paragraph_new(sentence, NULL));
  if (row->incomplete)
    gtk_box_append(self->own, ds_paragraph_new(_("Some inputs were not recorded."), "warning"));

  for (DsDifferenceKind kind = 0; kind < DS_N_DIFFERENCE_KINDS; kind++) {
    const guint before = n_cards;

    for (guint i = 0; i < count && n_cards < MAX_CARDS; i++) {
      if (row->differences[i]->kind != kind)
        continue;
      if (n_cards++ == before)
        add_title(self->own, ds_difference_kind_get_title(kind));
      gtk_box_append(self->own,
                     ds_difference_card_new(self->comparison, row->differences[i], NULL));
    }
  }
  if (n_cards < count) {
    g_autofree char *text =
        g_strdup_printf(_("“drawscope-cli diff --all” lists all %u differences."), count);
    gtk_box_append(self->own, ds_paragraph_new(text, "dim-label"));
  }
}

/* This row's values where it has the difference, and else those of the first draw that does. */
static void
fill_common(DsCompareDifferencesPanel *self, GtkExpander *expander, guint index)
{
  const DsCommonDifference *common = ds_comparison_get_common(self->comparison, index);
  const DsComparisonRow *first = ds_comparison_get_row(self->comparison, common->first_row);
  const DsDifference *shown = NULL;

  if (!gtk_expander_get_expanded(expander))
    return;
  for (guint i = 0; i < self->row->n_differences; i++)
    if (g_str_equal(self->row->differences[i]->path, common->example->path))
      shown = self->row->differences[i];

  g_autofree char *remark = shown ? NULL
                                  : g_strdup_printf(_("Not in this event, but as in event %u of A"),
                                                    first->events[DS_SIDE_A]);
  gtk_expander_set_child(
      expander, ds_difference_card_new(self->comparison, shown ?: common->example, remark));
}

static void
refill_common(DsCompareDifferencesPanel *self)
{
  guint index = 0;

  for (GtkWidget *child = gtk_widget_get_first_child(GTK_WIDGET(self->common)); child && self->row;
       child = gtk_widget_get_next_sibling(child))
    if (GTK_IS_EXPANDER(child))
      fill_common(self, GTK_EXPANDER(child), index++);
}

/* There is little room, and the name of a uniform says enough. */
static const char *
shorten_path(const char *path)
{
  return g_str_has_prefix(path, "uniforms") && strchr(path, '.') ? strchr(path, '.') + 1 : path;
}

static void
list_common(DsCompareDifferencesPanel *self)
{
  const guint count = self->comparison ? ds_comparison_get_n_common(self->comparison) : 0;

  ds_box_remove_all(self->common);
  if (count > 0)
    add_title(self->common, _("Common to Most Draws"));
  for (guint i = 0; i < MIN(count, MAX_CARDS); i++) {
    const DsCommonDifference *common = ds_comparison_get_common(self->comparison, i);
    g_autofree char *draws =
        g_strdup_printf(ngettext("%u draw", "%u draws", common->n_draws), common->n_draws);
    GtkWidget *line = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    GtkWidget *expander = g_object_new(GTK_TYPE_EXPANDER, "label-widget", line, "tooltip-text",
                                       common->example->path, NULL);
    GtkLabel *path = ds_label_new_ellipsized("");
    GtkLabel *number = ds_label_new_ellipsized("dim-label numeric");

    g_object_set(path, "label", shorten_path(common->example->path), "ellipsize",
                 PANGO_ELLIPSIZE_START, "hexpand", TRUE, NULL);
    g_object_set(number, "label", draws, "ellipsize", PANGO_ELLIPSIZE_NONE, NULL);
    gtk_box_append(GTK_BOX(line), GTK_WIDGET(path));
    gtk_box_append(GTK_BOX(line), GTK_WIDGET(number));
    gtk_accessible_update_property(GTK_ACCESSIBLE(expander), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   common->example->path, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   draws, -1);
    g_signal_connect_swapped(expander, "notify::expanded", G_CALLBACK(refill_common), self);
    gtk_box_append(self->common, expander);
  }
}

static void
show_row(DsCompareDifferencesPanel *self, DsComparer *comparer)
{
  const DsComparisonRow *row = self->row;
  const DsEvent *event = ds_comparison_get_any_event(self->comparison, row);
  g_autofree char *name = ds_comparison_row_dup_name(row);
  g_autofree char *call = ds_event_describe(event);
  g_autofree char *where = ds_event_dup_place(event);
  g_autofree char *place = g_strdup_printf("%s · %s", call, where);
  g_autofree char *style = g_strconcat("match-", ds_comparer_get_row_style(comparer, row), NULL);

  gtk_label_set_text(self->heading, name);
  gtk_label_set_text(self->place, place);
  gtk_label_set_text(self->badge, ds_match_get_title(row->match));
  gtk_widget_set_css_classes(GTK_WIDGET(self->badge), (const char *[]){"badge", style, NULL});
  show_own(self);
  refill_common(self);
  ds_worker_submit(self->worker, g_memdup2(&(Request){ds_comparison_ref(self->comparison), row},
                                           sizeof(Request)));
}

static void
ds_compare_differences_panel_update(DsPanel *panel, DsChange changes)
{
  DsCompareDifferencesPanel *self = DS_COMPARE_DIFFERENCES_PANEL(panel);
  DsComparer *comparer = ds_compare_panel_follow(panel);
  const DsFirstDifference *finding = ds_comparer_get_finding(comparer);
  const DsComparisonRow *row = ds_comparer_get_row(comparer);
  const gboolean is_new =
      ds_comparison_keep(&self->comparison, ds_comparer_get_comparison(comparer));

  if (is_new || row != self->row || self->folded != ds_comparer_get_folded(comparer)) {
    self->row = row;
    self->folded = ds_comparer_get_folded(comparer);
    ds_worker_cancel(self->worker);
    ds_box_remove_all(self->own);
    ds_box_remove_all(self->inherited);
    if (is_new)
      list_common(self);
    gtk_widget_set_visible(GTK_WIDGET(self->common), self->folded);
    if (row)
      show_row(self, comparer);
  }
  gtk_label_set_text(self->headline,
                     finding ? finding->headline : _("Looking for the first difference…"));
  ds_label_show_text(self->explanation, finding ? finding->explanation : NULL);
  if (row)
    ds_panel_show_content(panel);
  else
    ds_compare_panel_show_absence(panel);
}

static void
on_tolerance_changed(DsCompareDifferencesPanel *self)
{
  DsComparer *comparer = ds_compare_panel_get_comparer(self);
  DsTolerance tolerance = *ds_comparer_get_tolerance(comparer);
  char *end;

  tolerance.number = g_strtod(gtk_editable_get_text(self->tolerance), &end);
  const gboolean valid = !*end && tolerance.number >= 0 && tolerance.number < G_MAXDOUBLE;
  ds_widget_set_class(self->tolerance, "error", !valid);
  if (valid)
    ds_comparer_set_tolerance(comparer, &tolerance);
}

static void
ds_compare_differences_panel_dispose(GObject *object)
{
  DsCompareDifferencesPanel *self = DS_COMPARE_DIFFERENCES_PANEL(object);

  self->row = NULL;
  g_clear_pointer(&self->worker, ds_worker_free);
  ds_comparison_keep(&self->comparison, NULL);
  G_OBJECT_CLASS(ds_compare_differences_panel_parent_class)->dispose(object);
}

static void
ds_compare_differences_panel_class_init(DsCompareDifferencesPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_compare_differences_panel_dispose;
  DS_PANEL_CLASS(klass)->update = ds_compare_differences_panel_update;
  gtk_widget_class_set_template_from_resource(
      widget_class, "/org/drawscope/views/compare/ds-compare-differences-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, DsCompareDifferencesPanel, tolerance);
  gtk_widget_class_bind_template_child(widget_class, DsCompareDifferencesPanel, headline);
  gtk_widget_class_bind_template_child(widget_class, DsCompareDifferencesPanel, explanation);
  gtk_widget_class_bind_template_child(widget_class, DsCompareDifferencesPanel, heading);
  gtk_widget_class_bind_template_child(widget_class, DsCompareDifferencesPanel, badge);
  gtk_widget_class_bind_template_child(widget_class, DsCompareDifferencesPanel, place);
  gtk_widget_class_bind_template_child(widget_class, DsCompareDifferencesPanel, own);
  gtk_widget_class_bind_template_child(widget_class, DsCompareDifferencesPanel, inherited);
  gtk_widget_class_bind_template_child(widget_class, DsCompareDifferencesPanel, common);
  gtk_widget_class_bind_template_callback(widget_class, on_tolerance_changed);
}

static void
ds_compare_differences_panel_init(DsCompareDifferencesPanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->worker = ds_worker_new(read_inherited, on_inherited_read, self, free_request,
                               (GDestroyNotify)g_ptr_array_unref);
}
