#include "model/compare/ds-line-diff.h"

#include "model/compare/ds-sequence.h"

#define BUDGET ((gsize)16 << 20)

typedef struct {
  GStrv lines;
  guint *hashes;
  guint count;
} Text;

typedef struct {
  Text texts[2];
  guint head; /* equal lines at the start, which need no search */
} Texts;

static Text
split(const char *source)
{
  Text text = {.lines = g_strsplit(source ?: "", "\n", -1)};

  text.count = g_strv_length(text.lines);
  if (text.count > 0 && !*text.lines[text.count - 1])
    text.count--;
  text.hashes = g_new(guint, text.count + 1);
  for (guint i = 0; i < text.count; i++)
    text.hashes[i] = g_str_hash(text.lines[i]);
  return text;
}

static gboolean
is_equal(const Text *texts, guint a, guint b)
{
  return texts[0].hashes[a] == texts[1].hashes[b] &&
         g_str_equal(texts[0].lines[a], texts[1].lines[b]);
}

/* A blank line or a lone brace is weak evidence that two places correspond. */
static guint
score_lines(guint a, guint b, gpointer data)
{
  const Texts *self = data;

  if (!is_equal(self->texts, self->head + a, self->head + b))
    return 0;
  return strlen(self->texts[0].lines[self->head + a]) > 3 ? 3 : 2;
}

static void
add_line(GArray *lines, char mark, guint a, guint b, const char *text)
{
  const DsDiffLine line = {mark, {a, b}, (char *)text};
  g_array_append_val(lines, line);
}

/* Every line of both, borrowing their text. */
static GArray *
interleave(Texts *self)
{
  const Text *first = &self->texts[0], *second = &self->texts[1];
  const guint shorter = MIN(first->count, second->count);
  GArray *lines = g_array_new(FALSE, FALSE, sizeof(DsDiffLine));
  guint tail = 0, b = 0;

  while (self->head < shorter && is_equal(self->texts, self->head, self->head))
    self->head++;
  while (self->head + tail < shorter &&
         is_equal(self->texts, first->count - 1 - tail, second->count - 1 - tail))
    tail++;

  const guint head = self->head;
  g_autofree guint *partners = ds_sequence_pair(
      first->count - head - tail, second->count - head - tail, BUDGET, score_lines, self);
  for (guint a = 0; a < first->count; a++) {
    guint partner = a < head ? a : a + second->count - first->count;

    if (a >= head && a < first->count - tail) {
      if (partners[a - head] == DS_UNPAIRED) {
        add_line(lines, '-', a + 1, 0, first->lines[a]);
        continue;
      }
      partner = head + partners[a - head];
    }
    for (; b < partner; b++)
      add_line(lines, '+', 0, b + 1, second->lines[b]);
    add_line(lines, ' ', a + 1, ++b, first->lines[a]);
  }
  for (; b < second->count; b++)
    add_line(lines, '+', 0, b + 1, second->lines[b]);
  return lines;
}

static void
clear_line(gpointer line)
{
  g_free(((DsDiffLine *)line)->text);
}

GArray *
ds_line_diff(const char *a, const char *b, guint context)
{
  Texts self = {{split(a), split(b)}, 0};
  g_autoptr(GArray) all = interleave(&self);
  GArray *shown = g_array_new(FALSE, FALSE, sizeof(DsDiffLine));
  const DsDiffLine *lines = (const DsDiffLine *)all->data;
  gint64 last = -1 - (gint64)context, next = -1;
  gboolean skipped = FALSE;

  g_array_set_clear_func(shown, clear_line);
  for (gint64 i = 0; i < all->len; i++) {
    for (next = MAX(next, i); next < all->len && lines[next].mark == ' ';)
      next++;
    last = next == i ? i : last;
    if (i - last > context && (next == all->len || next - i > context)) {
      skipped = shown->len > 0;
      continue;
    }
    if (skipped)
      add_line(shown, '@', 0, 0, g_strdup(""));
    skipped = FALSE;
    add_line(shown, lines[i].mark, lines[i].numbers[0], lines[i].numbers[1],
             g_strdup(lines[i].text));
  }
  for (guint side = 0; side < 2; side++) {
    g_strfreev(self.texts[side].lines);
    g_free(self.texts[side].hashes);
  }
  return shown;
}
