/* Reads a buffer's bytes as rows of typed fields. */
#include "config.h"

#include <glib/gi18n-lib.h>

#include "model/ds-buffer-view.h"
#include "model/ds-vertex-format.h"

#define MAX_FIELDS 256
#define MAX_COMPONENTS 16
#define MAX_PADDING (1 << 24)

static const struct {
  const char *name;
  DsScalar scalar;
  enum {
    PLAIN,
    NORMALIZED,
    HEXADECIMAL,
    VECTOR,
    MATRIX
  } form;
} types[] = {
    {"float", DS_SCALAR_F32, PLAIN},
    {"double", DS_SCALAR_F64, PLAIN},
    {"half", DS_SCALAR_F16, PLAIN},
    {"int", DS_SCALAR_I32, PLAIN},
    {"uint", DS_SCALAR_U32, PLAIN},
    {"bool", DS_SCALAR_U32, PLAIN},
    {"vec", DS_SCALAR_F32, VECTOR},
    {"dvec", DS_SCALAR_F64, VECTOR},
    {"ivec", DS_SCALAR_I32, VECTOR},
    {"uvec", DS_SCALAR_U32, VECTOR},
    {"bvec", DS_SCALAR_U32, VECTOR},
    {"mat", DS_SCALAR_F32, MATRIX},
    {"dmat", DS_SCALAR_F64, MATRIX},
    {"u8", DS_SCALAR_U8, PLAIN},
    {"i8", DS_SCALAR_I8, PLAIN},
    {"u16", DS_SCALAR_U16, PLAIN},
    {"i16", DS_SCALAR_I16, PLAIN},
    {"u32", DS_SCALAR_U32, PLAIN},
    {"i32", DS_SCALAR_I32, PLAIN},
    {"u64", DS_SCALAR_U64, PLAIN},
    {"i64", DS_SCALAR_I64, PLAIN},
    {"f16", DS_SCALAR_F16, PLAIN},
    {"f32", DS_SCALAR_F32, PLAIN},
    {"f64", DS_SCALAR_F64, PLAIN},
    {"unorm8", DS_SCALAR_U8, NORMALIZED},
    {"snorm8", DS_SCALAR_I8, NORMALIZED},
    {"unorm16", DS_SCALAR_U16, NORMALIZED},
    {"snorm16", DS_SCALAR_I16, NORMALIZED},
    {"hex8", DS_SCALAR_U8, HEXADECIMAL},
    {"hex16", DS_SCALAR_U16, HEXADECIMAL},
    {"hex32", DS_SCALAR_U32, HEXADECIMAL},
};

/* 0 unless `text` is a number from 1 to `limit`. */
static guint
parse_count(const char *text, guint limit)
{
  guint64 count = 0;
  return g_ascii_string_to_unsigned(text, 10, 1, limit, &count, NULL) ? (guint)count : 0;
}

static gboolean
parse_type(const char *text, DsBufferField *field)
{
  for (guint i = 0; i < G_N_ELEMENTS(types); i++) {
    if (!g_str_has_prefix(text, types[i].name))
      continue;
    const char *rest = text + strlen(types[i].name);
    guint count = 1, repeat = 1;

    if (types[i].form >= VECTOR) {
      if (*rest < '2' || *rest > '4')
        continue;
      count = (guint)(*rest++ - '0');
      repeat = types[i].form == MATRIX ? count : 1;
    }
    if (*rest)
      repeat = *rest == 'x' ? parse_count(rest + 1, MAX_COMPONENTS / count) : 0;
    if (repeat == 0)
      continue;
    field->scalar = types[i].scalar;
    field->components = count * repeat;
    field->normalized = types[i].form == NORMALIZED;
    field->hexadecimal = types[i].form == HEXADECIMAL;
    return TRUE;
  }
  return FALSE;
}

static gboolean
add_field(DsBufferLayout *self, char *text, GError **error)
{
  char *name = text + strcspn(text, " \t\n");
  DsBufferField field = {.offset = self->stride};

  if (*name)
    *name++ = '\0';
  if (g_str_has_prefix(text, "pad") && parse_count(text + 3, MAX_PADDING)) {
    self->stride += parse_count(text + 3, MAX_PADDING);
    return TRUE;
  }
  if (!parse_type(text, &field)) {
    g_set_error(error, DS_ERROR, DS_ERROR_INVALID,
                _("“%s” is not a type; try float, vec3, uint, f16x2, unorm8x4, hex32 or pad4"),
                text);
    return FALSE;
  }
  field.name = g_strdup(*g_strstrip(name) ? name : text);
  self->stride += field.components * ds_scalar_size(field.scalar);
  g_array_append_val(self->fields, field);
  return TRUE;
}

static void
clear_field(gpointer field)
{
  g_free(((DsBufferField *)field)->name);
}

DsBufferLayout *
ds_buffer_layout_parse(const char *text, GError **error)
{
  g_autoptr(DsBufferLayout) self = g_new0(DsBufferLayout, 1);
  g_auto(GStrv) parts = g_strsplit_set(text, ",;", -1);

  self->fields = g_array_new(FALSE, FALSE, sizeof(DsBufferField));
  g_array_set_clear_func(self->fields, clear_field);
  for (char **part = parts; *part; part++)
    if (*g_strstrip(*part) && !add_field(self, *part, error))
      return NULL;
  if (self->fields->len == 0 || self->fields->len > MAX_FIELDS) {
    g_set_error(error, DS_ERROR, DS_ERROR_INVALID,
                _("A layout has from 1 to %d fields, as in “vec3 position, vec2 uv”"), MAX_FIELDS);
    return NULL;
  }
  return g_steal_pointer(&self);
}

void
ds_buffer_layout_free(DsBufferLayout *self)
{
  g_array_unref(self->fields);
  g_free(self);
}

gsize
ds_buffer_layout_count_rows(const DsBufferLayout *self, GBytes *data)
{
  return data ? (g_bytes_get_size(data) + self->stride - 1) / self->stride : 0;
}

gboolean
ds_buffer_layout_read(const DsBufferLayout *self, GBytes *data, gsize row, guint field,
                      guint component, double *value)
{
  if (field >= self->fields->len || row >= ds_buffer_layout_count_rows(self, data))
    return FALSE;

  const DsBufferField *type = &g_array_index(self->fields, DsBufferField, field);
  const gsize size = ds_scalar_size(type->scalar);
  const void *bytes =
      g_bytes_get_region(data, size, row * self->stride + type->offset + component * size, 1);
  if (!bytes || component >= type->components)
    return FALSE;
  *value = ds_scalar_read(type->scalar, bytes, 0);
  if (type->normalized)
    *value = ds_scalar_normalize(type->scalar, *value);
  return TRUE;
}

char *
ds_buffer_layout_format(const DsBufferLayout *self, GBytes *data, gsize row, guint field)
{
  GString *text = g_string_new(NULL);
  double value;

  for (guint i = 0; ds_buffer_layout_read(self, data, row, field, i, &value); i++) {
    const DsBufferField *type = &g_array_index(self->fields, DsBufferField, field);
    g_string_append(text, i == 0 ? "" : type->hexadecimal ? " " : ", ");
    if (type->hexadecimal)
      g_string_append_printf(text, "%0*x", 2 * (int)ds_scalar_size(type->scalar), (guint)value);
    else
      ds_number_append(text, value, type->normalized ? DS_SCALAR_F16 : type->scalar);
  }
  return g_string_free(text, FALSE);
}
