#include "config.h"

#include "views/ds-source-view.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "views/ds-constant-row.h"

/* How many of the values in a struct or an array are shown with it. */
#define MAX_CHILDREN 4
#define MAX_EXPRESSION 200

struct _DsSourceView {
  GtkSourceView parent_instance;
  GtkTextTag *uniform_tag;
  GtkBox *tooltip;
  guint underline_source;
  char *source;
  DsCapture *capture;
  DsConstant *constants;
};

G_DEFINE_FINAL_TYPE(DsSourceView, ds_source_view, GTK_SOURCE_TYPE_VIEW)

static GtkTextBuffer *
get_buffer(DsSourceView *self)
{
  return gtk_text_view_get_buffer(GTK_TEXT_VIEW(self));
}

static gboolean
is_word(char c)
{
  return g_ascii_isalnum(c) || c == '_';
}

/* Widens the word at `at` to what selects it: in "lights[2].color.rgb", "color" gives
 * "lights[2].color" and "lights" gives "lights[2]". */
static char *
find_expression(const char *text, const char *at)
{
  const char *start = at, *end = at;
  int depth = 0;

  if (!is_word(*at))
    return NULL;
  while (is_word(*end))
    end++;
  for (; end - at < MAX_EXPRESSION && *end != '\0' && (depth > 0 || *end == '['); end++)
    depth += (*end == '[') - (*end == ']');
  for (depth = 0; start > text && at - start < MAX_EXPRESSION; start--) {
    char c = start[-1];

    if (depth == 0 && !is_word(c) && c != '.' && (c != ']' || is_word(*start)))
      break;
    depth += (c == ']') - (c == '[');
  }
  return g_strndup(start, end - start);
}

static DsConstant *
find_constant(DsSourceView *self, const char *text, const char *at)
{
  g_autofree char *expression = find_expression(text, at);

  if (expression == NULL || self->constants == NULL)
    return NULL;
  return ds_constant_lookup(self->constants, expression);
}

static DsConstant *
find_constant_at(DsSourceView *self, const GtkTextIter *iter)
{
  GtkTextIter start = *iter, end = *iter;

  gtk_text_iter_set_line_offset(&start, 0);
  if (!gtk_text_iter_ends_line(&end))
    gtk_text_iter_forward_to_line_end(&end);

  g_autofree char *line = gtk_text_iter_get_slice(&start, &end);

  return find_constant(self, line, line + gtk_text_iter_get_line_index(iter));
}

static gboolean
underline_uniforms(gpointer data)
{
  DsSourceView *self = data;
  GtkTextBuffer *buffer = get_buffer(self);
  GtkTextIter start, end;
  int offset = 0;

  self->underline_source = 0;
  gtk_text_buffer_get_bounds(buffer, &start, &end);
  gtk_text_buffer_remove_tag(buffer, self->uniform_tag, &start, &end);
  for (const char *at = self->source; *at != '\0';) {
    int length = 0;

    while (is_word(at[length]))
      length++;
    if (length > 0 && find_constant(self, self->source, at) != NULL) {
      gtk_text_buffer_get_iter_at_offset(buffer, &start, offset);
      gtk_text_buffer_get_iter_at_offset(buffer, &end, offset + length);
      gtk_text_buffer_apply_tag(buffer, self->uniform_tag, &start, &end);
    }
    at = length > 0 ? at + length : g_utf8_next_char(at);
    offset += MAX(length, 1);
  }
  return G_SOURCE_REMOVE;
}

static void
collect_values(const DsConstant *parent, GPtrArray *values)
{
  for (guint i = 0; i < parent->children->len && values->len <= MAX_CHILDREN; i++) {
    DsConstant *child = g_ptr_array_index(parent->children, i);

    if (child->children->len == 0)
      g_ptr_array_add(values, child);
    collect_values(child, values);
  }
}

static void
describe(DsSourceView *self, DsConstant *constant, GtkBox *box)
{
  g_autoptr(GPtrArray) values = g_ptr_array_new();
  GtkWidget *row = gtk_widget_get_first_child(GTK_WIDGET(box));

  g_ptr_array_add(values, constant);
  collect_values(constant, values);
  for (guint i = 0; i <= MAX_CHILDREN; i++, row = gtk_widget_get_next_sibling(row)) {
    if (row == NULL) {
      row = ds_constant_row_new();
      gtk_widget_set_margin_start(row, i > 0 ? 12 : 0);
      gtk_box_append(box, row);
    }
    gtk_widget_set_visible(row, i < values->len);
    if (i < values->len) {
      DsConstant *shown = g_ptr_array_index(values, i);
      gboolean inside = i > 0 && g_str_has_prefix(shown->path, constant->path);

      ds_constant_row_set(DS_CONSTANT_ROW(row), self->capture, shown,
                          shown->path + (inside ? strlen(constant->path) : 0));
    }
  }
}

gboolean
ds_source_view_describe_cursor(DsSourceView *self, GtkBox *box)
{
  GtkTextBuffer *buffer = get_buffer(self);
  DsConstant *constant;
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_mark(buffer, &iter, gtk_text_buffer_get_insert(buffer));
  constant = find_constant_at(self, &iter);
  if (constant == NULL && gtk_text_iter_backward_char(&iter))
    constant = find_constant_at(self, &iter);
  if (constant != NULL)
    describe(self, constant, box);
  return constant != NULL;
}

static gboolean
ds_source_view_query_tooltip(GtkWidget *widget, int x, int y, gboolean keyboard,
                             GtkTooltip *tooltip)
{
  DsSourceView *self = DS_SOURCE_VIEW(widget);
  GtkTextView *view = GTK_TEXT_VIEW(widget);
  DsConstant *constant;
  GtkTextIter iter;

  gtk_text_view_window_to_buffer_coords(view, GTK_TEXT_WINDOW_WIDGET, x, y, &x, &y);
  if (keyboard || !gtk_text_view_get_iter_at_position(view, &iter, NULL, x, y))
    return FALSE;
  constant = find_constant_at(self, &iter);
  if (constant == NULL)
    return FALSE;
  describe(self, constant, self->tooltip);
  gtk_tooltip_set_custom(tooltip, GTK_WIDGET(self->tooltip));
  return TRUE;
}

static gboolean
have_same_names(const DsConstant *a, const DsConstant *b)
{
  if (a == NULL || b == NULL || a->children->len != b->children->len)
    return a == b;
  for (guint i = 0; i < a->children->len; i++)
    if (!g_str_equal(((DsConstant *)g_ptr_array_index(a->children, i))->name,
                     ((DsConstant *)g_ptr_array_index(b->children, i))->name))
      return FALSE;
  return TRUE;
}

/* Put off, so that a source which is only passed on the way to another costs nothing. */
static void
queue_underlining(DsSourceView *self)
{
  g_clear_handle_id(&self->underline_source, g_source_remove);
  self->underline_source = g_timeout_add(100, underline_uniforms, self);
}

static void
on_text_changed(DsSourceView *self)
{
  g_clear_pointer(&self->source, g_free);
  g_object_get(get_buffer(self), "text", &self->source, NULL);
  queue_underlining(self);
}

void
ds_source_view_show(DsSourceView *self, const char *source, gboolean glsl, DsCapture *capture,
                    DsConstant *constants)
{
  GtkSourceLanguageManager *languages = gtk_source_language_manager_get_default();
  GtkTextBuffer *buffer = get_buffer(self);
  gboolean same_source = g_strcmp0(source, self->source) == 0;
  GtkTextIter start;

  if (!same_source || !have_same_names(constants, self->constants))
    queue_underlining(self);
  g_set_object(&self->capture, capture);
  if (constants != NULL)
    ds_constant_ref(constants);
  g_clear_pointer(&self->constants, ds_constant_unref);
  self->constants = constants;
  if (same_source)
    return;

  gtk_source_buffer_set_language(GTK_SOURCE_BUFFER(buffer),
                                 glsl ? gtk_source_language_manager_get_language(languages, "glsl")
                                      : NULL);
  gtk_text_buffer_set_text(buffer, source, -1);
  on_text_changed(self);
  gtk_text_buffer_get_start_iter(buffer, &start);
  gtk_text_buffer_place_cursor(buffer, &start);
  gtk_text_view_scroll_mark_onscreen(GTK_TEXT_VIEW(self), gtk_text_buffer_get_insert(buffer));
}

static void
follow_theme(DsSourceView *self)
{
  gboolean dark = adw_style_manager_get_dark(adw_style_manager_get_default());

  gtk_source_buffer_set_style_scheme(
      GTK_SOURCE_BUFFER(get_buffer(self)),
      gtk_source_style_scheme_manager_get_scheme(gtk_source_style_scheme_manager_get_default(),
                                                 dark ? "Adwaita-dark" : "Adwaita"));
}

static void
ds_source_view_constructed(GObject *object)
{
  static const GdkRGBA blue = {0.38f, 0.63f, 0.92f, 1};
  DsSourceView *self = DS_SOURCE_VIEW(object);

  G_OBJECT_CLASS(ds_source_view_parent_class)->constructed(object);
  g_object_set(self, "editable", FALSE, "monospace", TRUE, "show-line-numbers", TRUE, "tab-width",
               4, "left-margin", 6, "top-margin", 4, "bottom-margin", 4, "has-tooltip", TRUE,
               "accepts-tab", FALSE, NULL);
  gtk_text_buffer_set_enable_undo(get_buffer(self), FALSE);
  self->uniform_tag = gtk_text_buffer_create_tag(
      get_buffer(self), NULL, "underline", PANGO_UNDERLINE_SINGLE, "underline-rgba", &blue, NULL);
  g_signal_connect_object(adw_style_manager_get_default(), "notify::dark", G_CALLBACK(follow_theme),
                          self, G_CONNECT_SWAPPED);
  g_signal_connect_object(get_buffer(self), "changed", G_CALLBACK(on_text_changed), self,
                          G_CONNECT_SWAPPED);
  follow_theme(self);
}

static void
ds_source_view_dispose(GObject *object)
{
  DsSourceView *self = DS_SOURCE_VIEW(object);

  g_clear_handle_id(&self->underline_source, g_source_remove);
  g_clear_object(&self->tooltip);
  g_clear_object(&self->capture);
  g_clear_pointer(&self->constants, ds_constant_unref);
  g_clear_pointer(&self->source, g_free);
  G_OBJECT_CLASS(ds_source_view_parent_class)->dispose(object);
}

/* The key is not the window's, since it also saves a note. It never adds a line, even with nothing
 * to apply. */
static gboolean
apply_shader(GtkWidget *widget, GVariant *arguments, gpointer data)
{
  gtk_widget_activate_action(widget, "win.apply-shader", NULL);
  return TRUE;
}

static void
ds_source_view_class_init(DsSourceViewClass *klass)
{
  G_OBJECT_CLASS(klass)->constructed = ds_source_view_constructed;
  G_OBJECT_CLASS(klass)->dispose = ds_source_view_dispose;
  GTK_WIDGET_CLASS(klass)->query_tooltip = ds_source_view_query_tooltip;
}

static void
ds_source_view_init(DsSourceView *self)
{
  GtkEventController *keys = gtk_shortcut_controller_new();

  gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
  gtk_shortcut_controller_add_shortcut(
      GTK_SHORTCUT_CONTROLLER(keys),
      gtk_shortcut_new(gtk_keyval_trigger_new(GDK_KEY_Return, GDK_CONTROL_MASK),
                       gtk_callback_action_new(apply_shader, NULL, NULL)));
  gtk_widget_add_controller(GTK_WIDGET(self), keys);
  self->tooltip = GTK_BOX(g_object_ref_sink(gtk_box_new(GTK_ORIENTATION_VERTICAL, 2)));
  gtk_widget_set_size_request(GTK_WIDGET(self->tooltip), 260, -1);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("Shader source"), -1);
}
