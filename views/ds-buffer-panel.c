#include "config.h"

#include "views/ds-buffer-panel.h"

#include <glib/gi18n.h>

#include "model/ds-buffer-view.h"
#include "model/ds-selection.h"
#include "model/ds-worker.h"
#include "views/ds-inspector-util.h"
#include "views/ds-table.h"
#include "views/ds-text-link.h"

#define HEX_ROW 16
#define MAX_FIELD_COLUMNS 64

enum {
  COLUMN_OFFSET,
  COLUMN_BYTES_OR_ROW,
  COLUMN_TEXT_OR_FIELDS,
};

typedef struct {
  DsCapture *capture;
  guint event;
  guint64 buffer; /* 0: those of the event */
} Request;

struct _DsBufferPanel {
  DsPanel parent_instance;
  GtkDropDown *chooser;
  GtkToggleButton *after;
  GtkToggleButton *typed;
  GtkEditable *layout_entry;
  GtkLabel *problem;
  GtkLabel *summary;
  DsTextLink *release;
  DsTable *table;

  DsWorker *worker;
  GPtrArray *ranges;
  GHashTable *own_layouts; /* the user's, by buffer and range */
  char *chosen;            /* the role and name of the range that the user chose */
  gboolean filling;

  /* What the table shows; without a layout, it is hexadecimal. */
  GBytes *data;
  gint64 offset;
  DsBufferLayout *layout;
};

G_DEFINE_FINAL_TYPE(DsBufferPanel, ds_buffer_panel, DS_TYPE_PANEL)

static void
free_request(gpointer data)
{
  g_object_unref(((Request *)data)->capture);
  g_free(data);
}

static gpointer
read_ranges(gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;

  if (request->buffer != 0)
    return ds_buffer_ranges_of_resource(request->capture, request->buffer, request->event, error);
  return ds_buffer_ranges_of_event(request->capture, request->event, error);
}

static void
write_hex(DsBufferPanel *self, GString *text, gsize start, gboolean characters)
{
  gsize size;
  const guint8 *bytes = g_bytes_get_data(self->data, &size);

  for (gsize i = 0; i < HEX_ROW; i++) {
    gboolean present = start + i < size;

    if (characters) {
      g_string_append_c(text, !present                            ? ' '
                              : g_ascii_isprint(bytes[start + i]) ? (char)bytes[start + i]
                                                                  : '.');
      continue;
    }
    if (i > 0)
      g_string_append(text, i % 4 == 0 ? "  " : " ");
    if (present)
      g_string_append_printf(text, "%02X", bytes[start + i]);
    else
      g_string_append(text, "  ");
  }
}

static DsScalar
get_shown_scalar(const DsBufferField *field)
{
  return field->normalized ? DS_SCALAR_F32 : field->scalar;
}

static void
write_field(DsBufferPanel *self, GString *text, guint row, guint index, gboolean exact)
{
  const DsBufferField *field = &g_array_index(self->layout->fields, DsBufferField, index);
  double value;

  /* A double cannot hold every 64-bit integer. */
  if (exact || field->hexadecimal || field->scalar == DS_SCALAR_U64 ||
      field->scalar == DS_SCALAR_I64) {
    g_autofree char *whole = ds_buffer_layout_format(self->layout, self->data, row, index);

    g_string_append(text, whole);
    return;
  }
  for (guint i = 0; i < field->components; i++)
    if (ds_buffer_layout_read(self->layout, self->data, row, index, i, &value))
      ds_table_append_number(text, value, get_shown_scalar(field), FALSE);
}

static void
write_cell(gpointer owner, GString *text, guint row, guint column, gboolean exact)
{
  DsBufferPanel *self = owner;
  gsize start = row * (self->layout != NULL ? self->layout->stride : HEX_ROW);

  if (column == COLUMN_OFFSET)
    g_string_append_printf(
        text, self->layout != NULL ? "%" G_GUINT64_FORMAT : "%08" G_GINT64_MODIFIER "X",
        (guint64)self->offset + start);
  else if (self->layout == NULL)
    write_hex(self, text, start, column == COLUMN_TEXT_OR_FIELDS);
  else if (column == COLUMN_BYTES_OR_ROW)
    g_string_append_printf(text, "%u", row);
  else
    write_field(self, text, row, column - COLUMN_TEXT_OR_FIELDS, exact);
}

static void
fill_table(DsBufferPanel *self)
{
  DsTableColumn columns[COLUMN_TEXT_OR_FIELDS + MAX_FIELD_COLUMNS] = {
      {_("Offset"), 9}, {_("Bytes"), HEX_ROW * 3 + 2}, {_("Text"), HEX_ROW}};
  gsize n_rows = (g_bytes_get_size(self->data) + HEX_ROW - 1) / HEX_ROW;
  guint n_columns = 3;

  if (self->layout != NULL) {
    n_rows = ds_buffer_layout_count_rows(self->layout, self->data);
    n_columns = COLUMN_TEXT_OR_FIELDS + MIN(self->layout->fields->len, MAX_FIELD_COLUMNS);
    columns[COLUMN_BYTES_OR_ROW] = (DsTableColumn){_("Row"), 7};
    for (guint i = COLUMN_TEXT_OR_FIELDS; i < n_columns; i++) {
      const DsBufferField *field =
          &g_array_index(self->layout->fields, DsBufferField, i - COLUMN_TEXT_OR_FIELDS);

      columns[i].title = field->name;
      columns[i].characters = ds_table_measure_numbers(get_shown_scalar(field), field->components) +
                              (field->hexadecimal ? field->components * 2 : 0);
    }
  }
  if (n_rows > DS_TABLE_MAX_ROWS)
    ds_label_show_text(self->problem,
                       _("There are too many rows to show. A wider layout reaches further."));
  ds_table_reset(self->table, columns, n_columns, (guint)MIN(n_rows, DS_TABLE_MAX_ROWS));
}

static const DsBufferRange *
get_range(DsBufferPanel *self)
{
  guint index = gtk_drop_down_get_selected(self->chooser);

  return self->ranges != NULL && index < self->ranges->len ? g_ptr_array_index(self->ranges, index)
                                                           : NULL;
}

static char *
name_range(const DsBufferRange *range)
{
  return *range->name != '\0' ? g_strdup_printf("%s (%s)", range->name, range->role)
                              : g_strdup(range->role);
}

static char *
make_layout_key(const DsBufferRange *range)
{
  return g_strdup_printf("%" G_GUINT64_FORMAT " %s %s", range->buffer, range->role, range->name);
}

static void
show_summary(DsBufferPanel *self, const DsBufferRange *range)
{
  DsCapture *capture = ds_selection_get_capture(ds_panel_get_selection(DS_PANEL(self)));
  const DsResource *buffer = ds_capture_lookup_resource(capture, range->buffer);
  g_autofree char *size = g_format_size(g_bytes_get_size(self->data));
  g_autofree char *whole =
      buffer != NULL && buffer->bytes >= 0 ? g_format_size((guint64)buffer->bytes) : NULL;
  g_autofree char *text =
      whole != NULL
          ? g_strdup_printf(_("The %s that event %u used, of %s"), size, range->event, whole)
          : g_strdup_printf(_("The %s that event %u used"), size, range->event);

  ds_label_show_text(self->summary, range->data != NULL ? text : " ");
}

static void
show_range(DsBufferPanel *self)
{
  const DsBufferRange *range = get_range(self);
  g_autoptr(GError) error = NULL;
  g_autofree char *overflow = NULL;

  if (range == NULL || self->filling)
    return;

  gboolean after = range->data_after != NULL && gtk_toggle_button_get_active(self->after);
  GBytes *data = after ? range->data_after : range->data;
  const char *layout = gtk_editable_get_text(self->layout_entry);

  g_clear_pointer(&self->data, g_bytes_unref);
  g_clear_pointer(&self->layout, ds_buffer_layout_free);
  self->data = data != NULL ? g_bytes_ref(data) : g_bytes_new(NULL, 0);
  self->offset = range->offset;
  if (gtk_toggle_button_get_active(self->typed) && *layout != '\0')
    self->layout = ds_buffer_layout_parse(layout, &error);
  if (self->layout != NULL && self->layout->fields->len > MAX_FIELD_COLUMNS)
    overflow = g_strdup_printf(_("Only the first %d fields are shown."), MAX_FIELD_COLUMNS);

  ds_widget_set_class(self->layout_entry, "error", error != NULL);
  ds_label_show_text(self->problem, data == NULL    ? range->missing
                                    : error != NULL ? error->message
                                                    : overflow);
  gtk_widget_set_visible(GTK_WIDGET(self->after), range->data_after != NULL);
  show_summary(self, range);
  fill_table(self);
}

static void
enter_range(DsBufferPanel *self)
{
  const DsBufferRange *range = get_range(self);
  g_autofree char *key = make_layout_key(range);
  const char *layout = g_hash_table_lookup(self->own_layouts, key);

  if (layout == NULL)
    layout = range->layout != NULL ? range->layout : "";
  self->filling = TRUE;
  if (!g_str_equal(layout, gtk_editable_get_text(self->layout_entry)))
    gtk_editable_set_text(self->layout_entry, layout);
  self->filling = FALSE;
  show_range(self);
}

static void
on_range_chosen(DsBufferPanel *self)
{
  if (self->filling || get_range(self) == NULL)
    return;
  g_free(self->chosen);
  self->chosen = name_range(get_range(self));
  enter_range(self);
}

static void
on_layout_edited(DsBufferPanel *self)
{
  const char *text = gtk_editable_get_text(self->layout_entry);

  if (self->filling || get_range(self) == NULL)
    return;

  g_autofree char *key = make_layout_key(get_range(self));

  /* Emptying the entry gives the event's own layout back, the next time round. */
  if (*text == '\0')
    g_hash_table_remove(self->own_layouts, key);
  else
    g_hash_table_insert(self->own_layouts, g_steal_pointer(&key), g_strdup(text));
  show_range(self);
}

static void
on_ranges_read(gpointer owner, gpointer data, gpointer result, const GError *error)
{
  DsBufferPanel *self = owner;
  const Request *request = data;
  g_autoptr(GPtrArray) choices = g_ptr_array_new_with_free_func(g_free);
  guint chosen = 0;

  if (ds_selection_get_capture(ds_panel_get_selection(owner)) != request->capture)
    return;
  g_clear_pointer(&self->ranges, g_ptr_array_unref);
  if (result == NULL) {
    ds_panel_show_failed(owner, _("No Buffer Contents"), error);
    return;
  }
  self->ranges = g_ptr_array_ref(result);

  const DsEvent *event = ds_capture_get_event(request->capture, request->event);
  if (self->ranges->len == 0 && request->buffer == 0 && event && event->omitted) {
    ds_panel_show_empty(owner, _("No Buffer Contents"), event->omitted);
    return;
  }
  if (self->ranges->len == 0) {
    ds_panel_show_empty(owner, _("No Buffer Contents"),
                        request->buffer != 0
                            ? _("Only the bytes that events use are recorded, and none were of "
                                "this buffer. Choose another in the Resources panel.")
                            : _("This event uses no buffer. Select a draw, or choose a buffer in "
                                "the Resources panel."));
    return;
  }

  for (guint i = 0; i < self->ranges->len; i++) {
    const DsBufferRange *range = g_ptr_array_index(self->ranges, i);
    g_autofree char *name = name_range(range);
    const char *title = range->buffer != 0
                            ? ds_capture_get_resource_title(request->capture, range->buffer)
                            : _("Client memory");

    g_ptr_array_add(choices, g_strdup_printf("%s · %s", title, name));
    if (g_strcmp0(name, self->chosen) == 0)
      chosen = i;
  }
  self->filling = TRUE;
  ds_drop_down_set_choices(self->chooser, choices, chosen);
  ds_text_link_set(self->release, request->buffer != 0 ? _("All buffers of the event") : NULL,
                   &(DsLinkTarget){.panel = "buffer"});
  enter_range(self);
  ds_panel_show_content(owner);
}

static void
ds_buffer_panel_update(DsPanel *panel, DsChange changes)
{
  DsBufferPanel *self = DS_BUFFER_PANEL(panel);
  DsSelection *selection = ds_panel_get_selection(panel);
  DsCapture *capture = ds_selection_get_capture(selection);

  /* In another session, the same serials name other buffers. */
  if (changes & DS_CHANGE_SESSION)
    g_hash_table_remove_all(self->own_layouts);
  if (changes & DS_CHANGE_CAPTURE) {
    ds_worker_cancel(self->worker);
    g_clear_pointer(&self->ranges, g_ptr_array_unref);
  }
  if (ds_selection_get_event(selection) == 0) {
    ds_panel_show_no_capture(panel);
  } else if (changes & (DS_CHANGE_EVENT | DS_CHANGE_RESOURCE)) {
    const DsResource *resource =
        ds_capture_lookup_resource(capture, ds_selection_get_resource(selection));
    Request *request = g_new0(Request, 1);

    request->capture = g_object_ref(capture);
    request->event = ds_selection_get_event(selection);
    if (resource != NULL && resource->kind == DS_RESOURCE_BUFFER)
      request->buffer = resource->serial;
    ds_worker_submit(self->worker, request);
    ds_panel_show_loading(panel);
  }
}

static void
ds_buffer_panel_dispose(GObject *object)
{
  DsBufferPanel *self = DS_BUFFER_PANEL(object);

  g_clear_pointer(&self->worker, ds_worker_free);
  self->filling = TRUE;
  G_OBJECT_CLASS(ds_buffer_panel_parent_class)->dispose(object);
  g_clear_pointer(&self->ranges, g_ptr_array_unref);
  g_clear_pointer(&self->own_layouts, g_hash_table_unref);
  g_clear_pointer(&self->chosen, g_free);
  g_clear_pointer(&self->data, g_bytes_unref);
  g_clear_pointer(&self->layout, ds_buffer_layout_free);
}

static void
ds_buffer_panel_class_init(DsBufferPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_buffer_panel_dispose;
  DS_PANEL_CLASS(klass)->update = ds_buffer_panel_update;

  g_type_ensure(DS_TYPE_TEXT_LINK);
  g_type_ensure(DS_TYPE_TABLE);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/ds-buffer-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, DsBufferPanel, after);
  gtk_widget_class_bind_template_child(widget_class, DsBufferPanel, chooser);
  gtk_widget_class_bind_template_child(widget_class, DsBufferPanel, layout_entry);
  gtk_widget_class_bind_template_child(widget_class, DsBufferPanel, problem);
  gtk_widget_class_bind_template_child(widget_class, DsBufferPanel, release);
  gtk_widget_class_bind_template_child(widget_class, DsBufferPanel, summary);
  gtk_widget_class_bind_template_child(widget_class, DsBufferPanel, table);
  gtk_widget_class_bind_template_child(widget_class, DsBufferPanel, typed);
  gtk_widget_class_bind_template_callback(widget_class, on_layout_edited);
  gtk_widget_class_bind_template_callback(widget_class, on_range_chosen);
  gtk_widget_class_bind_template_callback(widget_class, show_range);
}

static void
ds_buffer_panel_init(DsBufferPanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->own_layouts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  self->worker = ds_worker_new(read_ranges, on_ranges_read, self, free_request,
                               (GDestroyNotify)g_ptr_array_unref);
  ds_table_set_source(self->table, _("Buffer contents"), write_cell, self);
}
