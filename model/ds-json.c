#include "model/ds-json.h"

#include <math.h>

static JsonBuilder *
member(JsonBuilder *json, const char *name)
{
  return name ? json_builder_set_member_name(json, name) : json;
}

void
ds_json_null(JsonBuilder *json, const char *name)
{
  json_builder_add_null_value(member(json, name));
}

void
ds_json_string(JsonBuilder *json, const char *name, const char *value)
{
  g_autofree char *valid = value ? g_utf8_make_valid(value, -1) : NULL;
  if (valid)
    json_builder_add_string_value(member(json, name), valid);
  else
    ds_json_null(json, name);
}

void
ds_json_int(JsonBuilder *json, const char *name, gint64 value)
{
  json_builder_add_int_value(member(json, name), value);
}

void
ds_json_double(JsonBuilder *json, const char *name, double value)
{
  if (isnan(value))
    ds_json_string(json, name, "NaN");
  else if (isinf(value))
    ds_json_string(json, name, value < 0 ? "-Infinity" : "Infinity");
  else if (value == trunc(value) && fabs(value) < 0x1p63)
    ds_json_int(json, name, (gint64)value);
  else
    json_builder_add_double_value(member(json, name), value);
}

void
ds_json_boolean(JsonBuilder *json, const char *name, gboolean value)
{
  json_builder_add_boolean_value(member(json, name), value);
}

void
ds_json_begin_array(JsonBuilder *json, const char *name)
{
  json_builder_begin_array(member(json, name));
}

void
ds_json_begin_object(JsonBuilder *json, const char *name)
{
  json_builder_begin_object(member(json, name));
}

void
ds_json_count(JsonBuilder *json, const char *name, gint64 count)
{
  if (count < 0)
    ds_json_null(json, name);
  else
    ds_json_int(json, name, count);
}

void
ds_json_figure(JsonBuilder *json, const char *name, double figure)
{
  if (isfinite(figure))
    ds_json_double(json, name, figure);
  else
    ds_json_null(json, name);
}

void
ds_json_numbers(JsonBuilder *json, const char *name, const double *numbers, guint count)
{
  ds_json_begin_array(json, name);
  for (guint i = 0; i < count; i++)
    ds_json_double(json, NULL, numbers[i]);
  json_builder_end_array(json);
}

void
ds_json_members(JsonBuilder *json, DsValue *group)
{
  if (ds_value_get_missing(group, NULL))
    ds_json_string(json, "missing", ds_value_get_missing(group, NULL));
  for (guint i = 0; i < ds_value_get_n_children(group); i++) {
    DsValue *child = ds_value_get_child(group, i);
    ds_json_value(json, ds_value_get_name(child), child);
  }
}

static void
add_blob(JsonBuilder *json, const char *name, DsValue *value)
{
  const DsHash *hash = ds_value_get_hash(value, NULL);
  char hex[2 * sizeof hash->bytes + 1];

  for (gsize i = 0; i < sizeof hash->bytes; i++)
    g_snprintf(hex + 2 * i, 3, "%02x", hash->bytes[i]);
  ds_json_begin_object(json, name);
  ds_json_string(json, "blob", hex);
  ds_json_count(json, "size", ds_value_get_int(value, NULL, -1));
  json_builder_end_object(json);
}

void
ds_json_value(JsonBuilder *json, const char *name, DsValue *value)
{
  const char *text = ds_value_get_string(value, NULL);

  switch (value ? ds_value_get_kind(value) : 0) {
  case 0:
    ds_json_null(json, name);
    break;
  case DS_NODE_GROUP:
  case DS_NODE_MISSING:
    ds_json_begin_object(json, name);
    ds_json_members(json, value);
    json_builder_end_object(json);
    break;
  case DS_NODE_LIST:
  case DS_NODE_ARRAY:
    ds_json_begin_array(json, name);
    for (guint i = 0; i < ds_value_get_n_children(value); i++)
      ds_json_value(json, NULL, ds_value_get_child(value, i));
    for (guint i = 0; i < ds_value_get_n_numbers(value); i++)
      ds_json_double(json, NULL, ds_value_get_number(value, i));
    json_builder_end_array(json);
    break;
  case DS_NODE_BLOB:
  case DS_NODE_LINK:
    add_blob(json, name, value);
    break;
  case DS_NODE_BOOL:
    ds_json_boolean(json, name, ds_value_get_boolean(value, NULL, FALSE));
    break;
  case DS_NODE_FLOAT:
  case DS_NODE_DOUBLE:
    ds_json_double(json, name, ds_value_get_double(value, NULL, 0));
    break;
  default:
    if (text && (*text || ds_value_get_kind(value) == DS_NODE_STRING))
      ds_json_string(json, name, text);
    else
      ds_json_int(json, name, ds_value_get_int(value, NULL, 0));
  }
}

/* JSON-GLib 1.6 writes two things that are not JSON: U+001F as it is, and ".0" after an exponent
 * when a number has no point, as in 1e+20. */
char *
ds_json_to_text(JsonNode *root, gboolean pretty)
{
  g_autofree char *text = json_to_string(root, pretty);
  GString *mended = g_string_sized_new(strlen(text));
  gboolean in_string = FALSE, in_exponent = FALSE;

  for (const char *at = text; *at; at++) {
    if (in_string && *at == '\\') {
      g_string_append_c(mended, *at++);
    } else if (*at == '"') {
      in_string = !in_string;
    } else if (*at == 0x1f) {
      g_string_append(mended, "\\u001f");
      continue;
    } else if (in_exponent && *at == '.') {
      at++;
      continue;
    } else if (!in_string && !g_ascii_isdigit(*at) && *at != '+' && *at != '-') {
      in_exponent = *at == 'e';
    }
    g_string_append_c(mended, *at);
  }
  return g_string_free(mended, FALSE);
}
