#include "config.h"

#include "model/review/ds-anchor.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "model/ds-timeline.h"

/* Far beyond any image, and small enough that sums of two cannot overflow. */
#define MAX_NUMBER (1 << 29)

typedef enum {
  FIELD_TEXT,
  FIELD_OUTPUT,
  FIELD_INT,   /* an int, a guint or a gboolean */
  FIELD_INDEX, /* an int that is -1 for none */
  FIELD_SERIAL,
  FIELD_SECONDS,
  FIELD_KIND,
  FIELD_VIEW,
  FIELD_ASPECT,
  FIELD_STAGE,
} FieldType;

typedef struct {
  const char *key;
  FieldType type;
  gsize offset;
} Field;

#define AT(member) G_STRUCT_OFFSET(DsAnchor, member)

/* The keys are stored in sessions and references. A field that is zero is left out. */
static const Field fields[] = {
    {"on", FIELD_KIND, AT(kind)},
    {"run", FIELD_TEXT, AT(run)},
    {"capture", FIELD_TEXT, AT(capture)},
    {"event", FIELD_INT, AT(event)},
    {"view", FIELD_VIEW, AT(view.kind)},
    {"view-output", FIELD_OUTPUT, AT(view.output)},
    {"view-unit", FIELD_INDEX, AT(view.unit)},
    {"view-resource", FIELD_SERIAL, AT(view.resource)},
    {"view-part", FIELD_INT, AT(view.subresource)},
    {"view-aspect", FIELD_ASPECT, AT(view.aspect)},
    {"view-level", FIELD_INT, AT(view.level)},
    {"view-layer", FIELD_INT, AT(view.layer)},
    {"view-sample", FIELD_INDEX, AT(view.sample)},
    {"view-before", FIELD_INT, AT(view.before)},
    {"resource", FIELD_SERIAL, AT(resource)},
    {"stage", FIELD_STAGE, AT(stage)},
    {"image", FIELD_SERIAL, AT(image.resource)},
    {"aspect", FIELD_ASPECT, AT(image.aspect)},
    {"level", FIELD_INT, AT(image.level)},
    {"layer", FIELD_INT, AT(image.layer)},
    {"x", FIELD_INT, AT(area.x)},
    {"y", FIELD_INT, AT(area.y)},
    {"width", FIELD_INT, AT(area.width)},
    {"height", FIELD_INT, AT(area.height)},
    {"program", FIELD_SERIAL, AT(shader.program)},
    {"shader", FIELD_STAGE, AT(shader.stage)},
    {"rank", FIELD_INT, AT(shader.rank)},
    {"line", FIELD_INT, AT(shader.line)},
    {"constant", FIELD_TEXT, AT(constant)},
    {"surface", FIELD_INT, AT(surface)},
    {"frame", FIELD_SERIAL, AT(frame)},
    {"from", FIELD_SECONDS, AT(from)},
    {"to", FIELD_SECONDS, AT(to)},
};

static const char *const kind_names[DS_N_ANCHOR_KINDS] = {
    "session", "capture", "event", "pixel", "region", "line", "constant", "time", "frame"};

/* NULL past the last value. */
static const char *
name_value(FieldType type, guint value)
{
  static const char *const views[] = {"output", "input", "resource"};

  if (type == FIELD_KIND)
    return value < DS_N_ANCHOR_KINDS ? kind_names[value] : NULL;
  if (type == FIELD_VIEW)
    return value < G_N_ELEMENTS(views) ? views[value] : NULL;
  if (type == FIELD_ASPECT)
    return value <= DS_ASPECT_STENCIL ? ds_aspect_to_string(value) : NULL;
  return value < DS_N_STAGES ? ds_stage_get_id(value) : NULL;
}

const char *
ds_anchor_kind_to_string(DsAnchorKind kind)
{
  return kind_names[kind];
}

static int
compare_keys(gconstpointer a, gconstpointer b, gpointer data)
{
  return strcmp(a, b);
}

DsAnchor *
ds_anchor_new(DsAnchorKind kind)
{
  DsAnchor *self = g_new0(DsAnchor, 1);

  self->kind = kind;
  self->look = g_tree_new_full(compare_keys, NULL, g_free, g_free);
  return self;
}

DsAnchor *
ds_anchor_new_from_selection(DsAnchorKind kind, DsSelection *selection, const char *run)
{
  DsCapture *capture = ds_selection_get_capture(selection);
  DsAnchor *self = ds_anchor_new(kind);
  guint x, y;

  if (kind != DS_ANCHOR_SESSION)
    self->run = g_strdup(run);
  if (!capture || kind == DS_ANCHOR_SESSION || kind == DS_ANCHOR_TIME)
    return self;
  self->capture = g_strdup(ds_capture_get_info(capture)->uuid);
  self->event = ds_selection_get_event(selection);
  self->view = *ds_selection_get_view(selection);
  self->resource = ds_selection_get_resource(selection);
  self->stage = ds_selection_get_stage(selection);
  if ((ds_selection_get_pixel(selection, &x, &y) || kind == DS_ANCHOR_REGION) &&
      ds_selection_get_image(selection, &self->image))
    self->area = (DsRect){(int)x, (int)y, 1, 1};
  return self;
}

void
ds_anchor_select(const DsAnchor *self, DsSelection *selection)
{
  if (self->event)
    ds_selection_set_event(selection, self->event);
  ds_selection_set_view(selection, &self->view);
  ds_selection_set_resource(selection, self->resource);
  ds_selection_set_stage(selection,
                         self->kind == DS_ANCHOR_LINE ? self->shader.stage : self->stage);
  if (self->area.width > 0 && self->kind != DS_ANCHOR_REGION)
    ds_selection_set_pixel(selection, (guint)self->area.x, (guint)self->area.y);
  else
    ds_selection_clear_pixel(selection);
}

DsAnchor *
ds_anchor_copy(const DsAnchor *self)
{
  DsAnchor *copy = ds_anchor_new(self->kind);
  GTree *look = copy->look;

  *copy = *self;
  copy->run = g_strdup(self->run);
  copy->capture = g_strdup(self->capture);
  copy->constant = g_strdup(self->constant);
  copy->look = look;
  for (GTreeNode *node = g_tree_node_first(self->look); node; node = g_tree_node_next(node))
    ds_anchor_set_look(copy, g_tree_node_key(node), g_tree_node_value(node));
  return copy;
}

void
ds_anchor_free(DsAnchor *self)
{
  g_free(self->run);
  g_free(self->capture);
  g_free(self->constant);
  g_tree_unref(self->look);
  g_free(self);
}

static char *
format_field(const Field *field, const void *at)
{
  switch (field->type) {
  case FIELD_TEXT:
    return g_strdup(*(char *const *)at);
  case FIELD_OUTPUT:
    return *(const char *)at ? g_strdup(at) : NULL;
  case FIELD_INT:
  case FIELD_INDEX:
    return *(const int *)at ? g_strdup_printf("%d", *(const int *)at) : NULL;
  case FIELD_SERIAL:
    return *(const guint64 *)at ? g_strdup_printf("%" G_GUINT64_FORMAT, *(const guint64 *)at)
                                : NULL;
  case FIELD_SECONDS:
    return *(const double *)at != 0 ? ds_number_to_string(*(const double *)at, DS_SCALAR_F64)
                                    : NULL;
  default:
    return *(const guint *)at || field->type == FIELD_KIND
               ? g_strdup(name_value(field->type, *(const guint *)at))
               : NULL;
  }
}

static void
append_pair(GString *text, const char *key, const char *value)
{
  if (text->len > 0)
    g_string_append_c(text, '&');
  g_string_append_uri_escaped(text, key, NULL, FALSE);
  g_string_append_c(text, '=');
  g_string_append_uri_escaped(text, value, ",", FALSE);
}

char *
ds_anchor_to_string(const DsAnchor *self)
{
  GString *text = g_string_new(NULL);

  for (gsize i = 0; i < G_N_ELEMENTS(fields); i++) {
    g_autofree char *value = format_field(&fields[i], (const char *)self + fields[i].offset);
    if (value)
      append_pair(text, fields[i].key, value);
  }
  for (GTreeNode *node = g_tree_node_first(self->look); node; node = g_tree_node_next(node))
    append_pair(text, g_tree_node_key(node), g_tree_node_value(node));
  return g_string_free(text, FALSE);
}

static gboolean
parse_double(const char *text, double *value)
{
  char *end = NULL;

  *value = g_ascii_strtod(text, &end);
  return end != text && *end == '\0' && isfinite(*value);
}

static gboolean
parse_field(const Field *field, const char *text, void *at)
{
  gint64 number = 0;

  switch (field->type) {
  case FIELD_TEXT:
    *(char **)at = g_strdup(text);
    return TRUE;
  case FIELD_OUTPUT:
    return g_strlcpy(at, text, sizeof((DsView){0}.output)) < sizeof((DsView){0}.output);
  case FIELD_INT:
  case FIELD_INDEX:
    if (!g_ascii_string_to_signed(text, 10, field->type == FIELD_INDEX ? -1 : 0, MAX_NUMBER,
                                  &number, NULL))
      return FALSE;
    *(int *)at = (int)number;
    return TRUE;
  case FIELD_SERIAL:
    return g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, at, NULL);
  case FIELD_SECONDS:
    return parse_double(text, at) && *(double *)at >= 0 && *(double *)at <= MAX_NUMBER;
  default:
    for (guint value = 0; name_value(field->type, value); value++) {
      *(guint *)at = value;
      if (g_str_equal(name_value(field->type, value), text))
        return TRUE;
    }
    return FALSE;
  }
}

static gboolean
has_its_subject(const DsAnchor *self)
{
  switch (self->kind) {
  case DS_ANCHOR_SESSION:
    return TRUE;
  case DS_ANCHOR_CAPTURE:
    return self->capture != NULL;
  case DS_ANCHOR_TIME:
  case DS_ANCHOR_FRAME:
    return self->run && self->from <= self->to;
  case DS_ANCHOR_EVENT:
    return self->capture && self->event;
  case DS_ANCHOR_LINE:
    return self->capture && self->event && self->shader.line;
  case DS_ANCHOR_CONSTANT:
    return self->capture && self->event && self->constant;
  default:
    return self->capture && self->event && self->area.width && self->area.height;
  }
}

DsAnchor *
ds_anchor_parse(const char *text, GError **error)
{
  g_autoptr(GHashTable) pairs = g_uri_parse_params(text, -1, "&", G_URI_PARAMS_NONE, NULL);
  g_autoptr(DsAnchor) self = ds_anchor_new(DS_ANCHOR_SESSION);
  GHashTableIter iter;
  gpointer key, value;

  for (gsize i = 0; pairs && i < G_N_ELEMENTS(fields); i++) {
    const char *given = g_hash_table_lookup(pairs, fields[i].key);

    if (given && !parse_field(&fields[i], given, (char *)self + fields[i].offset)) {
      g_set_error(error, DS_ERROR, DS_ERROR_INVALID, _("The reference’s “%s” cannot be “%s”"),
                  fields[i].key, given);
      return NULL;
    }
  }
  if (!pairs || !g_hash_table_contains(pairs, "on") || !has_its_subject(self)) {
    g_set_error_literal(error, DS_ERROR, DS_ERROR_INVALID,
                        _("The reference is incomplete; it may have been cut short"));
    return NULL;
  }
  for (g_hash_table_iter_init(&iter, pairs); g_hash_table_iter_next(&iter, &key, &value);)
    if (strchr(key, '.'))
      ds_anchor_set_look(self, key, value);
  return g_steal_pointer(&self);
}

void
ds_anchor_set_look(DsAnchor *self, const char *key, const char *value)
{
  g_tree_replace(self->look, g_strdup(key), g_strdup(value));
}

void
ds_anchor_set_look_number(DsAnchor *self, const char *key, double value)
{
  g_tree_replace(self->look, g_strdup(key), ds_number_to_string(value, DS_SCALAR_F64));
}

const char *
ds_anchor_get_look(const DsAnchor *self, const char *key)
{
  return g_tree_lookup(self->look, key);
}

double
ds_anchor_get_look_number(const DsAnchor *self, const char *key, double fallback)
{
  const char *text = ds_anchor_get_look(self, key);
  double value = 0;

  return text && parse_double(text, &value) ? value : fallback;
}

void
ds_anchor_set_display(DsAnchor *self, const DsDisplay *display)
{
  ds_anchor_set_look_number(self, "image.channels", display->channels);
  ds_anchor_set_look_number(self, "image.transfer", display->transfer);
  ds_anchor_set_look_number(self, "image.auto-fit", display->auto_fit);
  ds_anchor_set_look_number(self, "image.black", display->black);
  ds_anchor_set_look_number(self, "image.white", display->white);
}

void
ds_anchor_get_display(const DsAnchor *self, DsDisplay *display)
{
  double channels = ds_anchor_get_look_number(self, "image.channels", display->channels);
  double transfer = ds_anchor_get_look_number(self, "image.transfer", display->transfer);
  double black = ds_anchor_get_look_number(self, "image.black", display->black);
  double white = ds_anchor_get_look_number(self, "image.white", display->white);

  display->channels = (DsChannels)CLAMP(channels, 1, DS_CHANNELS_RGBA);
  display->transfer = (DsTransfer)CLAMP(transfer, 0, DS_TRANSFER_ENCODE);
  display->auto_fit = ds_anchor_get_look_number(self, "image.auto-fit", display->auto_fit) != 0;
  if (black < white) {
    display->black = black;
    display->white = white;
  }
}

static char *
describe_time(const DsAnchor *self)
{
  double step = CLAMP((self->to - self->from) / 10, 0.001, 0.1);
  g_autofree char *from = ds_timeline_format_time(self->from, step);
  g_autofree char *to = ds_timeline_format_time(self->to, step);

  return g_strdup_printf(_("Time %s to %s"), from, to);
}

char *
ds_anchor_describe(const DsAnchor *self, guint capture)
{
  const DsRect *area = &self->area;

  switch (self->kind) {
  case DS_ANCHOR_CAPTURE:
    return capture ? g_strdup_printf(_("Capture %u"), capture) : g_strdup(C_("noun", "Capture"));
  case DS_ANCHOR_EVENT:
    return g_strdup_printf(_("Event %u"), self->event);
  case DS_ANCHOR_PIXEL:
    return g_strdup_printf(_("Pixel %d, %d at event %u"), area->x, area->y, self->event);
  case DS_ANCHOR_REGION:
    return g_strdup_printf(_("Region %d×%d from %d, %d at event %u"), area->width, area->height,
                           area->x, area->y, self->event);
  case DS_ANCHOR_LINE:
    /* Translators: %s is a shader stage, such as “Fragment”. */
    return g_strdup_printf(_("%s shader, line %u at event %u"),
                           ds_stage_get_title(self->shader.stage), self->shader.line, self->event);
  case DS_ANCHOR_CONSTANT:
    return g_strdup_printf(_("Constant %s at event %u"), self->constant, self->event);
  case DS_ANCHOR_TIME:
    return describe_time(self);
  case DS_ANCHOR_FRAME:
    return g_strdup_printf(_("Frame %llu"), (unsigned long long)self->frame);
  default:
    return g_strdup(_("Whole session"));
  }
}

const char *
ds_shader_line_find_source(const DsShaderLine *self, DsValue *state, guint64 *program)
{
  DsValue *shaders = ds_value_lookup(state, "shaders");
  guint rank = 0;

  for (guint i = 0; i < ds_value_get_n_children(shaders); i++) {
    DsValue *shader = ds_value_get_child(shaders, i);

    if (!ds_value_has_string(shader, "stage", ds_stage_get_id(self->stage)) || rank++ != self->rank)
      continue;
    if (program)
      *program = (guint64)ds_value_get_int(shader, "program", (gint64)*program);
    return ds_value_get_string(shader, "source");
  }
  return NULL;
}

gboolean
ds_anchor_is_in_image(const DsAnchor *self, const DsImageRef *image)
{
  return (self->kind == DS_ANCHOR_PIXEL || self->kind == DS_ANCHOR_REGION) &&
         self->image.resource == image->resource && self->image.aspect == image->aspect &&
         self->image.level == image->level && self->image.layer == image->layer;
}

gboolean
ds_is_reference(const char *text)
{
  return g_str_has_prefix(text, DS_REFERENCE_SCHEME "://");
}

char *
ds_reference_format(const char *path, const DsAnchor *anchor)
{
  g_autofree char *escaped = g_uri_escape_string(path ? path : "", "/", FALSE);
  g_autofree char *query = ds_anchor_to_string(anchor);

  return g_strconcat(DS_REFERENCE_SCHEME "://", escaped, "?", query, NULL);
}

DsAnchor *
ds_reference_parse(const char *text, char **path, GError **error)
{
  g_autofree char *trimmed = g_strstrip(g_strdup(text));
  const char *query = strchr(trimmed, '?');
  g_autofree char *file =
      ds_is_reference(trimmed) && query
          ? g_uri_unescape_segment(trimmed + strlen(DS_REFERENCE_SCHEME "://"), query, NULL)
          : NULL;

  if (!file || (*file != '\0' && *file != '/')) {
    g_set_error_literal(error, DS_ERROR, DS_ERROR_INVALID,
                        _("That is not a reference; one looks like “drawscope:///FILE?on=…”"));
    return NULL;
  }

  DsAnchor *anchor = ds_anchor_parse(query + 1, error);
  if (anchor && path)
    *path = g_steal_pointer(&file);
  return anchor;
}
