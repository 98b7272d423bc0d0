#include "config.h"

#include "views/ds-resources-panel.h"

#include <glib/gi18n.h>

#include "views/ds-list-reveal.h"
#include "views/ds-pass-view.h"
#include "views/ds-resource-details.h"
#include "views/ds-resource-row.h"
#include "views/ds-row-model.h"

/* Both follow the drop-downs of the template. */
typedef enum {
  KIND_ALL,
  KIND_IMAGES,
  KIND_TARGETS,
  KIND_BUFFERS,
  KIND_PROGRAMS,
  KIND_OTHERS,
} Kind;

typedef enum {
  ORDER_SIZE,
  ORDER_USES,
  ORDER_FIRST_USE,
  ORDER_NAME,
} Order;

struct _DsResourcesPanel {
  DsPanel parent_instance;
  GtkToggleButton *browse;
  GtkEditable *search;
  GtkDropDown *kind;
  GtkDropDown *order;
  DsPassView *passes;
  GtkListView *list;
  GtkLabel *total;
  DsResourceDetails *details;

  DsRowModel *model;
  GtkSingleSelection *selected;
  DsCapture *capture;
  GPtrArray *listed; /* DsResource */
  gboolean following;
};

G_DEFINE_FINAL_TYPE(DsResourcesPanel, ds_resources_panel, DS_TYPE_PANEL)

/* 0 if no event of the frame wrote to it. */
static guint
find_last_write(const DsResource *resource)
{
  for (guint i = resource->n_uses; i > 0; i--)
    if (resource->uses[i - 1].written)
      return resource->uses[i - 1].event;
  return 0;
}

static Kind
get_kind(const DsResource *resource)
{
  if (ds_resource_is_image(resource))
    return KIND_IMAGES;
  if (resource->kind == DS_RESOURCE_PROGRAM || resource->kind == DS_RESOURCE_PIPELINE)
    return KIND_PROGRAMS;
  return resource->kind == DS_RESOURCE_BUFFER ? KIND_BUFFERS : KIND_OTHERS;
}

static gboolean
matches(const DsResource *resource, Kind kind, char **words)
{
  g_autofree char *text =
      g_strjoin(" ", resource->title, resource->kind_name, resource->summary, NULL);
  g_autofree char *folded = g_utf8_casefold(text, -1);
  g_autoptr(GString) typable = g_string_new(folded);

  g_string_replace(typable, "×", "x", 0);
  for (guint i = 0; words[i] != NULL; i++)
    if (strstr(folded, words[i]) == NULL && strstr(typable->str, words[i]) == NULL)
      return FALSE;
  if (kind == KIND_TARGETS)
    return get_kind(resource) == KIND_IMAGES && find_last_write(resource) != 0;
  return kind == KIND_ALL || kind == get_kind(resource);
}

static gint64
get_rank(const DsResource *resource, Order order)
{
  if (order == ORDER_SIZE)
    return -MAX(resource->bytes, -1);
  if (order == ORDER_USES)
    return -(gint64)resource->n_uses;
  return resource->n_uses > 0 ? resource->uses[0].event : G_MAXINT64;
}

static int
compare_resources(gconstpointer a, gconstpointer b, gpointer data)
{
  const DsResource *one = *(const DsResource *const *)a, *other = *(const DsResource *const *)b;
  Order order = GPOINTER_TO_UINT(data);

  if (order != ORDER_NAME)
    return (get_rank(one, order) > get_rank(other, order)) -
           (get_rank(one, order) < get_rank(other, order));

  /* These keys put "Texture 9" before "Texture 10". */
  g_autofree char *first = g_utf8_collate_key_for_filename(one->title, -1);
  g_autofree char *second = g_utf8_collate_key_for_filename(other->title, -1);

  return strcmp(first, second);
}

static GtkWidget *
create_row(gpointer owner)
{
  return ds_resource_row_new();
}

static void
fill_row(gpointer owner, GtkWidget *widget, guint row, guint column)
{
  static const char *const icons[] = {
      [KIND_IMAGES] = "ds-texture-symbolic",
      [KIND_BUFFERS] = "ds-buffer-symbolic",
      [KIND_PROGRAMS] = "ds-shader-symbolic",
      [KIND_OTHERS] = "ds-resources-symbolic",
  };
  DsResourcesPanel *self = owner;
  const DsResource *resource = g_ptr_array_index(self->listed, row);
  g_autofree char *size = resource->bytes > 0 ? g_format_size((guint64)resource->bytes) : NULL;
  g_autofree char *uses =
      g_strdup_printf(ngettext("%u use", "%u uses", resource->n_uses), resource->n_uses);
  DsResourceRowInfo info = {resource->title,
                            *resource->summary != '\0' ? resource->summary : resource->kind_name,
                            size, uses, .icon_name = icons[get_kind(resource)]};

  /* A buffer's summary would only repeat its size. */
  g_autofree char *purpose =
      g_strjoin(" · ", resource->n_uses > 0 ? resource->uses[0].role : resource->kind_name,
                ds_value_get_string(resource->record, "usage"), NULL);

  if (resource->kind == DS_RESOURCE_BUFFER)
    info.subtitle = purpose;
  if (ds_resource_is_image(resource) && resource->n_uses > 0)
    info.image = ds_capture_get_resource_image(
        self->capture, resource->serial, MAX(find_last_write(resource), resource->uses[0].event));
  ds_resource_row_set(DS_RESOURCE_ROW(widget), self->capture, &info);
}

/* Returns whether the selected resource is in the list. */
static gboolean
mark_selected(DsResourcesPanel *self)
{
  guint64 serial = ds_selection_get_resource(ds_panel_get_selection(DS_PANEL(self)));
  guint row = GTK_INVALID_LIST_POSITION;

  for (guint i = 0; i < self->listed->len; i++)
    if (((const DsResource *)g_ptr_array_index(self->listed, i))->serial == serial)
      row = i;
  self->following = TRUE;
  gtk_single_selection_set_selected(self->selected, row);
  self->following = FALSE;
  if (row != GTK_INVALID_LIST_POSITION)
    ds_list_scroll_to(GTK_WIDGET(self->list), row);
  return row != GTK_INVALID_LIST_POSITION;
}

static void
list_resources(DsResourcesPanel *self)
{
  g_autofree char *folded = g_utf8_casefold(gtk_editable_get_text(self->search), -1);
  g_auto(GStrv) words = g_strsplit(folded, " ", -1);
  guint count = self->capture != NULL ? ds_capture_get_n_resources(self->capture) : 0;
  guint64 bytes = 0;

  g_ptr_array_set_size(self->listed, 0);
  for (guint i = 0; i < count; i++) {
    const DsResource *resource = ds_capture_get_resource(self->capture, i);

    if (matches(resource, gtk_drop_down_get_selected(self->kind), words)) {
      g_ptr_array_add(self->listed, (gpointer)resource);
      bytes += (guint64)MAX(resource->bytes, 0);
    }
  }
  g_ptr_array_sort_with_data(self->listed, compare_resources,
                             GUINT_TO_POINTER(gtk_drop_down_get_selected(self->order)));
  self->following = TRUE;
  ds_row_model_reset(self->model, self->listed->len);
  self->following = FALSE;

  g_autofree char *size = bytes > 0 ? g_format_size(bytes) : NULL;
  g_autofree char *number = g_strdup_printf(
      ngettext("%u of %u resource", "%u of %u resources", count), self->listed->len, count);
  g_autofree char *total = g_strjoin(" · ", number, size, NULL);

  gtk_label_set_text(self->total, total);
}

static void
on_query_changed(DsResourcesPanel *self)
{
  if (self->capture == NULL)
    return;
  list_resources(self);
  if (!mark_selected(self) && self->listed->len > 0)
    ds_list_scroll_to(GTK_WIDGET(self->list), 0);
}

static void
on_selected(DsResourcesPanel *self)
{
  guint row = gtk_single_selection_get_selected(self->selected);

  if (!self->following && row < self->listed->len)
    ds_selection_set_resource(ds_panel_get_selection(DS_PANEL(self)),
                              ((const DsResource *)g_ptr_array_index(self->listed, row))->serial);
}

static void
on_activate(DsResourcesPanel *self, guint row)
{
  ds_selection_open_resource(ds_panel_get_selection(DS_PANEL(self)),
                             ((const DsResource *)g_ptr_array_index(self->listed, row))->serial);
}

static void
on_page_changed(DsResourcesPanel *self)
{
  ds_panel_queue_update(DS_PANEL(self), DS_CHANGE_EVENT);
}

/* A link has led here, so its resource must not stay hidden behind the passes or a filter. */
static void
on_reveal(DsResourcesPanel *self, const char *id)
{
  if (!g_str_equal(id, "resources"))
    return;
  gtk_toggle_button_set_active(self->browse, TRUE);
  if (!mark_selected(self)) {
    gtk_editable_set_text(self->search, "");
    gtk_drop_down_set_selected(self->kind, KIND_ALL);
  }
}

static void
on_selection_set(DsResourcesPanel *self)
{
  g_signal_connect_object(ds_panel_get_selection(DS_PANEL(self)), "reveal", G_CALLBACK(on_reveal),
                          self, G_CONNECT_SWAPPED);
}

static void
ds_resources_panel_update(DsPanel *panel, DsChange changes)
{
  DsResourcesPanel *self = DS_RESOURCES_PANEL(panel);
  DsSelection *selection = ds_panel_get_selection(panel);

  if (changes & DS_CHANGE_CAPTURE) {
    g_set_object(&self->capture, ds_selection_get_capture(selection));
    list_resources(self);
  }
  if (changes & DS_CHANGE_RESOURCE)
    mark_selected(self);
  ds_resource_details_follow(self->details, selection);
  if (self->capture == NULL || !gtk_toggle_button_get_active(self->browse))
    ds_pass_view_follow(self->passes, selection);
  if (self->capture == NULL)
    ds_panel_show_no_capture(panel);
  else
    ds_panel_show_content(panel);
}

static void
focus_search(GtkWidget *widget, const char *action, GVariant *parameter)
{
  DsResourcesPanel *self = DS_RESOURCES_PANEL(widget);

  gtk_toggle_button_set_active(self->browse, TRUE);
  gtk_widget_grab_focus(GTK_WIDGET(self->search));
}

static void
ds_resources_panel_dispose(GObject *object)
{
  DsResourcesPanel *self = DS_RESOURCES_PANEL(object);

  self->following = TRUE;
  if (self->model != NULL)
    ds_row_model_reset(self->model, 0);
  g_clear_object(&self->model);
  g_clear_object(&self->capture);
  G_OBJECT_CLASS(ds_resources_panel_parent_class)->dispose(object);
  g_clear_pointer(&self->listed, g_ptr_array_unref);
}

static void
ds_resources_panel_class_init(DsResourcesPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_resources_panel_dispose;
  DS_PANEL_CLASS(klass)->update = ds_resources_panel_update;
  gtk_widget_class_install_action(widget_class, "resources.find", NULL, focus_search);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_f, GDK_CONTROL_MASK, "resources.find",
                                      NULL);

  g_type_ensure(DS_TYPE_PASS_VIEW);
  g_type_ensure(DS_TYPE_RESOURCE_DETAILS);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/ds-resources-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, DsResourcesPanel, browse);
  gtk_widget_class_bind_template_child(widget_class, DsResourcesPanel, details);
  gtk_widget_class_bind_template_child(widget_class, DsResourcesPanel, kind);
  gtk_widget_class_bind_template_child(widget_class, DsResourcesPanel, list);
  gtk_widget_class_bind_template_child(widget_class, DsResourcesPanel, order);
  gtk_widget_class_bind_template_child(widget_class, DsResourcesPanel, passes);
  gtk_widget_class_bind_template_child(widget_class, DsResourcesPanel, search);
  gtk_widget_class_bind_template_child(widget_class, DsResourcesPanel, total);
  gtk_widget_class_bind_template_callback(widget_class, on_activate);
  gtk_widget_class_bind_template_callback(widget_class, on_page_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_query_changed);
}

static void
ds_resources_panel_init(DsResourcesPanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->listed = g_ptr_array_new();
  self->model = ds_row_model_new(self);
  self->selected = ds_row_model_attach(self->model, self->list, create_row, fill_row);
  g_signal_connect_object(self->selected, "notify::selected", G_CALLBACK(on_selected), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect(self, "notify::selection", G_CALLBACK(on_selection_set), NULL);
}
