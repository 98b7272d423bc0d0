/* The report on one capture. */
#include "model/review/ds-html.h"

#include <math.h>

#include "model/ds-advice.h"
#include "model/ds-thumbnail.h"
#include "model/profile/ds-profile.h"

#define MAX_PASSES 100
#define MAX_EVENTS_NAMED 12
#define PASS_WIDTH 128
#define PASS_HEIGHT 72

static char *
format_count(gint64 count)
{
  return ds_series_format(count < 0 ? NAN : (double)count, "count");
}

static void
add_fact(GString *page, const char *name, const char *value)
{
  if (value && *value)
    ds_html(page, "<dt>%s</dt><dd>%s</dd>\n", name, value);
}

void
ds_html_origin(GString *page, const DsRunInfo *run, DsCapture *capture)
{
  const DsEvent *last =
      capture ? ds_capture_get_event(capture, ds_capture_get_n_events(capture)) : NULL;
  g_autofree char *started = ds_note_format_time(run->started, FALSE);
  DsValue *context = NULL;

  for (guint i = 0; i < run->contexts->len; i++)
    if (!context ||
        (last && ds_value_get_int(run->contexts->pdata[i], "context", 0) == last->context))
      context = run->contexts->pdata[i];

  ds_html(page, "<dl class=\"card facts\">\n");
  add_fact(page, _("Program"), ds_value_get_string(run->process, "name"));
  add_fact(page, _("Recorded"), started);
  add_fact(page, _("Renderer"), ds_value_get_string(context, "renderer"));
  add_fact(page, _("Version"), ds_value_get_string(context, "version"));
  add_fact(page, _("System"), ds_value_get_string(run->process, "system"));
  add_fact(page, _("Architecture"), ds_value_get_string(run->process, "architecture"));
  for (guint i = 0; i < run->build_info->len; i++)
    add_fact(page, ds_value_get_string(run->build_info->pdata[i], "key") ?: "",
             ds_value_get_string(run->build_info->pdata[i], "value"));
  ds_html(page, "</dl>\n");
}

static void
show_notices(GString *page, const DsCaptureInfo *info)
{
  if (!info->complete) {
    g_autofree char *text =
        g_strdup_printf(_("This capture is incomplete: %s"), info->reason ?: "");
    ds_html(page, "<p class=\"card warning\">%s</p>\n", text);
  }
  for (gsize i = 0; info->notices[i]; i++)
    ds_html(page, "<p class=\"card\">%s</p>\n", info->notices[i]);
}

static void
show_final_image(GString *page, DsCapture *capture, GPtrArray *threads)
{
  g_autoptr(GError) error = NULL;
  DsImageRef ref;
  g_autoptr(DsImage) image =
      ds_capture_get_final_image(capture, &ref) ? ds_image_read(capture, &ref, &error) : NULL;

  if (!image) {
    ds_html(page, "<p class=\"card dim\">%s</p>\n",
            error ? error->message : _("The frame drew to no image"));
    return;
  }

  g_autoptr(DsBitmap) bitmap = ds_display_convert(image, NULL);
  ds_html(page, "<figure>");
  ds_html_marked_image(page, bitmap, &ref, threads, _("The frame’s final image"));
  ds_html(page, "<figcaption>%s, %u×%u</figcaption></figure>\n",
          ds_capture_get_resource_title(capture, ref.resource), image->width, image->height);
}

static void
show_figures(GString *page, DsCapture *capture)
{
  gint64 draws = 0, primitives = 0, programs = 0;
  double images = 0, buffers = 0;

  for (guint i = 1; i <= ds_capture_get_n_passes(capture); i++) {
    const DsPass *pass = ds_capture_get_pass(capture, i);
    draws += pass->n_draws;
    primitives = MIN(primitives, pass->primitives) < 0 ? DS_UNKNOWN : primitives + pass->primitives;
  }
  for (guint i = 0; i < ds_capture_get_n_resources(capture); i++) {
    const DsResource *resource = ds_capture_get_resource(capture, i);
    programs += resource->kind == DS_RESOURCE_PROGRAM;
    *(ds_resource_is_image(resource) ? &images : &buffers) += (double)MAX(resource->bytes, 0);
  }

  ds_html(page, "<dl class=\"figures\">\n");
  ds_html_figure(page, _("Draws"), format_count(draws));
  ds_html_figure(page, _("Primitives"), format_count(primitives));
  ds_html_figure(page, _("Passes"), format_count(ds_capture_get_n_passes(capture)));
  ds_html_figure(page, _("Calls"), format_count((gint64)ds_capture_get_info(capture)->calls));
  ds_html_figure(page, _("Programs"), format_count(programs));
  ds_html_figure(page, _("Images used"), ds_series_format(images, "bytes"));
  ds_html_figure(page, _("Buffers used"), ds_series_format(buffers, "bytes"));
  ds_html(page, "</dl>\n");
}

gboolean
ds_html_advice(GString *page, DsCapture *capture, const char *heading, GCancellable *cancellable,
               GError **error)
{
  static const char *const badges[] = {N_("Hint"), N_("Warning"), N_("Error")};
  g_autoptr(GPtrArray) list = ds_advice_list(capture, cancellable, error);

  if (!list)
    return FALSE;
  ds_html(page, "<h2>%s</h2>\n", heading);
  if (list->len == 0)
    ds_html(page, "<p class=\"dim\">%s</p>\n",
            _("None of the checks found an error or notable waste in this frame."));
  for (guint i = 0; i < list->len; i++) {
    const DsAdvice *advice = list->pdata[i];

    ds_html(page,
            "<article class=\"card\"><h3>%s<span class=\"badge %s\">%s</span></h3><p>%s</p>"
            "<p class=\"dim\">%s",
            advice->title, ds_severity_to_string(advice->severity), _(badges[advice->severity]),
            advice->message, advice->remedy);
    for (guint j = 0; j < MIN(advice->events->len, MAX_EVENTS_NAMED); j++)
      ds_html(page, "%s %u", j ? "," : _(" Events:"), g_array_index(advice->events, guint, j));
    ds_html(page, "%s</p></article>\n", advice->events->len > MAX_EVENTS_NAMED ? "…" : "");
  }
  return TRUE;
}

static void
add_cost(GString *page, DsEstimate cost)
{
  g_autofree char *text = ds_format_cost(cost.value);

  ds_html(page, "<td class=\"number\">%s</td>", text);
}

static int
compare_costs(gconstpointer a, gconstpointer b, gpointer profile)
{
  double first = ds_profile_get_event_cost(profile, *(const guint *)a).value;
  double second = ds_profile_get_event_cost(profile, *(const guint *)b).value;

  return (first < second) - (first > second);
}

static void
show_costliest(GString *page, DsCapture *capture, DsProfile *profile)
{
  g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(guint));
  g_autofree char *method = ds_profile_describe(profile);

  for (guint i = 1; i <= ds_capture_get_n_events(capture); i++)
    if (ds_profile_counts_event(ds_capture_get_event(capture, i)) &&
        !isnan(ds_profile_get_event_cost(profile, i).value))
      g_array_append_val(events, i);
  g_array_sort_with_data(events, compare_costs, profile);

  ds_html(page, "<h2>%s</h2>\n<p class=\"dim\">%s</p>\n", _("The costliest events"), method);
  ds_html_begin_table(page,
                      (const char *[]){_(">Event"), _("Call"), _("Pass"), _(">Cost (ms)"), NULL});
  for (guint i = 0; i < MIN(events->len, MAX_EVENTS_NAMED); i++) {
    const DsEvent *event = ds_capture_get_event(capture, g_array_index(events, guint, i));
    g_autofree char *call = ds_event_describe(event);
    g_autofree char *place = ds_event_dup_place(event);

    ds_html(page, "<tr><td class=\"number\">%u</td><td>%s</td><td>%s</td>", event->number, call,
            place);
    add_cost(page, ds_profile_get_event_cost(profile, event->number));
    ds_html(page, "</tr>\n");
  }
  ds_html_end_table(page);
}

static void
show_passes(GString *page, DsCapture *capture, DsProfile *profile)
{
  g_autoptr(DsImageReader) reader = ds_image_reader_new(capture);
  const guint count = ds_capture_get_n_passes(capture);

  ds_html(page, "<h2>%s</h2>\n", _("Passes"));
  ds_html_begin_table(page,
                      (const char *[]){_("Result"), _("Pass"), _(">Events"), _(">Draws"),
                                       _(">Primitives"), profile ? _(">Cost (ms)") : NULL, NULL});
  for (guint i = 1; i <= MIN(count, MAX_PASSES); i++) {
    const DsPass *pass = ds_capture_get_pass(capture, i);
    const DsOutput *target = ds_event_get_main_output(
        &(DsEvent){.outputs = pass->targets, .n_outputs = pass->n_targets});
    const DsImageRef ref = target ? ds_output_get_image(target, pass->last_event) : (DsImageRef){0};
    g_autoptr(DsBitmap) result =
        target ? ds_thumbnail_of_image(reader, &ref, PASS_WIDTH, PASS_HEIGHT, NULL) : NULL;
    g_autofree char *primitives = format_count(pass->primitives);
    g_autofree char *events = pass->first_event == pass->last_event
                                  ? g_strdup_printf("%u", pass->first_event)
                                  : g_strdup_printf("%u–%u", pass->first_event, pass->last_event);

    ds_html(page, "<tr><td class=\"dim\" width=\"%d\">%s", PASS_WIDTH + 24, result ? "" : "—");
    ds_html_image(page, result, pass->name);
    ds_html(page,
            "</td><td><b>%s</b><br><span class=\"dim\">%s</span></td><td class=\"number\">%s</td>"
            "<td class=\"number\">%u</td><td class=\"number\">%s</td>",
            pass->name, pass->description, events, pass->n_draws, primitives);
    if (profile)
      add_cost(page, ds_profile_get_pass_cost(profile, i));
    ds_html(page, "</tr>\n");
  }
  ds_html_end_table(page);
  ds_html_admit_rest(page, MAX_PASSES, count);
}

static void
show_counter(GString *page, const DsCounterInfo *counter, const DsSeriesSummary *summary)
{
  const double figures[] = {summary->median, summary->p95, summary->p99, summary->maximum};

  ds_html(page, "<tr><td>%s", counter->name);
  if (!g_str_equal(counter->figure, "measured")) {
    g_autofree char *status = ds_counter_info_dup_status(counter);
    ds_html(page, " <span class=\"dim\">(%s)</span>", status);
  }
  ds_html(page, "</td>");
  for (gsize i = 0; i < G_N_ELEMENTS(figures); i++) {
    g_autofree char *text = ds_series_format(figures[i], counter->unit);
    ds_html(page, "<td class=\"number\">%s</td>", text);
  }
  ds_html(page, "</tr>\n");
}

static gboolean
show_run(GString *page, DsRunSnapshot *run, GCancellable *cancellable, GError **error)
{
  static const char *const categories[] = {"time", "work", "memory", "program", NULL};
  const DsSpan span = ds_run_snapshot_get_span(run, -INFINITY, INFINITY);

  ds_html(page, "<h2>%s</h2>\n<dl class=\"figures\">\n", _("The whole run"));
  ds_html_figure(page, _("Frames"), format_count((gint64)run->surface->frames));
  ds_html_figure(page, _("Length"), ds_timeline_format_time(run->run->seconds, 0.1));
  ds_html_figure(page, _("Frames a second"),
                 ds_series_format(ds_surface_info_get_rate(run->surface), "count"));
  ds_html(page, "</dl>\n");
  ds_html_frame_times(page, &run, 1);

  ds_html_begin_table(page,
                      (const char *[]){_("In each frame"), _(">Median"), _(">95th percentile"),
                                       _(">99th percentile"), _(">Maximum"), NULL});
  for (guint i = 0; i < ds_catalogue_get_length(run->run); i++) {
    const DsCounterInfo counter = ds_catalogue_get(run->run, i);
    DsStatistics statistics;

    if (!g_strv_contains(categories, counter.category))
      continue;
    if (!ds_statistics_read(&statistics, &span, &counter, cancellable, error))
      return FALSE;
    if (statistics.summary.count > 0 && statistics.summary.maximum != 0)
      show_counter(page, &counter, &statistics.summary);
  }
  ds_html_end_table(page);
  return TRUE;
}

static GString *
begin_page(const DsRunInfo *run, DsCapture *capture, const char *name)
{
  const char *program = (run ? ds_value_get_string(run->process, "name") : NULL) ?: name;

  if (!capture)
    return ds_html_begin(program, name);

  const DsCaptureInfo *info = ds_capture_get_info(capture);
  g_autofree char *title =
      g_strdup_printf(_("%s, frame %llu"), program, (unsigned long long)info->frame);
  g_autofree char *subtitle = g_strdup_printf(_("Capture %u of %s"), info->number, name);
  return ds_html_begin(title, subtitle);
}

GBytes *
ds_html_report_capture(DsSession *session, guint number, const char *name,
                       GCancellable *cancellable, GError **error)
{
  g_autoptr(DsNotes) notes = ds_notes_read(session, error);
  g_autoptr(DsCapture) capture = NULL;

  if (!notes || ((number || notes->captures->len > 0) &&
                 !(capture = ds_capture_load(session, number, error))))
    return NULL;

  g_autoptr(DsRunSnapshot) frames = ds_run_snapshot_read(
      session, (DsRunSource){0}, capture ? ds_capture_get_number(capture) : 0, error);
  if (!frames)
    return NULL;

  guint run_number = capture       ? ds_capture_get_info(capture)->run
                     : frames->run ? frames->run->number
                                   : notes->runs->len;
  const DsRunInfo *run =
      run_number > 0 && run_number <= notes->runs->len ? notes->runs->pdata[run_number - 1] : NULL;
  g_autoptr(GPtrArray) threads = ds_html_choose_threads(notes, capture, run_number);
  g_autoptr(GString) page = begin_page(run, capture, name);

  if (capture) {
    show_notices(page, ds_capture_get_info(capture));
    show_final_image(page, capture, threads);
    show_figures(page, capture);
  }
  if (run)
    ds_html_origin(page, run, capture);
  ds_html_notes(page, threads, capture, _("Notes"));
  if (capture && !ds_html_advice(page, capture, _("Advice"), cancellable, error))
    return NULL;

  g_autoptr(DsProfile) profile = capture ? ds_profile_load(capture, NULL) : NULL;
  if (profile)
    show_costliest(page, capture, profile);
  if (capture)
    show_passes(page, capture, profile);
  if (frames->run && frames->run->number == run_number &&
      !show_run(page, frames, cancellable, error))
    return NULL;
  return ds_html_end(g_steal_pointer(&page));
}
