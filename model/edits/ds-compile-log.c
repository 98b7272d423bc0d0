#include "model/edits/ds-compile-log.h"

#include <string.h>

/* Mesa writes "0:12(5): error: ", NVIDIA "0(12) : error C1008: ", Mali "0:12: L0002: ", and most
 * others "ERROR: 0:12: ". */
#define PLACE                                                                                      \
  "^(?:(?<first>error|warning): *)?(?:\\d+[:(](?<line>\\d+)(?:\\(\\d+)?\\)? *: *)?"                \
  "(?:(?:preprocessor |fatal )?(?<second>error|warning)(?: [A-Z]\\d+)?: *)?(?<text>.*)"
#define QUOTED "[`'\"]([A-Za-z_]\\w*)"

static void
clear_message(gpointer data)
{
  g_free(((DsCompileMessage *)data)->text);
}

static guint
find_word(GStrv lines, const char *word)
{
  g_autofree char *pattern = g_strdup_printf("^(?:(?!//).)*\\b%s\\b", word);
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);

  for (guint i = 0; regex && lines[i]; i++)
    if (strstr(lines[i], word) && g_regex_match(regex, lines[i], 0, NULL))
      return i + 1;
  return 0;
}

static guint
find_quoted_name(GStrv lines, const char *text)
{
  g_autoptr(GRegex) quoted = g_regex_new(QUOTED, G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  guint line = 0;

  for (g_regex_match(quoted, text, 0, &match); !line && g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    g_autofree char *name = g_match_info_fetch(match, 1);
    line = find_word(lines, name);
  }
  return line;
}

static gboolean
says_warning(const GMatchInfo *match, const char *group)
{
  g_autofree char *word = g_match_info_fetch_named(match, group);
  return word && g_ascii_strcasecmp(word, "warning") == 0;
}

GArray *
ds_compile_log_parse(const char *log, const char *source)
{
  g_autoptr(GRegex) place = g_regex_new(PLACE, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
  g_auto(GStrv) entries = g_strsplit(log ? log : "", "\n", -1),
                lines = g_strsplit(source, "\n", -1);
  GArray *messages = g_array_new(FALSE, FALSE, sizeof(DsCompileMessage));
  guint n_lines = g_strv_length(lines);

  g_array_set_clear_func(messages, clear_message);
  for (GStrv entry = entries; *entry; entry++) {
    g_autoptr(GMatchInfo) match = NULL;

    if (!*g_strstrip(*entry) || !g_regex_match(place, *entry, 0, &match))
      continue;
    g_autofree char *number = g_match_info_fetch_named(match, "line");
    DsCompileMessage message = {.is_warning =
                                    says_warning(match, "first") || says_warning(match, "second"),
                                .text = g_match_info_fetch_named(match, "text")};
    message.line = number && *number ? (guint)MIN(g_ascii_strtoull(number, NULL, 10), n_lines)
                                     : find_quoted_name(lines, message.text);
    g_array_append_val(messages, message);
  }
  return messages;
}
