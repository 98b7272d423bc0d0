/* Chooses the two sides, and scrubs through both. */
#include "config.h"

#include <glib/gi18n.h>

#include "views/compare/ds-match-strip.h"
#include "views/ds-inspector-util.h"

struct _DsCompareBar {
  DsPanel parent_instance;

  GtkDropDown *choice_a, *choice_b;
  DsMatchStrip *strip;
  GtkRange *slider;
  GtkLabel *position;
  GtkWidget *scrubber;

  GPtrArray *choices; /* as the lists have them, after their entry for nothing */
  guint n_blank;
  DsComparison *drawn;
  gboolean drawn_folded, updating;
};

G_DEFINE_FINAL_TYPE(DsCompareBar, ds_compare_bar, DS_TYPE_PANEL)

static void
on_choice_changed(DsCompareBar *self, GParamSpec *pspec, GtkDropDown *drop_down)
{
  const guint index = gtk_drop_down_get_selected(drop_down) - self->n_blank;

  if (self->updating || !self->choices || index >= self->choices->len)
    return;

  DsComparer *comparer = ds_compare_panel_get_comparer(self);
  const DsChoice *sides[2] = {ds_comparer_get_chosen(comparer, DS_SIDE_A),
                              ds_comparer_get_chosen(comparer, DS_SIDE_B)};
  sides[drop_down == self->choice_b] = self->choices->pdata[index];
  ds_comparer_choose(comparer, sides[DS_SIDE_A], sides[DS_SIDE_B]);
}

static void
on_slider_moved(DsCompareBar *self)
{
  if (!self->updating)
    ds_comparer_set_row(ds_compare_panel_get_comparer(self),
                        (guint)(gtk_range_get_value(self->slider) + 0.5));
}

static void
show_choices(DsCompareBar *self, DsComparer *comparer)
{
  const guint a = ds_comparer_find_chosen(comparer, DS_SIDE_A);
  const guint b = ds_comparer_find_chosen(comparer, DS_SIDE_B);
  g_autoptr(GPtrArray) titles = g_ptr_array_new();

  g_clear_pointer(&self->choices, g_ptr_array_unref);
  self->choices = g_ptr_array_ref(ds_comparer_get_choices(comparer));
  self->n_blank = a == G_MAXUINT || b == G_MAXUINT;
  if (self->n_blank)
    g_ptr_array_add(titles, _("Nothing"));
  for (guint i = 0; i < self->choices->len; i++)
    g_ptr_array_add(titles, ((const DsChoice *)self->choices->pdata[i])->title);
  ds_drop_down_set_choices(self->choice_a, titles, a + self->n_blank);
  ds_drop_down_set_choices(self->choice_b, titles, b + self->n_blank);
}

static void
show_position(DsCompareBar *self, DsComparer *comparer)
{
  DsComparison *comparison = ds_comparer_get_comparison(comparer);
  const DsComparisonRow *row = ds_comparer_get_row(comparer);
  const gboolean folded = ds_comparer_get_folded(comparer);
  g_autofree char *text =
      row ? g_strdup_printf(_("A %u\nB %u"), row->reached[DS_SIDE_A], row->reached[DS_SIDE_B])
          : g_strdup("A\nB");

  if (ds_comparison_keep(&self->drawn, comparison) || folded != self->drawn_folded)
    ds_match_strip_update(self->strip, comparer);
  self->drawn_folded = folded;
  gtk_range_set_range(self->slider, 0, row ? ds_comparison_get_n_rows(comparison) - 1 : 0);
  gtk_range_set_value(self->slider, row ? row->index : 0);
  gtk_widget_set_sensitive(GTK_WIDGET(self->slider), row != NULL);
  gtk_label_set_text(self->position, text);
  gtk_widget_set_visible(self->scrubber, row || ds_comparer_is_busy(comparer));
}

static void
ds_compare_bar_update(DsPanel *panel, DsChange changes)
{
  DsCompareBar *self = DS_COMPARE_BAR(panel);
  DsComparer *comparer = ds_compare_panel_follow(panel);

  self->updating = TRUE;
  show_choices(self, comparer);
  show_position(self, comparer);
  self->updating = FALSE;
  ds_panel_show_content(panel);
}

static void
set_up_choice(GtkSignalListItemFactory *factory, GtkListItem *item)
{
  GtkLabel *label = ds_label_new_ellipsized("");

  gtk_label_set_ellipsize(label, PANGO_ELLIPSIZE_MIDDLE);
  gtk_expression_bind(gtk_property_expression_new(
                          GTK_TYPE_STRING_OBJECT,
                          gtk_property_expression_new(GTK_TYPE_LIST_ITEM, NULL, "item"), "string"),
                      label, "label", item);
  gtk_list_item_set_child(item, GTK_WIDGET(label));
}

/* The name of a file may be longer than there is room for on the button. */
static void
shorten_button(GtkDropDown *drop_down)
{
  g_autoptr(GtkListItemFactory) factory = gtk_signal_list_item_factory_new();

  g_signal_connect(factory, "setup", G_CALLBACK(set_up_choice), NULL);
  gtk_drop_down_set_list_factory(drop_down, gtk_drop_down_get_factory(drop_down));
  gtk_drop_down_set_factory(drop_down, factory);
}

static void
ds_compare_bar_dispose(GObject *object)
{
  DsCompareBar *self = DS_COMPARE_BAR(object);

  self->updating = TRUE;
  g_clear_pointer(&self->choices, g_ptr_array_unref);
  ds_comparison_keep(&self->drawn, NULL);
  G_OBJECT_CLASS(ds_compare_bar_parent_class)->dispose(object);
}

static void
ds_compare_bar_class_init(DsCompareBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  g_type_ensure(DS_TYPE_MATCH_STRIP);
  G_OBJECT_CLASS(klass)->dispose = ds_compare_bar_dispose;
  DS_PANEL_CLASS(klass)->update = ds_compare_bar_update;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/compare/ds-compare-bar.ui");
  gtk_widget_class_bind_template_child(widget_class, DsCompareBar, choice_a);
  gtk_widget_class_bind_template_child(widget_class, DsCompareBar, choice_b);
  gtk_widget_class_bind_template_child(widget_class, DsCompareBar, strip);
  gtk_widget_class_bind_template_child(widget_class, DsCompareBar, slider);
  gtk_widget_class_bind_template_child(widget_class, DsCompareBar, position);
  gtk_widget_class_bind_template_child(widget_class, DsCompareBar, scrubber);
  gtk_widget_class_bind_template_callback(widget_class, on_choice_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_slider_moved);
}

static void
ds_compare_bar_init(DsCompareBar *self)
{
  self->updating = TRUE;
  gtk_widget_init_template(GTK_WIDGET(self));
  shorten_button(self->choice_a);
  shorten_button(self->choice_b);
  gtk_range_set_increments(self->slider, 1, 10);
}
