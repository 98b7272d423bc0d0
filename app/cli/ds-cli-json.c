/* Building and printing the JSON of a subcommand. */
#include "app/cli/ds-cli.h"

#include <math.h>
#include <stdio.h>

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

/* JSON-GLib 1.6 writes two things that are not JSON: U+001F as it is, and ".0" after an exponent
 * when a number has no point, as in 1e+20. */
static void
print_mended(const char *text)
{
  gboolean in_string = FALSE, in_exponent = FALSE;

  for (const char *at = text; *at; at++) {
    if (in_string && *at == '\\') {
      putchar_unlocked(*at++);
    } else if (*at == '"') {
      in_string = !in_string;
    } else if (*at == 0x1f) {
      printf("\\u001f");
      continue;
    } else if (in_exponent && *at == '.') {
      at++;
      continue;
    } else if (!in_string && !g_ascii_isdigit(*at) && *at != '+' && *at != '-') {
      in_exponent = *at == 'e';
    }
    putchar_unlocked(*at);
  }
  putchar_unlocked('\n');
}

void
ds_json_print(JsonBuilder *json)
{
  g_autoptr(JsonNode) root = json_builder_get_root(json);
  g_autofree char *text = json_to_string(root, isatty(STDOUT_FILENO));
  print_mended(text);
}
