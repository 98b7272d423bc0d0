#include "config.h"

#include "views/ds-sheet-view.h"

#include "views/ds-inspector-util.h"
#include "views/ds-state-row.h"

struct _DsSheetView {
  GtkBox parent_instance;
  /* Rows by their section, kind and rank. Those not needed are hidden rather than destroyed, so
   * that stepping between draws of a few different shapes makes no widgets. */
  GHashTable *pool;
};

G_DEFINE_FINAL_TYPE(DsSheetView, ds_sheet_view, GTK_TYPE_BOX)

static GtkWidget *
obtain_row(DsSheetView *self, GHashTable *used, const char *section, DsRowKind kind, guint *rank)
{
  g_autofree char *key = NULL;
  GtkWidget *widget;

  do {
    g_free(key);
    key = g_strdup_printf("%d %u %s", kind, (*rank)++, section);
    widget = g_hash_table_lookup(self->pool, key);
  } while (widget != NULL && g_hash_table_contains(used, widget));

  if (widget == NULL) {
    widget = ds_state_row_new(kind);
    gtk_box_append(GTK_BOX(self), widget);
    g_hash_table_insert(self->pool, g_steal_pointer(&key), widget);
  }
  g_hash_table_add(used, widget);
  return widget;
}

static GtkWidget *
get_visible_before(GtkWidget *widget)
{
  do
    widget = gtk_widget_get_prev_sibling(widget);
  while (widget != NULL && !gtk_widget_get_visible(widget));
  return widget;
}

void
ds_sheet_view_show(DsSheetView *self, DsSheet *sheet, gboolean with_unused)
{
  if (sheet == NULL) {
    g_hash_table_remove_all(self->pool);
    ds_box_remove_all(GTK_BOX(self));
    return;
  }

  g_autoptr(GPtrArray) rows = ds_sheet_select_rows(sheet, with_unused);
  g_autoptr(GPtrArray) widgets = g_ptr_array_new();
  g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
  guint ranks[DS_N_ROW_KINDS] = {0};
  const char *section = "";
  gboolean in_slot = FALSE;

  for (guint i = 0; i < rows->len; i++) {
    const DsSheetRow *row = g_ptr_array_index(rows, i);

    if (row->kind == DS_ROW_SECTION) {
      section = row->label;
      for (int kind = 0; kind < DS_N_ROW_KINDS; kind++)
        ranks[kind] = 0;
    }
    g_ptr_array_add(widgets, obtain_row(self, used, section, row->kind, &ranks[row->kind]));
  }

  for (GtkWidget *child = gtk_widget_get_first_child(GTK_WIDGET(self)); child != NULL;
       child = gtk_widget_get_next_sibling(child))
    gtk_widget_set_visible(child, g_hash_table_contains(used, child));

  for (guint i = 0; i < rows->len; i++) {
    GtkWidget *widget = g_ptr_array_index(widgets, i);
    GtkWidget *before = i > 0 ? g_ptr_array_index(widgets, i - 1) : NULL;
    const DsSheetRow *row = g_ptr_array_index(rows, i);
    const DsSheetRow *next = i + 1 < rows->len ? g_ptr_array_index(rows, i + 1) : NULL;

    if (get_visible_before(widget) != before)
      gtk_box_reorder_child_after(GTK_BOX(self), widget, before);
    ds_state_row_set(DS_STATE_ROW(widget), sheet->capture, row);
    ds_widget_set_class(widget, "nested", in_slot && row->kind != DS_ROW_SLOT);
    in_slot = (in_slot || row->kind == DS_ROW_SLOT) && next != NULL && next->kind != DS_ROW_SECTION;
    ds_widget_set_class(widget, "first", i == 0);
    ds_widget_set_class(widget, "last", next == NULL || next->kind == DS_ROW_SECTION);
  }
}

static void
ds_sheet_view_finalize(GObject *object)
{
  g_hash_table_unref(DS_SHEET_VIEW(object)->pool);
  G_OBJECT_CLASS(ds_sheet_view_parent_class)->finalize(object);
}

static void
ds_sheet_view_class_init(DsSheetViewClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ds_sheet_view_finalize;
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "sheet");
}

static void
ds_sheet_view_init(DsSheetView *self)
{
  self->pool = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  gtk_orientable_set_orientation(GTK_ORIENTABLE(self), GTK_ORIENTATION_VERTICAL);
}
