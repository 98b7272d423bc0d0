#include "config.h"

#include "views/ds-sheet.h"

#include <glib/gi18n.h>

/* Far above any real state; a damaged file must not be able to ask for endless widgets. */
#define MAX_GENERIC_ROWS 2000
#define MAX_ROWS 5000
#define MAX_TEXT_LENGTH 1000

static void
free_row(gpointer data)
{
  DsSheetRow *row = data;

  g_free(row->label);
  g_free(row->text);
  g_free(row->badge);
  g_free(row->detail);
  g_free(row->previous);
  g_free(row);
}

DsSheet *
ds_sheet_new(DsCapture *capture, guint event, DsStateDiff *diff)
{
  DsSheet *self = g_new0(DsSheet, 1);

  self->capture = capture;
  self->event = ds_capture_get_event(capture, event);
  self->diff = diff;
  self->state = diff != NULL ? ds_state_diff_get_state(diff) : NULL;
  self->rows = g_ptr_array_new_with_free_func(free_row);
  self->shown = g_hash_table_new(NULL, NULL);
  return self;
}

void
ds_sheet_free(DsSheet *self)
{
  g_ptr_array_unref(self->rows);
  g_hash_table_unref(self->shown);
  g_free(self);
}

DsValue *
ds_sheet_take(DsSheet *self, DsValue *group, const char *path)
{
  DsValue *node = ds_value_lookup(group, path);

  if (node != NULL)
    g_hash_table_add(self->shown, node);
  return node;
}

static gboolean
is_changed(DsSheet *self, DsValue *node)
{
  return node != NULL && ds_state_diff_is_changed(self->diff, node);
}

static DsValue *
get_previous(DsSheet *self, DsValue *node)
{
  return node != NULL ? ds_state_diff_get_previous(self->diff, node) : NULL;
}

gboolean
ds_sheet_take_all(DsSheet *self, DsValue *group, const char *paths)
{
  g_auto(GStrv) names = g_strsplit(paths, " ", -1);
  gboolean changed = FALSE;

  for (guint i = 0; names[i] != NULL; i++)
    changed |= is_changed(self, ds_sheet_take(self, group, names[i]));
  return changed;
}

DsSheetRow *
ds_sheet_add(DsSheet *self, DsRowKind kind, const char *label, const char *text)
{
  DsSheetRow *row = g_new0(DsSheetRow, 1);

  row->kind = kind;
  row->label = g_strdup(label);
  row->unused = self->unused;
  if (text != NULL && g_utf8_strlen(text, -1) > MAX_TEXT_LENGTH) {
    g_autofree char *start = g_utf8_substring(text, 0, MAX_TEXT_LENGTH);

    row->text = g_strconcat(start, "…", NULL);
  } else {
    row->text = g_strdup(text);
  }
  g_ptr_array_add(self->rows, row);
  return row;
}

DsSheetRow *
ds_sheet_add_printf(DsSheet *self, DsRowKind kind, const char *label, const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list arguments;

  va_start(arguments, format);
  text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return ds_sheet_add(self, kind, label, text);
}

void
ds_sheet_add_section(DsSheet *self, const char *title)
{
  self->unused = FALSE;
  ds_sheet_add(self, DS_ROW_SECTION, title, NULL);
}

void
ds_sheet_add_switched_section(DsSheet *self, const char *title, DsValue *group, const char *path)
{
  DsValue *node = ds_value_lookup(group, path);

  ds_sheet_add_section(self, title);
  if (ds_value_get_kind(node) != DS_NODE_BOOL) {
    ds_sheet_add_value(self, _("Enabled"), group, path);
    return;
  }

  DsSheetRow *row = g_ptr_array_index(self->rows, self->rows->len - 1);

  row->text = ds_sheet_format_node(self, ds_sheet_take(self, group, path));
  row->on = ds_value_get_boolean(node, NULL, FALSE);
  row->changed = is_changed(self, node);
  self->unused = !row->on;
}

void
ds_sheet_mark_unused(DsSheet *self, guint first)
{
  for (guint i = first; i < self->rows->len; i++)
    ((DsSheetRow *)g_ptr_array_index(self->rows, i))->unused = TRUE;
}

static gboolean
name_has(DsValue *node, const char *word)
{
  const char *name = ds_value_get_name(node);

  return name != NULL && strstr(name, word) != NULL;
}

static DsRowKind
choose_kind(DsValue *node)
{
  static const char *const color_words[] = {"color", "ambient", "diffuse", "specular", "emission"};
  guint count = ds_value_get_n_numbers(node);

  if (ds_value_get_kind(node) == DS_NODE_MISSING)
    return DS_ROW_MISSING;
  if (ds_value_get_kind(node) == DS_NODE_BOOL)
    return DS_ROW_SWITCH;
  if (ds_value_get_kind(node) == DS_NODE_RESOURCE)
    return DS_ROW_LINK;
  if (count == 16 && name_has(node, "matrix"))
    return DS_ROW_MATRIX;
  if (count == 4 && name_has(node, "mask"))
    return DS_ROW_CHANNELS;
  for (gsize i = 0; i < G_N_ELEMENTS(color_words); i++)
    if (count == 4 && name_has(node, color_words[i]))
      return DS_ROW_COLOR;
  return DS_ROW_VALUE;
}

static char *
format_numbers(DsValue *node)
{
  gboolean channels = choose_kind(node) == DS_ROW_CHANNELS;
  guint count = ds_value_get_n_numbers(node);
  GString *text = g_string_new(count > 0 ? NULL : _("None"));

  for (guint i = 0; i < count && text->len <= MAX_TEXT_LENGTH; i++) {
    if (channels) {
      g_string_append_c(text, ds_value_get_number(node, i) != 0 ? "RGBA"[i] : '-');
      continue;
    }
    if (i > 0)
      g_string_append(text, ", ");
    ds_number_append(text, ds_value_get_number(node, i), ds_value_get_scalar(node));
  }
  return g_string_free(text, FALSE);
}

char *
ds_sheet_format_node(DsSheet *self, DsValue *node)
{
  gint64 integer = ds_value_get_int(node, NULL, 0);
  const char *text = ds_value_get_string(node, NULL);

  switch (ds_value_get_kind(node)) {
  case DS_NODE_MISSING:
    return g_strdup(node != NULL ? ds_value_get_missing(node, NULL) : "");
  case DS_NODE_BOOL:
    return g_strdup(integer != 0 ? _("On") : _("Off"));
  case DS_NODE_RESOURCE:
    return g_strdup(ds_capture_get_resource_title(self->capture, (guint64)integer));
  case DS_NODE_ARRAY:
    return format_numbers(node);
  case DS_NODE_BLOB:
    return g_format_size((guint64)integer);
  case DS_NODE_STRING:
    return g_strdup(text);
  case DS_NODE_ENUM:
    return text != NULL && *text != '\0' ? g_strdup(ds_enum_short_name(text))
                                         : ds_value_to_string(node);
  case DS_NODE_INT:
    return name_has(node, "mask") ? g_strdup_printf("0x%02X", (guint32)integer)
                                  : ds_value_to_string(node);
  default:
    return ds_value_to_string(node);
  }
}

static void
compare(DsSheet *self, DsSheetRow *row, DsValue *node)
{
  DsValue *previous = get_previous(self, node);

  row->changed = is_changed(self, node);
  if (previous != NULL)
    row->previous = ds_sheet_format_node(self, previous);
  row->n_numbers = MIN(ds_value_get_n_numbers(node), G_N_ELEMENTS(row->numbers));
  for (guint i = 0; i < row->n_numbers; i++) {
    row->numbers[i] = ds_value_get_number(node, i);
    row->previous_numbers[i] = ds_value_get_number(previous != NULL ? previous : node, i);
  }
}

/* "polygon_offset" reads "Polygon offset", or "Fog: polygon offset" under a prefix. */
static char *
make_label(const char *prefix, DsValue *node, guint index)
{
  const char *name = ds_value_get_name(node);

  if (name == NULL || *name == '\0')
    return g_strdup_printf("%s[%u]", prefix != NULL ? prefix : "", index);

  char *label = prefix != NULL ? g_strconcat(prefix, ": ", name, NULL) : g_strdup(name);

  label[0] = g_ascii_toupper(label[0]);
  return g_strdelimit(label, "_", ' ');
}

static void
add_children(DsSheet *self, const char *prefix, DsValue *group)
{
  for (guint i = 0; i < ds_value_get_n_children(group) && self->rows->len < MAX_GENERIC_ROWS; i++) {
    g_autofree char *label = make_label(prefix, ds_value_get_child(group, i), i);

    ds_sheet_add_value(self, label, ds_value_get_child(group, i), NULL);
  }
}

DsSheetRow *
ds_sheet_add_value(DsSheet *self, const char *label, DsValue *group, const char *path)
{
  DsValue *node = ds_value_lookup(group, path);

  if (node == NULL || !g_hash_table_add(self->shown, node))
    return NULL;
  if (ds_value_get_kind(node) == DS_NODE_GROUP || ds_value_get_kind(node) == DS_NODE_LIST) {
    add_children(self, label, node);
    return NULL;
  }

  g_autofree char *text = ds_sheet_format_node(self, node);
  DsSheetRow *row = ds_sheet_add(self, choose_kind(node), label, text);

  compare(self, row, node);
  row->on = ds_value_get_boolean(node, NULL, FALSE);
  if (row->kind == DS_ROW_LINK)
    row->link.resource = (guint64)ds_value_get_int(node, NULL, 0);
  return row;
}

void
ds_sheet_add_rest(DsSheet *self, DsValue *group)
{
  if (group != NULL && ds_value_get_kind(group) == DS_NODE_MISSING) {
    g_autofree char *label = make_label(NULL, group, 0);

    ds_sheet_add_value(self, label, group, NULL);
  }
  add_children(self, NULL, group);
}

void
ds_sheet_add_fields(DsSheet *self, DsValue *group, const DsSheetField *fields)
{
  for (const DsSheetField *field = fields; field->path != NULL; field++) {
    DsSheetRow *row = ds_sheet_add_value(self, _(field->label), group, field->path);

    if (row == NULL || field->neutral == NULL || row->previous != NULL)
      continue;
    /* The text of a switch is translated. */
    if (g_str_equal(field->neutral,
                    row->kind == DS_ROW_SWITCH ? (row->on ? "On" : "Off") : row->text))
      row->unused = TRUE;
  }
}

void
ds_sheet_add_fields_if(DsSheet *self, gboolean in_effect, DsValue *group,
                       const DsSheetField *fields)
{
  guint first = self->rows->len;

  ds_sheet_add_fields(self, group, fields);
  if (!in_effect)
    ds_sheet_mark_unused(self, first);
}

DsSheetRow *
ds_sheet_add_formula(DsSheet *self, const char *label, DsValue *group, const char *paths,
                     DsSheetFormat format)
{
  g_auto(GStrv) names = g_strsplit(paths, " ", -1);
  g_auto(GStrv) now = g_new0(char *, g_strv_length(names) + 1);
  g_auto(GStrv) before = g_new0(char *, g_strv_length(names) + 1);

  for (guint i = 0; names[i] != NULL; i++) {
    DsValue *node = ds_value_lookup(group, names[i]);
    DsValue *previous = get_previous(self, node);

    if (ds_value_get_kind(node) == DS_NODE_MISSING)
      return NULL;
    now[i] = ds_sheet_format_node(self, node);
    before[i] = ds_sheet_format_node(self, previous != NULL ? previous : node);
  }

  g_autofree char *text = format(now);
  g_autofree char *previous_text = format(before);
  DsSheetRow *row = ds_sheet_add(self, DS_ROW_VALUE, label, text);

  row->changed = ds_sheet_take_all(self, group, paths);
  if (!g_str_equal(text, previous_text))
    row->previous = g_steal_pointer(&previous_text);
  return row;
}

char *
ds_sheet_format_list(char **texts)
{
  for (guint i = 1; texts[i] != NULL; i++)
    if (!g_str_equal(texts[i], texts[0]))
      return g_strjoinv(", ", texts);
  return g_strdup(texts[0]);
}

DsSheetRow *
ds_sheet_add_resource(DsSheet *self, const char *badge, const char *label, guint64 serial)
{
  const DsResource *resource = ds_capture_lookup_resource(self->capture, serial);
  DsSheetRow *row =
      ds_sheet_add(self, DS_ROW_SLOT, label, ds_capture_get_resource_title(self->capture, serial));

  row->badge = g_strdup(badge);
  if (resource == NULL)
    return row;
  row->link.resource = serial;
  row->detail = g_strdup(resource->summary);
  if (ds_resource_is_image(resource)) {
    row->image = ds_capture_get_resource_image(self->capture, serial, self->event->number);
    row->image.after = FALSE;
  }
  return row;
}

DsSheetRow *
ds_sheet_add_slot(DsSheet *self, const char *badge, const char *label, DsValue *group,
                  const char *path)
{
  DsValue *node = ds_value_lookup(group, path);
  DsSheetRow *row =
      ds_sheet_add_resource(self, badge, label, (guint64)ds_value_get_int(node, NULL, 0));

  if (ds_value_get_kind(node) != DS_NODE_MISSING)
    compare(self, row, ds_sheet_take(self, node, NULL));
  return row;
}

GPtrArray *
ds_sheet_select_rows(DsSheet *self, gboolean with_unused)
{
  GPtrArray *rows = g_ptr_array_new();
  DsSheetRow *waiting = NULL;

  for (guint i = 0; i < self->rows->len && rows->len < MAX_ROWS; i++) {
    DsSheetRow *row = g_ptr_array_index(self->rows, i);

    if (row->kind == DS_ROW_SECTION && (row->text == NULL || (row->unused && !with_unused))) {
      waiting = row;
    } else if (with_unused || !row->unused) {
      if (waiting != NULL && row->kind != DS_ROW_SECTION)
        g_ptr_array_add(rows, waiting);
      waiting = NULL;
      g_ptr_array_add(rows, row);
    }
  }
  return rows;
}

char *
ds_sheet_to_text(DsSheet *self, gboolean with_unused)
{
  g_autoptr(GPtrArray) rows = ds_sheet_select_rows(self, with_unused);
  GString *text = g_string_new(NULL);

  for (guint i = 0; i < rows->len; i++) {
    const DsSheetRow *row = g_ptr_array_index(rows, i);

    if (row->kind == DS_ROW_REGIONS)
      continue;
    g_string_append(text, row->kind == DS_ROW_SECTION ? "" : "  ");
    if (row->badge != NULL)
      g_string_append_printf(text, "[%s] ", row->badge);
    if (row->label != NULL)
      g_string_append_printf(text, row->text != NULL ? "%s: " : "%s", row->label);
    if (row->text != NULL)
      g_string_append(text, row->text);
    if (row->detail != NULL && *row->detail != '\0')
      g_string_append_printf(text, " (%s)", row->detail);
    g_string_append_c(text, '\n');
  }
  g_string_replace(text, "\u00a0", " ", 0);
  return g_string_free(text, FALSE);
}
