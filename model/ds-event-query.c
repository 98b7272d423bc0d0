#include "config.h"

#include "model/ds-event-query.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "model/profile/ds-profile.h"

typedef struct _Term Term;
typedef gboolean (*Matcher)(DsCapture *capture, const DsEvent *event, const Term *term);

/* A comparison is the set of orders that satisfy it. */
enum {
  LESS = 1,
  EQUAL = 2,
  GREATER = 4,
  UNORDERED = 8, /* different, and not numbers */
};

struct _Term {
  gboolean negated;
  Matcher matcher; /* NULL for a comparison */
  char *name;
  guint orders;
  char *text;      /* in folded case */
  GArray *numbers; /* `text`, if it is a list of numbers */
  gboolean found;  /* some event has a value of that name */
};

static gboolean
contains(const char *text, const Term *term)
{
  if (!text)
    return FALSE;
  if (g_str_is_ascii(text))
    return strcasestr(text, term->text) != NULL;
  g_autofree char *folded = g_utf8_casefold(text, -1);
  return strstr(folded, term->text) != NULL;
}

static gboolean
is_number(const Term *term, double number)
{
  return term->numbers->len == 1 && g_array_index(term->numbers, double, 0) == number;
}

static gboolean
names_resource(DsCapture *capture, guint64 serial, const Term *term)
{
  const DsResource *resource = ds_capture_lookup_resource(capture, serial);

  if (!resource)
    return FALSE;
  if (term->numbers->len == 1)
    return is_number(term, (double)resource->name);
  /* "Texture 1" is not "Texture 12". */
  if (!resource->label && *term->text && g_ascii_isdigit(term->text[strlen(term->text) - 1]))
    return g_ascii_strcasecmp(resource->title, term->text) == 0;
  return contains(resource->title, term);
}

static gboolean
match_kind(DsCapture *capture, const DsEvent *event, const Term *term)
{
  return contains(event->kind_name, term);
}

static gboolean
match_call(DsCapture *capture, const DsEvent *event, const Term *term)
{
  return contains(event->call, term);
}

static gboolean
match_pass(DsCapture *capture, const DsEvent *event, const Term *term)
{
  return term->numbers->len == 1 ? is_number(term, event->pass->number)
                                 : contains(event->pass->name, term);
}

static gboolean
match_group(DsCapture *capture, const DsEvent *event, const Term *term)
{
  for (const DsGroup *group = event->group; group; group = group->parent)
    if (contains(group->name, term))
      return TRUE;
  return FALSE;
}

static gboolean
match_program(DsCapture *capture, const DsEvent *event, const Term *term)
{
  return names_resource(capture, event->program, term);
}

static gboolean
match_texture(DsCapture *capture, const DsEvent *event, const Term *term)
{
  for (guint i = 0; i < event->n_inputs; i++)
    if (names_resource(capture, event->inputs[i].resource, term))
      return TRUE;
  return FALSE;
}

static gboolean
match_target(DsCapture *capture, const DsEvent *event, const Term *term)
{
  for (guint i = 0; i < event->n_outputs; i++)
    if (names_resource(capture, event->outputs[i].resource, term))
      return TRUE;
  return FALSE;
}

static gboolean
match_buffer(DsCapture *capture, const DsEvent *event, const Term *term)
{
  for (guint i = 0; i < event->n_buffers; i++)
    if (names_resource(capture, event->buffers[i].resource, term))
      return TRUE;
  return FALSE;
}

static gboolean
match_resource(DsCapture *capture, const DsEvent *event, const Term *term)
{
  const DsResource *resource =
      ds_capture_lookup_resource(capture, g_ascii_strtoull(term->text, NULL, 10));
  guint index = resource ? ds_resource_find_use(resource, event->number) : 0;
  return resource && index < resource->n_uses && resource->uses[index].event == event->number;
}

static const struct {
  const char *prefix;
  Matcher matcher;
} fields[] = {
    {"resource:", match_resource}, {"kind:", match_kind},     {"call:", match_call},
    {"pass:", match_pass},         {"group:", match_group},   {"program:", match_program},
    {"texture:", match_texture},   {"target:", match_target}, {"buffer:", match_buffer},
};

static gboolean
match_anything(DsCapture *capture, const DsEvent *event, const Term *term)
{
  if (term->numbers->len == 1)
    return is_number(term, event->number) || match_group(capture, event, term);
  for (guint i = 1; i < G_N_ELEMENTS(fields); i++)
    if (fields[i].matcher(capture, event, term))
      return TRUE;
  return contains(event->error, term);
}

static guint
order_pair(double have, double want)
{
  if (have == want || (isnan(have) && isnan(want)))
    return EQUAL;
  return have < want ? LESS : have > want ? GREATER : UNORDERED;
}

static guint
order_numbers(DsValue *value, const Term *term)
{
  if (ds_value_get_n_numbers(value) != term->numbers->len || term->numbers->len == 0)
    return UNORDERED;
  for (guint i = 0; i < term->numbers->len; i++) {
    double have = ds_value_get_number(value, i), want = g_array_index(term->numbers, double, i);
    if (ds_value_get_scalar(value) == DS_SCALAR_F32 && fabs(want) <= G_MAXFLOAT)
      want = (float)want;
    if (order_pair(have, want) != EQUAL)
      return order_pair(have, want);
  }
  return EQUAL;
}

static guint
order_value(DsCapture *capture, DsValue *value, const Term *term)
{
  const char *text = ds_value_get_string(value, NULL);
  gboolean equal;

  if (ds_value_get_kind(value) == DS_NODE_RESOURCE)
    equal = names_resource(capture, (guint64)ds_value_get_int(value, NULL, 0), term);
  else if (ds_value_get_kind(value) == DS_NODE_STRING)
    equal = contains(text, term);
  else if (text && term->numbers->len == 0)
    equal = g_ascii_strcasecmp(text, term->text) == 0 ||
            g_ascii_strcasecmp(ds_enum_short_name(text), term->text) == 0;
  else
    return order_numbers(value, term);
  return equal ? EQUAL : UNORDERED;
}

static gboolean
ends_with_name(const GString *path, const char *name)
{
  gsize length = strlen(name);
  return path->len > length && path->str[path->len - length - 1] == '.' &&
         g_ascii_strcasecmp(path->str + path->len - length, name) == 0;
}

/* How the term's value orders against each value of its name under `node`; 0 if there is none. */
static guint
order_state(DsCapture *capture, DsValue *node, GString *path, const Term *term)
{
  const gsize length = path->len;
  const char *uniform = ds_value_get_string(node, "name");
  guint orders = 0;

  if (uniform && g_ascii_strcasecmp(uniform, term->name) == 0 && ds_value_lookup(node, "value"))
    return order_value(capture, ds_value_lookup(node, "value"), term);

  for (guint i = 0; i < ds_value_get_n_children(node); i++) {
    DsValue *child = ds_value_get_child(node, i);
    DsNodeType kind = ds_value_get_kind(child);
    if (*ds_value_get_name(child))
      g_string_append(g_string_append_c(path, '.'), ds_value_get_name(child));
    if (kind == DS_NODE_GROUP || kind == DS_NODE_LIST)
      orders |= order_state(capture, child, path, term);
    else if (kind != DS_NODE_MISSING && ends_with_name(path, term->name))
      orders |= order_value(capture, child, term);
    g_string_truncate(path, length);
  }
  return orders;
}

/* False if the term's name is not one of an event's own. With no value, `orders` stays 0. */
static gboolean
order_field(DsCapture *capture, const DsEvent *event, const Term *term, guint *orders)
{
  const struct {
    const char *name;
    gint64 value;
  } counts[] = {
      {"event", event->number},
      {"primitives", event->primitives},
      {"vertices", event->vertices},
      {"instances", event->instances},
      {"pixels_changed", event->pixels_changed},
  };

  for (guint i = 0; i < G_N_ELEMENTS(counts); i++) {
    if (!g_str_equal(counts[i].name, term->name))
      continue;
    if (counts[i].value >= 0)
      *orders = term->numbers->len == 1
                    ? order_pair((double)counts[i].value, g_array_index(term->numbers, double, 0))
                    : UNORDERED;
    return TRUE;
  }
  if (!g_str_equal(term->name, "topology") && !g_str_equal(term->name, "error"))
    return FALSE;

  /* Only the record has an enum's number. */
  g_autoptr(DsValue) record = ds_session_read_event(
      ds_capture_get_session(capture), ds_capture_get_number(capture), event->number, NULL);
  DsValue *value = ds_value_lookup(record, term->name);
  if (value)
    *orders = order_value(capture, value, term);
  return TRUE;
}

static gboolean
compare(DsCapture *capture, const DsEvent *event, Term *term, DsValue **state)
{
  guint orders = 0;

  if (order_field(capture, event, term, &orders)) {
    term->found = TRUE;
  } else {
    g_autoptr(GString) path = g_string_new(NULL);
    if (!*state)
      *state = ds_capture_read_state(capture, event->number, NULL);
    orders = order_state(capture, *state, path, term);
    term->found |= orders != 0;
  }
  if (term->orders & UNORDERED) /* "!=" holds if none of several values is equal */
    return orders && !(orders & EQUAL);
  return (orders & term->orders) != 0;
}

static GArray *
parse_numbers(const char *text)
{
  GArray *numbers = g_array_new(FALSE, FALSE, sizeof(double));
  g_auto(GStrv) parts = g_strsplit(text, ",", -1);

  for (char **part = parts; *part; part++) {
    char *end;
    double number = g_ascii_strtod(*part, &end);
    if (g_str_equal(*part, "true") || g_str_equal(*part, "on"))
      number = 1;
    else if (!g_str_equal(*part, "false") && !g_str_equal(*part, "off") && (end == *part || *end))
      return g_array_set_size(numbers, 0);
    g_array_append_val(numbers, number);
  }
  return numbers;
}

static Term
parse_term(const char *word)
{
  static const struct {
    const char *symbol;
    guint orders;
  } operators[] = {
      {"!=", LESS | GREATER | UNORDERED},
      {"<=", LESS | EQUAL},
      {">=", GREATER | EQUAL},
      {"==", EQUAL},
      {"=", EQUAL},
      {"<", LESS},
      {">", GREATER},
  };
  Term term = {.negated = word[0] == '-' && word[1], .matcher = match_anything};
  g_autofree char *folded = g_utf8_casefold(word + term.negated, -1);
  const char *text = folded, *symbol = folded + strcspn(folded, "!<>=");

  for (guint i = 0; text == folded && i < G_N_ELEMENTS(fields); i++) {
    if (g_str_has_prefix(folded, fields[i].prefix)) {
      term.matcher = fields[i].matcher;
      text += strlen(fields[i].prefix);
    }
  }
  for (guint i = 0; text == folded && symbol > folded && i < G_N_ELEMENTS(operators); i++) {
    if (g_str_has_prefix(symbol, operators[i].symbol)) {
      term.matcher = NULL;
      term.name = g_strndup(folded, (gsize)(symbol - folded));
      term.orders = operators[i].orders;
      text = symbol + strlen(operators[i].symbol);
    }
  }
  term.text = g_strdup(text);
  /* Such words as "off" and "inf" are numbers only in a comparison. */
  term.numbers = parse_numbers(term.matcher && !g_ascii_isdigit(*text) ? "" : text);
  return term;
}

static void
clear_term(gpointer data)
{
  Term *term = data;
  g_free(term->name);
  g_free(term->text);
  g_array_unref(term->numbers);
}

/* An open quote runs to the end, since the filter is applied as it is typed. */
static GArray *
parse_filter(const char *filter)
{
  GArray *terms = g_array_new(FALSE, FALSE, sizeof(Term));
  g_autofree char *valid = g_utf8_make_valid(filter ? filter : "", -1);
  g_autoptr(GString) word = g_string_new(NULL);
  gboolean quoted = FALSE;

  g_array_set_clear_func(terms, clear_term);
  for (const char *at = valid;; at++) {
    if (*at == '"') {
      quoted = !quoted;
    } else if (*at && (quoted || !g_ascii_isspace(*at))) {
      g_string_append_c(word, *at);
    } else if (word->len > 0) {
      Term term = parse_term(word->str);
      /* Terms that need no state go first, so that less of it is read. */
      g_array_insert_val(terms, term.matcher ? 0 : terms->len, term);
      g_string_truncate(word, 0);
    }
    if (!*at)
      return terms;
  }
}

typedef struct {
  DsCapture *capture;
  DsEventSort sort;
  int sign;
  DsProfile *profile; /* may be NULL */
} Order;

static gint64
get_sort_number(const DsEvent *event, const Order *order)
{
  DsEventSort sort = order->sort;
  DsEstimate cost = ds_profile_get_event_cost(order->profile, event->number);

  if (sort == DS_SORT_COST)
    return cost.count && ds_profile_counts_event(event) ? (gint64)MIN(cost.value * 1e6, 1e18)
                                                        : DS_UNKNOWN;
  if (sort == DS_SORT_PRIMITIVES)
    return event->primitives;
  if (sort == DS_SORT_PIXELS_CHANGED)
    return event->pixels_changed;
  if (sort == DS_SORT_PROGRAM)
    return event->program ? 0 : DS_UNKNOWN;
  return sort == DS_SORT_EVENT ? event->number : 0;
}

static int
compare_events(gconstpointer first, gconstpointer second, gpointer data)
{
  const Order *order = data;
  const DsEvent *a = ds_capture_get_event(order->capture, *(const guint *)first);
  const DsEvent *b = ds_capture_get_event(order->capture, *(const guint *)second);
  const gint64 x = get_sort_number(a, order), y = get_sort_number(b, order);

  if (x < 0 || y < 0)
    return (x < 0) - (y < 0);
  if (order->sort == DS_SORT_CALL)
    return order->sign > 0 ? strcmp(a->call, b->call) : strcmp(b->call, a->call);
  if (order->sort == DS_SORT_PROGRAM)
    return order->sign * strverscmp(ds_capture_get_resource_title(order->capture, a->program),
                                    ds_capture_get_resource_title(order->capture, b->program));
  return order->sign * ((x > y) - (x < y));
}

/* A name that no event has is more likely a slip than a wish for an empty list. */
static gboolean
check_names(DsCapture *capture, GArray *terms, GCancellable *cancellable, GError **error)
{
  for (guint i = 0; i < terms->len; i++) {
    Term *term = &g_array_index(terms, Term, i);
    if (term->matcher)
      continue;
    for (guint number = 1; !term->found && number <= ds_capture_get_n_events(capture); number++) {
      g_autoptr(DsValue) state = NULL;
      if (g_cancellable_set_error_if_cancelled(cancellable, error))
        return FALSE;
      compare(capture, ds_capture_get_event(capture, number), term, &state);
    }
    if (!term->found) {
      g_set_error(error, DS_ERROR, DS_ERROR_INVALID,
                  _("No event has state or a uniform called “%s”"), term->name);
      return FALSE;
    }
  }
  return TRUE;
}

GArray *
ds_event_query(DsCapture *capture, const char *filter, DsEventSort sort, gboolean descending,
               GCancellable *cancellable, GError **error)
{
  g_autoptr(GArray) terms = parse_filter(filter);
  g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint));

  for (guint number = 1; number <= ds_capture_get_n_events(capture); number++) {
    const DsEvent *event = ds_capture_get_event(capture, number);
    g_autoptr(DsValue) state = NULL;
    gboolean matches = TRUE;

    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return NULL;
    for (guint i = 0; matches && i < terms->len; i++) {
      Term *term = &g_array_index(terms, Term, i);
      matches = term->matcher ? term->matcher(capture, event, term)
                              : compare(capture, event, term, &state);
      matches = term->negated ? !matches : matches;
    }
    if (matches)
      g_array_append_val(numbers, number);
  }
  if (!check_names(capture, terms, cancellable, error))
    return NULL;

  g_autoptr(DsProfile) profile = sort == DS_SORT_COST ? ds_profile_load(capture, NULL) : NULL;
  g_array_sort_with_data(numbers, compare_events,
                         &(Order){capture, sort, descending ? -1 : 1, profile});
  return g_steal_pointer(&numbers);
}
