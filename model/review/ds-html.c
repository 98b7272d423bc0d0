#include "model/review/ds-html.h"

#include <math.h>

#include "model/ds-image-export.h"

#define GRAPH_WIDTH 1000
#define GRAPH_HEIGHT 140

static const char style[] =
    ":root{color-scheme:light dark;--page:#fafafb;--card:#fff;--ink:#222226;--dim:#68686e;"
    "--line:#dfdfe3;--accent:#1c71d8;--other:#c64600;--good:#1b8553;--bad:#c01c28;"
    "--warning:#9c6e03;--note:#f6d32d}"
    "@media(prefers-color-scheme:dark){:root{--page:#222226;--card:#303034;--ink:#f2f2f4;"
    "--dim:#b0b0b6;--line:#48484e;--accent:#78aeed;--other:#ffa348;--good:#8ff0a4;--bad:#ff7b63;"
    "--warning:#f8e45c}}"
    "*{box-sizing:border-box}"
    "body{margin:0 auto;padding:32px 24px;max-width:1080px;background:var(--page);"
    "color:var(--ink);font:15px/1.45 system-ui,sans-serif;overflow-wrap:anywhere}"
    "h1{margin:0;font-size:28px}h2{margin:36px 0 12px;font-size:19px}h3{margin:0;font-size:15px}"
    "p{margin:4px 0}header{margin-bottom:20px}footer{margin-top:40px;font-size:13px}"
    ".dim,dt,th,figcaption,footer,summary{color:var(--dim)}"
    "figure{margin:0;text-align:center}figcaption{margin-top:4px;font-size:13px}"
    "img{display:block;max-width:100%;border-radius:6px}figure>img{margin:auto}"
    ".picture{position:relative;display:inline-block;max-width:100%;vertical-align:top}"
    ".picture>svg{position:absolute;inset:0;width:100%;height:100%;overflow:visible;"
    "filter:drop-shadow(0 0 1px #000)}"
    ".picture rect{fill:none;stroke:var(--note);stroke-width:2;vector-effect:non-scaling-stroke}"
    ".picture circle{fill:var(--note);stroke:#000;vector-effect:non-scaling-stroke}"
    ".picture text{fill:#000;font-weight:700;text-anchor:middle;dominant-baseline:central}"
    ".close img,.far img{width:300px}.close img{image-rendering:pixelated}"
    ".sides{display:grid;grid-template-columns:repeat(auto-fit,minmax(300px,1fr));gap:12px;"
    "margin:12px 0}"
    ".card,.figures>div,.table{background:var(--card);border:1px solid var(--line);"
    "border-radius:10px}"
    ".card{padding:12px 16px;margin:10px 0;break-inside:avoid}"
    ".figures{display:grid;grid-template-columns:repeat(auto-fit,minmax(112px,1fr));gap:10px;"
    "margin:16px 0}.figures>div{padding:10px 12px}.figures dt{font-size:13px}"
    "dd{margin:0}.figures dd{font-size:19px;font-weight:700}"
    ".facts{display:grid;grid-template-columns:max-content 1fr;gap:4px 20px}"
    ".table{overflow-x:auto;margin:10px 0}table{width:100%;border-collapse:collapse}"
    "th,td{padding:6px 12px;text-align:left}th{font-size:13px;font-weight:600;white-space:nowrap}"
    "td{border-top:1px solid var(--line)}"
    ".number{text-align:right;white-space:nowrap;font-variant-numeric:tabular-nums}"
    "code,pre{font:13px/1.45 ui-monospace,monospace}"
    "pre{margin:8px 0;padding:8px 0;border-radius:6px;background:var(--page);white-space:pre-wrap;"
    "tab-size:4}pre>*{display:block;padding:0 10px;text-decoration:none;color:inherit}"
    "mark{background:#f6d32d55}ins{background:#33d17a33}del{background:#e01b2433}"
    ".badge{margin-left:8px;padding:1px 8px;border:1px solid;border-radius:10px;font-size:12px;"
    "font-weight:600;white-space:nowrap}td>.badge{margin:0}"
    ".error,.removed{color:var(--bad)}.warning,.changed{color:var(--warning)}"
    ".hint,.moved,.a{color:var(--accent)}.resolved,.added{color:var(--good)}.b{color:var(--other)}"
    ".thread{display:flex;flex-wrap:wrap;gap:8px 16px;align-items:flex-start}"
    ".thread>div{flex:1 1 320px;min-width:0}"
    ".count{display:inline-block;min-width:22px;margin-right:8px;border-radius:11px;"
    "background:var(--note);color:#000;text-align:center}"
    ".said{margin-top:8px}.said p{margin:0}.text{white-space:pre-wrap}"
    ".reply{padding-left:12px;border-left:3px solid var(--line)}"
    ".graph{display:block;width:100%;height:140px;border-bottom:1px solid var(--line);"
    "border-top:1px dashed var(--line)}"
    ".graph polyline{fill:none;stroke:currentColor;stroke-width:1.5;stroke-linejoin:round;"
    "vector-effect:non-scaling-stroke}"
    ".ends{display:flex;justify-content:space-between;font-size:13px}";

void
ds_html(GString *page, const char *format, ...)
{
  va_list arguments;

  va_start(arguments, format);
  g_autofree char *text = g_markup_vprintf_escaped(format, arguments);
  va_end(arguments);
  g_string_append(page, text);
}

GString *
ds_html_begin(const char *title, const char *subtitle)
{
  GString *page = g_string_new(NULL);

  ds_html(page,
          "<!DOCTYPE html>\n<html lang=\"%s\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
          "img-src data:; style-src 'unsafe-inline'\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<title>%s</title>\n<style>",
          /* Translators: the tag of your language, as HTML has it. */
          C_("language tag", "en"), title);
  g_string_append(page, style);
  ds_html(page, "</style>\n</head>\n<body>\n<header><h1>%s</h1><p class=\"dim\">%s</p></header>\n",
          title, subtitle);
  return page;
}

GBytes *
ds_html_end(GString *page)
{
  g_autofree char *credit = g_strdup_printf(_("Written by Drawscope %s"), DS_VERSION);

  ds_html(page, "<footer>%s</footer>\n</body>\n</html>\n", credit);
  return g_string_free_to_bytes(page);
}

void
ds_html_image(GString *page, const DsBitmap *bitmap, const char *description)
{
  g_autoptr(GBytes) png = bitmap ? ds_bitmap_encode_png(bitmap, NULL) : NULL;
  g_autofree char *encoded =
      png ? g_base64_encode(g_bytes_get_data(png, NULL), g_bytes_get_size(png)) : NULL;

  if (encoded)
    ds_html(page, "<img alt=\"%s\" src=\"data:image/png;base64,%s\">", description, encoded);
}

void
ds_html_figure(GString *page, const char *name, char *value)
{
  ds_html(page, "<div><dt>%s</dt><dd>%s</dd></div>\n", name, value);
  g_free(value);
}

void
ds_html_begin_table(GString *page, const char *const *headings)
{
  ds_html(page, "<div class=\"table\"><table>\n<tr>");
  for (; *headings; headings++)
    if (**headings == '>')
      ds_html(page, "<th class=\"number\">%s</th>", *headings + 1);
    else
      ds_html(page, "<th>%s</th>", *headings);
  ds_html(page, "</tr>\n");
}

void
ds_html_end_table(GString *page)
{
  ds_html(page, "</table></div>\n");
}

void
ds_html_admit_rest(GString *page, guint most, guint count)
{
  g_autofree char *text =
      g_strdup_printf(_("Only the first %d of %u are shown."), (int)most, count);

  if (count > most)
    ds_html(page, "<p class=\"dim\">%s</p>\n", text);
}

/* The first frame holds the program's start-up, and would flatten the rest. */
static DsTimeline *
read_frame_times(const DsRunSnapshot *run)
{
  if (!run->run || run->surface->last_time <= run->surface->first_time)
    return NULL;

  DsTimeline *line = ds_run_snapshot_read_line(run, "frame_time", FALSE, run->surface->first_time,
                                               run->surface->last_time, GRAPH_WIDTH / 2, NULL);
  for (guint i = line ? line->points->len : 0; i-- > 0;) {
    const DsTimelinePoint *point = &g_array_index(line->points, DsTimelinePoint, i);
    if (!isfinite(point->mean) || !isfinite(point->max) || point->time <= run->surface->first_time)
      g_array_remove_index(line->points, i);
  }
  if (line && line->points->len < 2)
    g_clear_pointer(&line, ds_timeline_free);
  return line;
}

void
ds_html_frame_times(GString *page, DsRunSnapshot *const *runs, guint n_runs)
{
  g_autoptr(GString) lines = g_string_new(NULL);
  DsTimeline *times[2] = {NULL};
  double top = 0, seconds = 0;

  for (guint side = 0; side < n_runs; side++) {
    times[side] = read_frame_times(runs[side]);
    for (guint i = 0; times[side] && i < times[side]->points->len; i++)
      top = fmax(top, g_array_index(times[side]->points, DsTimelinePoint, i).max);
    if (times[side])
      seconds = fmax(seconds, runs[side]->surface->last_time - runs[side]->surface->first_time);
  }
  top = ds_series_round_up(top);

  /* Whole numbers, which no locale writes with a comma. */
  for (guint side = 0; side < n_runs; side++) {
    if (!times[side])
      continue;
    ds_html(lines, "<polyline class=\"%s\" points=\"", side ? "b" : "a");
    for (guint i = 0; i < times[side]->points->len; i++) {
      const DsTimelinePoint *point = &g_array_index(times[side]->points, DsTimelinePoint, i);
      ds_html(lines, "%.0f,%.0f ",
              (point->time - runs[side]->surface->first_time) / seconds * GRAPH_WIDTH,
              (1 - point->max / top) * GRAPH_HEIGHT);
    }
    ds_html(lines, "\"/>");
    ds_timeline_free(times[side]);
  }
  if (lines->len == 0)
    return;

  g_autofree char *height = ds_series_format(top, "ms");
  g_autofree char *length = ds_timeline_format_time(seconds, 0.1);
  ds_html(page, "<div class=\"card\"><h3>%s", _("Frame time"));
  if (n_runs > 1)
    ds_html(page, "<span class=\"badge a\">A</span><span class=\"badge b\">B</span>");
  ds_html(page,
          "</h3><div class=\"ends dim\">%s</div><svg class=\"graph\" role=\"img\" "
          "aria-label=\"%s\" viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\">",
          height, _("Frame time"), GRAPH_WIDTH, GRAPH_HEIGHT);
  g_string_append(page, lines->str);
  ds_html(page, "</svg><div class=\"ends dim\"><span>%s</span><span>%s</span></div></div>\n",
          _("First frame"), length);
}
