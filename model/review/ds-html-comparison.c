/* The report on a comparison. */
#include "model/review/ds-html.h"

#include "model/compare/ds-first-difference.h"
#include "model/compare/ds-image-difference.h"
#include "model/compare/ds-line-diff.h"
#include "model/compare/ds-run-comparison.h"

#define MAX_ROWS 200
#define MAX_DIFFERENCES 20 /* of one event */
#define MAX_SOURCE_LINES 200
#define CONTEXT_LINES 2

typedef struct {
  GString *page;
  DsComparison *comparison;
  DsCapture *captures[2];
  char *titles[2];
  DsNotes *notes[2];
  GPtrArray *threads[2];
  GHashTable *quoted; /* the differences whose sources have been shown */
} Report;

static void
report_clear(Report *self)
{
  for (int side = 0; side < 2; side++) {
    g_free(self->titles[side]);
    g_clear_pointer(&self->threads[side], g_ptr_array_unref);
    g_clear_pointer(&self->notes[side], ds_notes_unref);
  }
  g_hash_table_unref(self->quoted);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Report, report_clear)

static void
show_images(Report *self, const DsFirstDifference *first)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(DsBitmap) heat = NULL;
  DsImage *images[2] = {NULL};
  DsImageDifference difference;

  ds_html(self->page, "<div class=\"card\"><h3>%s</h3><p>%s</p></div>\n", first->headline,
          first->explanation ?: "");
  if (!ds_comparison_read_final_images(self->comparison, images, &error)) {
    ds_html(self->page, "<p class=\"card dim\">%s</p>\n", error->message);
    return;
  }
  ds_image_difference_measure(&difference, images[0], images[1],
                              ds_comparison_get_tolerance(self->comparison)->pixel, &heat);
  ds_html(self->page, "<div class=\"sides\">\n");
  for (int side = 0; side < 2; side++) {
    g_autoptr(DsImage) image = images[side];
    g_autoptr(DsBitmap) bitmap = ds_display_convert(image, NULL);

    ds_html(self->page, "<figure>");
    ds_html_marked_image(self->page, bitmap, &image->ref, self->threads[side], self->titles[side]);
    ds_html(self->page, "<figcaption>%s</figcaption></figure>\n", self->titles[side]);
  }

  g_autofree char *described = ds_image_difference_describe(&difference);
  ds_html(self->page, "</div>\n<figure>");
  ds_html_image(self->page, difference.n_differing > 0 ? heat : NULL, _("Where the images differ"));
  ds_html(self->page, "<figcaption>%s</figcaption></figure>\n", described);
}

static void
show_counts(Report *self)
{
  const DsComparisonCounts *counts = ds_comparison_get_counts(self->comparison);

  ds_html(self->page, "<h2>%s</h2>\n<dl class=\"figures\">\n", _("Events"));
  for (DsMatch match = 0; match < DS_N_MATCHES; match++)
    ds_html_figure(self->page, ds_match_get_title(match),
                   g_strdup_printf("%u", counts->events[match]));
  ds_html(self->page, "</dl>\n");
}

static void
show_sides(GString *page, const DsDifference *difference)
{
  ds_html(page, "<tr><td><code>%s</code><br><span class=\"dim\">%s</span></td>", difference->path,
          difference->detail ?: "");
  for (DsSide side = DS_SIDE_A; side <= DS_SIDE_B; side++) {
    g_autofree char *text = ds_difference_format(difference, side);
    ds_html(page, "<td><code>%s</code></td>", text);
  }
}

static void
quote_sources(Report *self, const DsDifference *difference)
{
  if (difference->kind != DS_DIFFERENCE_SHADER || !g_str_has_suffix(difference->path, "source") ||
      !g_hash_table_add(self->quoted, (gpointer)difference))
    return;

  g_autoptr(GArray) lines =
      ds_line_diff(difference->sides[0].text, difference->sides[1].text, CONTEXT_LINES);
  ds_html(self->page, "<pre>");
  for (guint i = 0; i < MIN(lines->len, MAX_SOURCE_LINES); i++) {
    const DsDiffLine *line = &g_array_index(lines, DsDiffLine, i);
    const char *tag = line->mark == '+' ? "ins" : line->mark == '-' ? "del" : "span";

    if (line->mark == '@')
      ds_html(self->page, "<span>…</span>");
    else
      ds_html(self->page, "<%s>%4u %c %s</%s>", tag, line->numbers[line->mark != '-'], line->mark,
              line->text, tag);
  }
  ds_html(self->page, "<span>%s</span></pre>\n", lines->len > MAX_SOURCE_LINES ? "…" : "");
}

static void
show_common(Report *self)
{
  const guint count = ds_comparison_get_n_common(self->comparison);

  if (count == 0)
    return;
  ds_html_begin_table(self->page,
                      (const char *[]){_("Common to most draws"), "A", "B", _(">Draws"), NULL});
  for (guint i = 0; i < count; i++) {
    const DsCommonDifference *common = ds_comparison_get_common(self->comparison, i);

    show_sides(self->page, common->example);
    ds_html(self->page, "<td class=\"number\">%u</td></tr>\n", common->n_draws);
  }
  ds_html_end_table(self->page);
  for (guint i = 0; i < count; i++)
    quote_sources(self, ds_comparison_get_common(self->comparison, i)->example);
}

static void
show_row(Report *self, const DsComparisonRow *row)
{
  const DsEvent *event = ds_comparison_get_any_event(self->comparison, row);
  g_autofree char *call = ds_event_describe(event);
  g_autofree char *place = ds_event_dup_place(event);
  g_autofree char *numbers =
      row->events[0] && row->events[1]
          ? g_strdup_printf(_("Event %u of A, %u of B"), row->events[0], row->events[1])
          : g_strdup_printf(_("Event %u of %s"), event->number, row->events[0] ? "A" : "B");
  const guint shown = MIN(row->n_particular, MAX_DIFFERENCES);

  ds_html(self->page,
          "<article class=\"card\"><h3>%s<span class=\"badge %s\">%s</span></h3>"
          "<p class=\"dim\">%s · %s</p>\n",
          numbers, ds_match_get_id(row->match), ds_match_get_title(row->match), place, call);
  if (shown > 0)
    ds_html_begin_table(self->page, (const char *[]){_("Input"), "A", "B", NULL});
  for (guint i = 0; i < shown; i++) {
    show_sides(self->page, row->differences[i]);
    ds_html(self->page, "</tr>\n");
  }
  if (shown > 0)
    ds_html_end_table(self->page);
  ds_html_admit_rest(self->page, MAX_DIFFERENCES, row->n_particular);
  for (guint i = 0; i < shown; i++)
    quote_sources(self, row->differences[i]);
  ds_html(self->page, "</article>\n");
}

static gboolean
stands_out(const DsComparisonRow *row)
{
  if (row->match == DS_MATCH_CHANGED)
    return row->n_particular > 0;
  return row->match == DS_MATCH_MOVED ? row->stands[DS_SIDE_A] : row->match != DS_MATCH_SAME;
}

/* A long list is folded, so that what follows it can be found. */
static void
show_rows(Report *self)
{
  static const guint unfolded = 8;
  guint count = 0;

  for (guint i = 0; i < ds_comparison_get_n_rows(self->comparison); i++) {
    const DsComparisonRow *row = ds_comparison_get_row(self->comparison, i);

    if (!stands_out(row) || count++ >= MAX_ROWS)
      continue;
    if (count == unfolded + 1)
      ds_html(self->page, "<details><summary>%s</summary>\n", _("More events that differ"));
    show_row(self, row);
  }
  ds_html_admit_rest(self->page, MAX_ROWS, count);
  if (count > unfolded)
    ds_html(self->page, "</details>\n");
}

static void
show_change(GString *page, const DsCounterChange *change)
{
  ds_html(page, "<tr><td>%s</td>", change->counter.name);
  for (DsFigure figure = DS_FIGURE_MEDIAN; figure <= DS_FIGURE_P95; figure++) {
    g_autofree char *a = ds_series_format(change->figures[0][figure], change->counter.unit);
    g_autofree char *b = ds_series_format(change->figures[1][figure], change->counter.unit);
    g_autofree char *step = ds_counter_change_format(change, figure);

    ds_html(page, "<td class=\"number\">%s → %s</td><td class=\"number\"><b>%s</b></td>", a, b,
            step);
  }
  ds_html(page, "</tr>\n");
}

static gboolean
show_runs(Report *self, GCancellable *cancellable, GError **error)
{
  g_autoptr(DsRunComparison) runs = ds_run_comparison_new(
      ds_capture_get_session(self->captures[0]), ds_capture_get_number(self->captures[0]),
      ds_capture_get_session(self->captures[1]), ds_capture_get_number(self->captures[1]),
      cancellable, error);

  if (!runs)
    return FALSE;
  if (!runs->runs[0]->run || !runs->runs[1]->run || ds_run_comparison_is_one_run(runs))
    return TRUE;
  ds_html(self->page, "<h2>%s</h2>\n", _("The two runs"));
  ds_html_frame_times(self->page, runs->runs, 2);
  ds_html_begin_table(self->page, (const char *[]){_("In each frame"), _(">Median"), _(">Change"),
                                                   _(">95th percentile"), _(">Change"), NULL});
  for (guint i = 0; i < runs->counters->len; i++) {
    const DsCounterChange *change = &g_array_index(runs->counters, DsCounterChange, i);

    if (change->figures[0][DS_FIGURE_MEDIAN] != change->figures[1][DS_FIGURE_MEDIAN] ||
        g_str_equal(change->counter.id, "draw_calls") ||
        g_str_equal(change->counter.id, "primitives"))
      show_change(self->page, change);
  }
  ds_html_end_table(self->page);
  return TRUE;
}

static void
show_origins(Report *self)
{
  ds_html(self->page, "<h2>%s</h2>\n<div class=\"sides\">\n", _("Where they come from"));
  for (int side = 0; side < 2; side++) {
    const guint run = ds_capture_get_info(self->captures[side])->run;

    ds_html(self->page, "<div><h3>%s</h3>", self->titles[side]);
    if (run > 0 && run <= self->notes[side]->runs->len)
      ds_html_origin(self->page, self->notes[side]->runs->pdata[run - 1], self->captures[side]);
    ds_html(self->page, "</div>\n");
  }
  ds_html(self->page, "</div>\n");
}

/* What both sides have, such as the notes on one session, is shown with A's. */
static gboolean
read_side(Report *self, DsSide side, const char *name, GError **error)
{
  DsCapture *capture = self->captures[side] = ds_comparison_get_capture(self->comparison, side);
  const DsCaptureInfo *info = ds_capture_get_info(capture);

  self->titles[side] = g_strdup_printf(_("%s: capture %u of %s, frame %llu"), side ? "B" : "A",
                                       info->number, name, (unsigned long long)info->frame);
  self->notes[side] = ds_notes_read(ds_capture_get_session(capture), error);
  if (!self->notes[side])
    return FALSE;
  self->threads[side] = ds_html_choose_threads(self->notes[side], capture, info->run);
  for (guint i = side ? self->threads[side]->len : 0; i-- > 0;) {
    const DsNote *thread = self->threads[side]->pdata[i];
    const DsNote *twin = g_hash_table_lookup(self->notes[0]->by_id, thread->id);

    if (twin && twin->touched == thread->touched && g_ptr_array_find(self->threads[0], twin, NULL))
      g_ptr_array_remove_index(self->threads[side], i);
  }
  return TRUE;
}

GBytes *
ds_html_report_comparison(DsComparison *comparison, const char *const names[2],
                          GCancellable *cancellable, GError **error)
{
  g_auto(Report) self = {.comparison = comparison, .quoted = g_hash_table_new(NULL, NULL)};
  g_autoptr(DsFirstDifference) first = ds_first_difference_find(comparison, cancellable, error);

  if (!first || !read_side(&self, DS_SIDE_A, names[0], error) ||
      !read_side(&self, DS_SIDE_B, names[1], error))
    return NULL;

  g_autofree char *summary = ds_comparison_summarize(comparison);
  g_autoptr(GString) page = self.page = ds_html_begin(_("Two frames compared"), summary);

  show_images(&self, first);
  show_counts(&self);
  show_common(&self);
  show_rows(&self);
  ds_html_notes(page, self.threads[0], self.captures[0], _("Notes on A"));
  ds_html_notes(page, self.threads[1], self.captures[1], _("Notes on B"));
  if (!ds_html_advice(page, self.captures[0], _("Advice on A"), cancellable, error) ||
      !ds_html_advice(page, self.captures[1], _("Advice on B"), cancellable, error) ||
      !show_runs(&self, cancellable, error))
    return NULL;
  show_origins(&self);
  return ds_html_end(g_steal_pointer(&page));
}
