#include "model/ds-glsl.h"

#include <string.h>

/* In order: a nested region is in the greater of its own state and its parent's. */
typedef enum {
  ACTIVE,
  DOUBTFUL,
  EXCLUDED,
} Region;

typedef struct {
  Region parent;
  Region own;
  gboolean decided; /* an earlier branch is certainly taken */
  gboolean doubted; /* an earlier branch may be */
} Conditional;

typedef struct {
  GPtrArray *tokens;
  GHashTable *macros; /* a name to the Region that defined it, plus one */
  GArray *conditionals;
  gboolean keep_macro_bodies;
} Scanner;

static gboolean
is_word(char character)
{
  return g_ascii_isalnum(character) || character == '_';
}

static gsize
measure_token(const char *text)
{
  const char *end = text + 1;

  if (g_ascii_isdigit(*text) || (*text == '.' && g_ascii_isdigit(text[1]))) {
    while (is_word(*end) || *end == '.' ||
           ((*end == '-' || *end == '+') && g_ascii_tolower(end[-1]) == 'e'))
      end++;
  } else if (is_word(*text)) {
    while (is_word(*end))
      end++;
  } else if (strchr("+-*/%<>=!&|^", *text) && (*end == '=' || *end == *text)) {
    end++;
  }
  return (gsize)(end - text);
}

/* Reads the tokens up to the end of a line, which a comment or a backslash can put off. */
static const char *
read_line(const char *at, GPtrArray *words)
{
  while (*at && *at != '\n') {
    if (at[0] == '/' && at[1] == '/') {
      at += strcspn(at, "\n");
    } else if (at[0] == '/' && at[1] == '*') {
      const char *end = strstr(at + 2, "*/");
      at = end ? end + 2 : at + strlen(at);
    } else if (*at == '\\') {
      at += 1 + (at[1] == '\r');
      at += *at == '\n';
    } else if (g_ascii_isspace(*at)) {
      at++;
    } else {
      gsize length = measure_token(at);
      g_ptr_array_add(words, g_strndup(at, length));
      at += length;
    }
  }
  return *at ? at + 1 : at;
}

static Conditional *
innermost(Scanner *scanner)
{
  return &g_array_index(scanner->conditionals, Conditional, scanner->conditionals->len - 1);
}

static Region
current_region(Scanner *scanner)
{
  return MAX(innermost(scanner)->parent, innermost(scanner)->own);
}

static Region
test_defined(Scanner *scanner, const char *name, gboolean wanted)
{
  const guint defined = GPOINTER_TO_UINT(g_hash_table_lookup(scanner->macros, name));

  if (defined == DOUBTFUL + 1 || g_str_has_prefix(name, "GL_") || g_str_has_prefix(name, "__"))
    return DOUBTFUL;
  return (defined == ACTIVE + 1) == wanted ? ACTIVE : EXCLUDED;
}

static Region
test_condition(Scanner *scanner, const char *directive, char **words, guint count)
{
  if (g_str_equal(directive, "else"))
    return ACTIVE;
  if (count == 1 && g_str_has_suffix(directive, "def"))
    return test_defined(scanner, words[0], g_str_equal(directive, "ifdef"));
  if (count == 4 && g_str_equal(words[0], "defined") && g_str_equal(words[1], "("))
    return test_defined(scanner, words[2], TRUE);
  if (count == 1 && (g_str_equal(words[0], "0") || g_str_equal(words[0], "1")))
    return words[0][0] == '1' ? ACTIVE : EXCLUDED;
  return DOUBTFUL;
}

static void
follow_directive(Scanner *scanner, const char *directive, char **words, guint count)
{
  const Region region = current_region(scanner);
  const gboolean nested = scanner->conditionals->len > 1, opens = g_str_has_prefix(directive, "if");

  if (opens)
    g_array_append_vals(scanner->conditionals, &(Conditional){.parent = region}, 1);
  if (opens || (nested && g_str_has_prefix(directive, "el"))) {
    Conditional *branch = innermost(scanner);
    const Region own =
        branch->decided ? EXCLUDED : test_condition(scanner, directive, words, count);
    branch->own = branch->doubted ? MAX(own, DOUBTFUL) : own;
    branch->decided |= own == ACTIVE;
    branch->doubted |= own == DOUBTFUL;
  } else if (nested && g_str_equal(directive, "endif")) {
    g_array_set_size(scanner->conditionals, scanner->conditionals->len - 1);
  } else if (region != EXCLUDED && count > 0 && g_str_equal(directive, "undef")) {
    g_hash_table_insert(scanner->macros, g_strdup(words[0]), GUINT_TO_POINTER(DOUBTFUL + 1));
  } else if (region != EXCLUDED && count > 0 && g_str_equal(directive, "define")) {
    g_hash_table_insert(scanner->macros, g_strdup(words[0]), GUINT_TO_POINTER(region + 1));
    for (guint i = 1; scanner->keep_macro_bodies && i < count; i++)
      g_ptr_array_add(scanner->tokens, g_strdup(words[i]));
  }
}

static GPtrArray *
scan(const char *source, gboolean keep_macro_bodies)
{
  g_autoptr(GHashTable) macros = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GArray) conditionals = g_array_new(FALSE, TRUE, sizeof(Conditional));
  Scanner scanner = {g_ptr_array_new_with_free_func(g_free), macros,
                     g_array_set_size(conditionals, 1), keep_macro_bodies};

  while (source && *source) {
    g_autoptr(GPtrArray) line = g_ptr_array_new_with_free_func(g_free);
    source = read_line(source, line);
    char **words = (char **)line->pdata;

    if (line->len > 0 && words[0][0] == '#') {
      if (line->len > 1)
        follow_directive(&scanner, words[1], words + 2, line->len - 2);
      continue;
    }
    for (guint i = 0; i < line->len && current_region(&scanner) != EXCLUDED; i++) {
      if (current_region(&scanner) == DOUBTFUL || g_hash_table_contains(macros, words[i]))
        g_ptr_array_add(scanner.tokens, g_strdup(DS_GLSL_DOUBT));
      g_ptr_array_add(scanner.tokens, g_steal_pointer(&words[i]));
    }
  }
  g_ptr_array_add(scanner.tokens, g_strdup(""));
  return scanner.tokens;
}

GPtrArray *
ds_glsl_tokenize(const char *source)
{
  return scan(source, FALSE);
}

gboolean
ds_glsl_mentions(const char *source, const char *identifier)
{
  if (!source || !strstr(source, identifier))
    return FALSE;
  g_autoptr(GPtrArray) tokens = scan(source, TRUE);
  return g_ptr_array_find_with_equal_func(tokens, identifier, g_str_equal, NULL);
}
