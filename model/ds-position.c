#include "model/ds-position.h"

#include "model/ds-constants.h"
#include "model/ds-glsl.h"

#define MAX_NODES 512
#define MAX_DEPTH 64

typedef enum {
  CONSTANT,
  ATTRIBUTE,
  GATHER, /* a constructor or a swizzle */
  ADD,
  SUBTRACT,
  SCALE, /* component by component */
  DIVIDE,
  MINIMUM,
  MAXIMUM,
  TRANSFORM, /* as matrices */
} Operation;

/* Nodes come after their operands, so they are evaluated in order. NULL is an unknown value. */
typedef struct _Node Node;
struct _Node {
  Operation operation;
  guint columns, rows;
  double values[16];
  Node *operands[16];
  guint8 components[16]; /* of GATHER: which of each operand */
  guint attribute;
  gboolean integer; /* made of whole literals alone */
  gboolean needed;
};

struct _DsPosition {
  DsGeometry *geometry;
  Node nodes[MAX_NODES];
  guint n_nodes;
  Node *result;
};

typedef struct {
  DsPosition *position;
  DsValue *state;
  DsConstant *constants;
  GHashTable *variables; /* a name to its Node, or to NULL */
  GHashTable *shared;    /* the names that functions other than main() use */
  GHashTable *writers;   /* the functions that can write their arguments */
  char **at;
  guint depth;
} Parser;

static guint
size_of(const Node *node)
{
  return node->columns * node->rows;
}

static Node *
add_node(Parser *parser, Operation operation, guint columns, guint rows)
{
  DsPosition *self = parser->position;
  if (self->n_nodes == MAX_NODES)
    return NULL;
  self->nodes[self->n_nodes] = (Node){.operation = operation, .columns = columns, .rows = rows};
  return &self->nodes[self->n_nodes++];
}

static Node *
add_copy(Parser *parser, const Node *original)
{
  Node *node = add_node(parser, GATHER, 1, 1);
  return node ? memcpy(node, original, sizeof *node) : NULL;
}

static Node *
add_constant(Parser *parser, guint columns, guint rows, const double *values)
{
  Node *node = values ? add_node(parser, CONSTANT, columns, rows) : NULL;
  if (node)
    memcpy(node->values, values, size_of(node) * sizeof *values);
  return node;
}

static Node *
combine(Parser *parser, Operation operation, Node *a, Node *b)
{
  Node *node = NULL;

  if (!a || !b || (operation == DIVIDE && a->integer && b->integer))
    return NULL;
  if (operation == SCALE && size_of(a) > 1 && size_of(b) > 1 &&
      (a->columns > 1 || b->columns > 1)) {
    if (a->columns == 1 ? a->rows == b->rows : a->columns == b->rows)
      node = a->columns == 1 ? add_node(parser, TRANSFORM, 1, b->columns)
                             : add_node(parser, TRANSFORM, b->columns, a->rows);
  } else if (size_of(a) == 1 || size_of(b) == 1 || size_of(a) == size_of(b)) {
    const Node *larger = size_of(a) >= size_of(b) ? a : b;
    node = add_node(parser, operation, larger->columns, larger->rows);
  }
  if (node) {
    node->operands[0] = a;
    node->operands[1] = b;
    node->integer = a->integer && b->integer;
  }
  return node;
}

static gboolean
accept(Parser *parser, const char *token)
{
  gboolean found = g_str_equal(*parser->at, token);
  parser->at += found;
  return found;
}

/* Reads a name such as "vec3" or "mat4". */
static gboolean
parse_type(const char *name, guint *columns, guint *rows)
{
  if (g_str_equal(name, "float")) {
    *columns = *rows = 1;
    return TRUE;
  }
  if ((!g_str_has_prefix(name, "vec") && !g_str_has_prefix(name, "mat")) || name[3] < '2' ||
      name[3] > '4' || name[4])
    return FALSE;
  *rows = (guint)(name[3] - '0');
  *columns = name[0] == 'm' ? *rows : 1;
  return TRUE;
}

/* The columns of a matrix are attributes of their own, at the locations after its first. */
static Node *
read_attribute(Parser *parser, const char *name, guint columns, guint rows)
{
  DsGeometry *geometry = parser->position->geometry;
  const guint count = ds_geometry_get_n_attributes(geometry);
  const gsize length = strlen(name);
  Node whole = {.operation = GATHER, .columns = columns, .rows = rows};
  guint first = 0;

  for (; first < count; first++) {
    const char *other = ds_geometry_get_attribute(geometry, first)->name;
    if (strncmp(other, name, length) == 0 && (!other[length] || other[length] == '['))
      break;
  }
  for (guint column = 0; column < columns; column++) {
    const DsAttribute *source = ds_geometry_get_attribute(geometry, first + column);
    Node *node = source ? add_node(parser, ATTRIBUTE, 1, rows) : NULL;
    if (!node ||
        source->location != ds_geometry_get_attribute(geometry, first)->location + (int)column)
      return NULL;
    node->attribute = first + column;
    for (guint row = 0; row < rows; row++) {
      whole.operands[column * rows + row] = node;
      whole.components[column * rows + row] = (guint8)row;
    }
  }
  return add_copy(parser, &whole);
}

static Node *
read_matrix(Parser *parser, const char *path)
{
  DsValue *matrix = ds_value_lookup(parser->state, path);
  double values[16];

  for (guint i = 0; i < 16; i++)
    values[i] = ds_value_get_number(matrix, i);
  return ds_value_get_n_numbers(matrix) == 16 ? add_constant(parser, 4, 4, values) : NULL;
}

static void
bind_built_ins(Parser *parser)
{
  Node *model_view = read_matrix(parser, "vertex.modelview_matrix");
  Node *projection = read_matrix(parser, "vertex.projection_matrix");
  Node *both = combine(parser, SCALE, projection, model_view),
       *vertex = read_attribute(parser, "gl_Vertex", 1, 4);

  g_hash_table_insert(parser->variables, "gl_ModelViewMatrix", model_view);
  g_hash_table_insert(parser->variables, "gl_ProjectionMatrix", projection);
  g_hash_table_insert(parser->variables, "gl_ModelViewProjectionMatrix", both);
  g_hash_table_insert(parser->variables, "gl_Vertex", vertex);
  g_hash_table_insert(parser->variables, "ftransform", combine(parser, SCALE, both, vertex));
}

static Node *parse_sum(Parser *parser);

static Node *
parse_constructor(Parser *parser, guint columns, guint rows)
{
  Node gathered = {.operation = GATHER, .columns = columns, .rows = rows};
  guint count = 0;

  do {
    Node *argument = parse_sum(parser);
    if (!argument ||
        (argument->columns > 1 && (argument->columns != columns || argument->rows != rows)))
      return NULL;
    for (guint i = 0; i < size_of(argument) && count < size_of(&gathered); i++, count++) {
      gathered.operands[count] = argument;
      gathered.components[count] = (guint8)i;
    }
  } while (accept(parser, ","));
  for (guint i = 1; count == 1 && columns == 1 && i < rows; i++)
    gathered.operands[i] = gathered.operands[0];

  return gathered.operands[size_of(&gathered) - 1] && accept(parser, ")")
             ? add_copy(parser, &gathered)
             : NULL;
}

static Node *
parse_swizzle(Parser *parser, Node *vector)
{
  static const char letters[] = "xyzwrgbastpq";
  const char *name = *parser->at;
  const gsize length = strlen(name);

  if (vector->columns > 1 || length == 0 || length > 4 || strspn(name, letters) != length)
    return NULL;
  parser->at++;
  Node *node = add_node(parser, GATHER, 1, (guint)length);
  for (guint i = 0; node && i < length; i++) {
    node->operands[i] = vector;
    node->components[i] = (guint8)((strchr(letters, name[i]) - letters) % 4);
  }
  return node;
}

/* A uniform, or a member of a struct of them. */
static Node *
parse_uniform(Parser *parser, const char *name)
{
  g_autoptr(GString) path = g_string_new(name);
  DsConstant *found = ds_constant_lookup(parser->constants, name);

  while ((!found || found->kind != DS_CONSTANT_VALUE) && accept(parser, ".") && **parser->at) {
    g_string_append_printf(path, ".%s", *parser->at++);
    found = ds_constant_lookup(parser->constants, path->str);
  }
  if (!found || found->kind != DS_CONSTANT_VALUE || found->scalar != DS_SCALAR_F32)
    return NULL;
  return add_constant(parser, found->columns, found->rows, found->values);
}

static Node *
add_literal(Parser *parser, const char *token)
{
  char *suffix;
  const double whole = (double)g_ascii_strtoull(token, &suffix, 0);
  const gboolean integer = !*suffix || g_ascii_tolower(*suffix) == 'u';
  Node *node =
      add_constant(parser, 1, 1, (double[]){integer ? whole : g_ascii_strtod(token, NULL)});

  if (node)
    node->integer = integer;
  return node;
}

static Node *
parse_primary(Parser *parser)
{
  const char *token = *parser->at;
  gpointer variable;
  guint columns, rows;

  if (!*token)
    return NULL;
  parser->at++;
  if (g_str_equal(token, "(")) {
    Node *inner = parse_sum(parser);
    return accept(parser, ")") ? inner : NULL;
  }
  if (g_ascii_isdigit(*token) || (token[0] == '.' && token[1]))
    return add_literal(parser, token);
  if (parse_type(token, &columns, &rows))
    return accept(parser, "(") ? parse_constructor(parser, columns, rows) : NULL;
  if ((g_str_equal(token, "min") || g_str_equal(token, "max")) && accept(parser, "(")) {
    Node *a = parse_sum(parser), *b = accept(parser, ",") ? parse_sum(parser) : NULL;
    return accept(parser, ")") ? combine(parser, token[1] == 'i' ? MINIMUM : MAXIMUM, a, b) : NULL;
  }
  if (g_str_equal(token, "ftransform") && !(accept(parser, "(") && accept(parser, ")")))
    return NULL;
  if (g_hash_table_lookup_extended(parser->variables, token, NULL, &variable))
    return variable;
  return parse_uniform(parser, token);
}

static Node *
parse_factor(Parser *parser)
{
  const gboolean negated = accept(parser, "-");
  Node *node = ++parser->depth < MAX_DEPTH ? parse_primary(parser) : NULL;

  parser->depth--;
  while (node && accept(parser, "."))
    node = parse_swizzle(parser, node);
  return negated ? combine(parser, SUBTRACT, add_literal(parser, "0"), node) : node;
}

static Node *
parse_product(Parser *parser)
{
  Node *node = parse_factor(parser);
  while (node && (accept(parser, "*") || accept(parser, "/"))) {
    const Operation operation = parser->at[-1][0] == '*' ? SCALE : DIVIDE;
    node = combine(parser, operation, node, parse_factor(parser));
  }
  return node;
}

static Node *
parse_sum(Parser *parser)
{
  Node *node = parse_product(parser);
  while (node && (accept(parser, "+") || accept(parser, "-"))) {
    const Operation operation = parser->at[-1][0] == '+' ? ADD : SUBTRACT;
    node = combine(parser, operation, node, parse_product(parser));
  }
  return node;
}

/* Just past the ";" or "}" that ends the statement or definition at `at`. */
static char **
skip_statement(char **at)
{
  for (int depth = 0; **at; at++) {
    depth += (**at == '{' || **at == '(') - (**at == '}' || **at == ')');
    if (depth <= 0 && (**at == ';' || **at == '}'))
      return at + 1;
  }
  return at;
}

static gboolean
is_identifier(const char *token)
{
  return g_ascii_isalpha(*token) || *token == '_';
}

static gboolean
holds(char **from, char **to, const char *token)
{
  for (; from < to; from++)
    if (g_str_equal(*from, token))
      return TRUE;
  return FALSE;
}

/* Forgets each variable that the tokens may write. */
static void
forget_written(Parser *parser, char **from, char **to)
{
  static const char *const changes[] = {"=", "+=", "-=", "*=", "/=", "++", "--", "[", NULL};
  gboolean calls_write = holds(from, to, "modf") || holds(from, to, "frexp");

  for (char **at = from; at < to; at++)
    calls_write |= g_hash_table_contains(parser->writers, *at);
  for (char **at = from; at < to; at++) {
    char **next = at + 1;
    while (**next == '#' || g_str_equal(*next, ".") ||
           (is_identifier(*next) &&
            (next[-1][0] == '.' || (next[-1][0] == '#' && next[-2][0] == '.'))))
      next++;
    const gboolean passed = calls_write && (**next == ',' || **next == ')') &&
                            g_hash_table_contains(parser->variables, *at);
    if (is_identifier(*at) &&
        (passed || g_strv_contains(changes, *next) ||
         (at > from && (g_str_equal(at[-1], "++") || g_str_equal(at[-1], "--")))))
      g_hash_table_insert(parser->variables, *at, NULL);
  }
}

/* `whole` with the components that the swizzle `part` picks replaced by `value`. */
static Node *
replace_components(Parser *parser, Node *whole, const Node *part, Node *value)
{
  Node merged = {.operation = GATHER, .columns = 1, .rows = whole->rows};

  if (!value || size_of(value) != part->rows)
    return NULL;
  for (guint i = 0; i < whole->rows; i++) {
    merged.operands[i] = whole;
    merged.components[i] = (guint8)i;
  }
  for (guint i = 0; i < part->rows; i++) {
    merged.operands[part->components[i]] = value;
    merged.components[part->components[i]] = (guint8)i;
  }
  return add_copy(parser, &merged);
}

/* Reads what follows a variable's name in "= …", "+= …" or ".xy *= …", and returns its new value.
 */
static Node *
parse_assignment(Parser *parser, Node *old)
{
  static const char *const symbols[] = {
      [ADD] = "+=", [SUBTRACT] = "-=", [SCALE] = "*=", [DIVIDE] = "/="};
  Node *target = old && accept(parser, ".") ? parse_swizzle(parser, old) : old, *value = NULL;

  if (old && !target)
    return NULL;
  if (accept(parser, "=")) {
    value = parse_sum(parser);
  } else {
    Operation operation = ADD;
    while (operation <= DIVIDE && !accept(parser, symbols[operation]))
      operation++;
    value = operation <= DIVIDE ? combine(parser, operation, target, parse_sum(parser)) : NULL;
  }
  return target == old ? value : replace_components(parser, old, target, value);
}

/* False if the rest of main() may not run. */
static gboolean
follow_statement(Parser *parser, char **end)
{
  static const char *const qualifiers[] = {"const", "highp", "mediump", "lowp", "precise", NULL};
  char **start = parser->at;
  guint columns, rows;

  while (g_strv_contains(qualifiers, *parser->at))
    parser->at++;
  if (parse_type(*parser->at, &columns, &rows) && is_identifier(*++parser->at))
    g_hash_table_remove(parser->shared, *parser->at); /* no other function can see a local */

  char *name = *parser->at;
  Node *value = NULL;
  if (is_identifier(name) && !g_hash_table_contains(parser->shared, name)) {
    parser->at++;
    value = parse_assignment(parser, g_hash_table_lookup(parser->variables, name));
  }
  if (value && parser->at + 1 == end)
    g_hash_table_insert(parser->variables, name, value);
  else
    forget_written(parser, start, end);
  return !holds(start, end, "return");
}

/* Reads "in vec3 name;" and its like. */
static void
bind_attribute(Parser *parser, char **from, char **end)
{
  guint columns, rows;

  if (end - from >= 4 && end[-1][0] == ';' && parse_type(end[-3], &columns, &rows) &&
      (holds(from, end, "in") || holds(from, end, "attribute")) && !holds(from, end, DS_GLSL_DOUBT))
    g_hash_table_insert(parser->variables, end[-2], read_attribute(parser, end[-2], columns, rows));
}

static Node *
follow_shader(Parser *parser, GPtrArray *tokens)
{
  char **body = NULL;

  for (char **at = (char **)tokens->pdata, **end; **at; at = end) {
    end = skip_statement(at);
    if (end[-1][0] != '}' || !holds(at, end, ")")) {
      bind_attribute(parser, at, end);
    } else if (end - at > 5 && g_str_equal(at[0], "void") && g_str_equal(at[1], "main")) {
      for (body = at; body < end - 1 && **body != '{';)
        body++;
    } else { /* another function, which may write whatever it names */
      char **parenthesis = at + 1;
      while (parenthesis < end && **parenthesis != '(')
        parenthesis++;
      if (holds(at, end, "out") || holds(at, end, "inout"))
        g_hash_table_add(parser->writers, parenthesis[-1]);
      for (char **name = at; name < end; name++)
        g_hash_table_add(parser->shared, *name);
    }
  }
  if (!body || **body != '{')
    return NULL;

  for (parser->at = body + 1; **parser->at && **parser->at != '}';) {
    char **end = skip_statement(parser->at);
    if (holds(parser->at, end, DS_GLSL_DOUBT) && !holds(parser->at, end, "="))
      return NULL; /* a macro could hide any statement */
    if (!follow_statement(parser, end))
      return NULL;
    parser->at = end;
  }
  return g_hash_table_lookup(parser->variables, "gl_Position");
}

static void
mark_needed(DsPosition *self)
{
  self->result->needed = TRUE;
  for (guint i = self->n_nodes; i > 0; i--)
    for (guint j = 0; self->nodes[i - 1].needed && j < 16 && self->nodes[i - 1].operands[j]; j++)
      self->nodes[i - 1].operands[j]->needed = TRUE;
}

DsPosition *
ds_position_new(DsValue *state, DsGeometry *geometry)
{
  DsValue *shader = ds_pipeline_get_shader(state, DS_STAGE_VERTEX);
  const char *source = ds_value_get_string(shader, "source");

  if (ds_pipeline_get_shader(state, DS_STAGE_TESS_EVALUATION) ||
      ds_pipeline_get_shader(state, DS_STAGE_GEOMETRY) || ds_value_get_missing(state, "shaders") ||
      (shader && (!source || !ds_value_has_string(shader, "language", "glsl"))))
    return NULL;

  g_autoptr(DsPosition) self = g_new(DsPosition, 1);
  g_autoptr(DsConstant) constants = ds_constants_new(state, NULL);
  g_autoptr(GHashTable) variables = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GPtrArray) tokens = ds_glsl_tokenize(source);
  g_autoptr(GHashTable) shared = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) writers = g_hash_table_new(g_str_hash, g_str_equal);
  Parser parser = {self, state, constants, variables, shared, writers, NULL, 0};

  self->geometry = geometry;
  self->n_nodes = 0;
  bind_built_ins(&parser);
  self->result =
      shader ? follow_shader(&parser, tokens) : g_hash_table_lookup(variables, "ftransform");
  if (!self->result || self->result->columns != 1 || self->result->rows != 4)
    return NULL;
  mark_needed(self);
  return g_steal_pointer(&self);
}

void
ds_position_free(DsPosition *self)
{
  g_free(self);
}

static double
compute(const Node *node, guint index)
{
  if (node->operation == GATHER)
    return node->operands[index]->values[node->components[index]];

  const Node *a = node->operands[0], *b = node->operands[1];
  if (node->operation == TRANSFORM) {
    /* A vector on the left is a row. */
    const guint a_rows = a->columns == 1 ? 1 : a->rows, row = index % a_rows,
                column = index / a_rows;
    double sum = 0;
    for (guint k = 0; k < b->rows; k++)
      sum += a->values[k * a_rows + row] * b->values[column * b->rows + k];
    return sum;
  }

  const double x = a->values[size_of(a) > 1 ? index : 0], y = b->values[size_of(b) > 1 ? index : 0];
  switch (node->operation) {
  case ADD:
    return x + y;
  case SUBTRACT:
    return x - y;
  case SCALE:
    return x * y;
  case DIVIDE:
    return x / y;
  default:
    return node->operation == MINIMUM ? MIN(x, y) : MAX(x, y);
  }
}

gboolean
ds_position_evaluate(DsPosition *self, guint row, guint instance, double clip[4])
{
  for (Node *node = self->nodes; node < self->nodes + self->n_nodes; node++) {
    if (!node->needed || node->operation == CONSTANT)
      continue;
    if (node->operation == ATTRIBUTE) {
      if (!ds_geometry_get_value(self->geometry, node->attribute, row, instance, node->values))
        return FALSE;
      continue;
    }
    for (guint i = 0; i < size_of(node); i++)
      node->values[i] = compute(node, i);
  }
  memcpy(clip, self->result->values, 4 * sizeof *clip);
  return TRUE;
}
