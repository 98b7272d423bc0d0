#include "remote/agent/hud/ds-graphs.h"

#include "remote/agent/counters/ds-counters.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define AVERAGED_MS 500
#define GRAPHED_FRAMES 120
#define TITLE_HEIGHT 18
#define PLOT_HEIGHT 44
#define AXIS_WIDTH 32
#define GRID_INK 0xffffff2cU

static const uint32_t colors[DS_MAX_SERIES] = {0x62b0ffff, 0x5fe39aff, 0xffb054ff, 0xe58af0ff};

typedef struct {
  char text[48];
} Text;

/* What to divide by for a short number, and what to call the result. */
typedef struct {
  double factor;
  const char *name;
} Magnitude;

DsSpan
ds_span_latest(unsigned surface)
{
  float times[DS_RECENT_SAMPLES], total = 0;
  size_t count = ds_counters_recent(DS_COUNTER_FRAME_TIME, surface, times, DS_RECENT_SAMPLES);
  DsSpan span = {surface, 0};
  while (span.count < count && total < AVERAGED_MS) {
    float time = times[count - ++span.count];
    total += isnan(time) ? 0 : time;
  }
  return span;
}

static double
mean(int index, DsSpan span)
{
  float values[DS_RECENT_SAMPLES];
  double total = 0, measured = 0;
  size_t count = ds_counters_recent(index, span.surface, values, span.count);
  for (size_t i = 0; i < count; i++) {
    if (isfinite(values[i])) {
      total += values[i];
      measured++;
    }
  }
  return measured > 0 ? total / measured : NAN;
}

static Magnitude
magnitude_of(double value, const char *unit)
{
  static const Magnitude bytes[] = {{1e9, "GB"}, {1e6, "MB"}, {1e3, "kB"}, {1, "bytes"}};
  size_t i = 0;
  if (strcmp(unit, "bytes") != 0)
    return (Magnitude){1, strcmp(unit, "count") == 0 ? "" : unit};
  while (i + 1 < DS_COUNT_OF(bytes) && value < bytes[i].factor)
    i++;
  return bytes[i];
}

/* Three digits, and a letter for thousands once there would be more than `limit`. */
static Text
format_number(double value, double limit)
{
  static const char *const prefixes[] = {"", "k", "M", "G", "T"};
  Text out = {"n/a"};
  size_t prefix = 0;
  for (; fabs(value) >= (prefix ? 999.5 : limit) && prefix + 1 < DS_COUNT_OF(prefixes); prefix++)
    value /= 1000;
  if (isfinite(value))
    snprintf(out.text, sizeof out.text, fabs(value) >= 100 ? "%.0f%s" : "%.3g%s", value,
             prefixes[prefix]);
  return out;
}

static Text
format_value(double value, const char *unit)
{
  Magnitude magnitude = magnitude_of(value, unit);
  Text out = format_number(value / magnitude.factor, 1e5);
  if (isfinite(value) && strcmp(unit, "ms") == 0)
    snprintf(out.text, sizeof out.text, "%.*f", value < 10 ? 2 : 1, value);
  size_t length = strlen(out.text);
  if (isfinite(value) && *magnitude.name)
    snprintf(out.text + length, sizeof out.text - length, " %s", magnitude.name);
  return out;
}

/* The least of 1, 2, 4, 6, 8, 10, 20... that holds `value`; each has a round half. */
static float
round_up(float value)
{
  float decade = 1;
  while (decade * 10 < value)
    decade *= 10;
  for (int step = 1; step < 10; step += 1 + (step > 1))
    if (value <= decade * (float)step)
      return decade * (float)step;
  return decade * 10;
}

static bool
can_join(const DsGraph *graph, const DsSeries *series)
{
  const char *unit = series->row.unit;
  return graph->count < DS_MAX_SERIES && strcmp(unit, "count") != 0 &&
         strcmp(graph->series[0].row.unit, unit) == 0 &&
         strcmp(graph->series[0].row.category, series->row.category) == 0;
}

size_t
ds_graphs_parse(const char *ids, DsGraph graphs[DS_MAX_GRAPHS])
{
  size_t count = 0;
  while (*(ids += strspn(ids, ", "))) {
    DsSeries series = {.row = {.unit = "", .category = ""}, .unavailable = "No such counter"};
    int length = (int)strcspn(ids, ",");
    snprintf(series.id, sizeof series.id, "%.*s", length, ids);
    ids += length;
    series.index = ds_counters_find(series.id);
    if (series.index >= 0)
      series.unavailable = ds_counters_describe(series.index, &series.row);

    if (!count || !can_join(&graphs[count - 1], &series)) {
      if (count == DS_MAX_GRAPHS)
        break;
      graphs[count++].count = 0;
    }
    DsGraph *graph = &graphs[count - 1];
    graph->series[graph->count++] = series;
  }
  return count;
}

static bool
has_plot(const DsGraph *graph)
{
  for (int i = 0; i < graph->count; i++)
    if (!graph->series[i].unavailable)
      return true;
  return false;
}

int
ds_graph_height(const DsGraph *graph)
{
  return (has_plot(graph) ? TITLE_HEIGHT + PLOT_HEIGHT + 9 : 0) + graph->count * DS_LINE_HEIGHT - 4;
}

/* Returns the box of the plot itself. */
static DsBox
draw_axes(DsCanvas *canvas, DsBox box, int height, double top)
{
  DsBox plot = {box.x + AXIS_WIDTH, box.y + TITLE_HEIGHT, box.width - AXIS_WIDTH, height};
  for (int line = 0; line <= 2; line++) {
    int y = plot.y + height * line / 2;
    ds_canvas_fill(canvas, (DsBox){plot.x, y, plot.width, 1}, 0, GRID_INK);
    ds_canvas_text(canvas, plot.x - 4, y - 4, DS_TEXT_RIGHT, DS_DIM_INK,
                   format_number(top * (2 - line) / 2, 1e3).text);
  }
  return plot;
}

static void
draw_plot(DsCanvas *canvas, DsBox box, const DsGraph *graph, unsigned surface)
{
  float values[DS_MAX_SERIES][GRAPHED_FRAMES], most = 0;
  int counts[DS_MAX_SERIES];
  for (int i = 0; i < graph->count; i++) {
    counts[i] = (int)ds_counters_recent(graph->series[i].index, surface, values[i], GRAPHED_FRAMES);
    for (int at = 0; at < counts[i]; at++)
      most = isfinite(values[i][at]) ? DS_MAX(most, values[i][at]) : most;
  }

  const DsCounterRow *row = &graph->series[0].row;
  Magnitude magnitude = magnitude_of(most, row->unit);
  float top = round_up(most / (float)magnitude.factor);
  char title[96];
  snprintf(title, sizeof title, *magnitude.name ? "%s (%s)" : "%s",
           graph->count > 1 ? row->category : row->name, magnitude.name);
  if (title[0] >= 'a' && title[0] <= 'z')
    title[0] -= 'a' - 'A';
  ds_canvas_label(canvas, box.x, box.y, box.width - 70, DS_INK, title);
  snprintf(title, sizeof title, "%d frames", GRAPHED_FRAMES);
  ds_canvas_text(canvas, box.x + box.width, box.y, DS_TEXT_RIGHT, DS_DIM_INK, title);

  DsBox plot = draw_axes(canvas, box, PLOT_HEIGHT, top);
  for (int i = 0; i < graph->count; i++)
    ds_canvas_plot(canvas, plot, values[i], counts[i], GRAPHED_FRAMES,
                   top * (float)magnitude.factor, colors[i], i ? 0 : colors[i] & 0xffffff30);
}

void
ds_graph_draw(DsCanvas *canvas, DsBox box, const DsGraph *graph, DsSpan span)
{
  if (has_plot(graph))
    draw_plot(canvas, box, graph, span.surface);

  for (int i = 0; i < graph->count; i++) {
    const DsSeries *series = &graph->series[i];
    int y = box.y + box.height + 4 - (graph->count - i) * DS_LINE_HEIGHT;
    Text value = series->index < 0     ? (Text){"no such counter"}
                 : series->unavailable ? (Text){"unavailable"}
                                       : format_value(mean(series->index, span), series->row.unit);
    char name[128];
    snprintf(name, sizeof name, "%s%s", series->index < 0 ? series->id : series->row.name,
             series->row.figure == DS_FIGURE_APPROXIMATE ? " (approx.)" : "");

    ds_canvas_fill(canvas, (DsBox){box.x, y + 1, 8, 8}, 2, colors[i]);
    ds_canvas_label(canvas, box.x + 14, y,
                    box.width - 22 - ds_canvas_text_width(canvas, DS_TEXT_LEFT, value.text),
                    DS_DIM_INK, name);
    ds_canvas_text(canvas, box.x + box.width, y, DS_TEXT_RIGHT,
                   series->unavailable ? DS_WARNING_INK : DS_INK, value.text);
  }
}

static Text
format_duration(double elapsed)
{
  Text out;
  int seconds = (int)elapsed;
  if (seconds < 3600)
    snprintf(out.text, sizeof out.text, "%d:%02d", seconds / 60, seconds % 60);
  else
    snprintf(out.text, sizeof out.text, "%dh%02d", seconds / 3600, seconds / 60 % 60);
  return out;
}

void
ds_strip_draw(DsCanvas *canvas, DsBox box, DsSpan span, double elapsed)
{
  const struct {
    const char *label;
    Text value;
  } cells[] = {
      {"frames/s", format_number(1000 / mean(DS_COUNTER_FRAME_TIME, span), 1e4)},
      {"triangles", format_number(mean(DS_COUNTER_TRIANGLES, span), 1e4)},
      {"draws", format_number(mean(DS_COUNTER_DRAW_CALLS, span), 1e4)},
      {"elapsed", format_duration(elapsed)},
  };
  for (int i = 0; i < (int)DS_COUNT_OF(cells); i++) {
    int x = box.x + box.width * (2 * i + 1) / (2 * (int)DS_COUNT_OF(cells));
    ds_canvas_text(canvas, x, box.y, DS_TEXT_CENTER | DS_TEXT_LARGE, DS_INK, cells[i].value.text);
    ds_canvas_text(canvas, x, box.y + 22, DS_TEXT_CENTER, DS_DIM_INK, cells[i].label);
  }
}

void
ds_histogram_draw(DsCanvas *canvas, DsBox box, DsSpan span)
{
  static const char *const labels[] = {"1", "8", "64", "512", "4k", "32k"};
  const int height = DS_HISTOGRAM_HEIGHT - TITLE_HEIGHT - 2 * DS_LINE_HEIGHT;
  float draws[DS_N_BATCH_SIZES], most = 2;
  for (int i = 0; i < DS_N_BATCH_SIZES; i++) {
    double value = mean(DS_COUNTER_BATCHES_1 + i, span);
    draws[i] = isnan(value) ? 0 : (float)value;
    most = DS_MAX(most, draws[i]);
  }

  float top = round_up(most);
  ds_canvas_text(canvas, box.x, box.y, DS_TEXT_LEFT, DS_INK, "Batch sizes (draws per frame)");
  DsBox plot = draw_axes(canvas, box, height, top);
  int pitch = plot.width / DS_N_BATCH_SIZES, bottom = plot.y + height;
  for (int i = 0; i < DS_N_BATCH_SIZES; i++) {
    int x = plot.x + i * pitch;
    int bar = DS_MAX((int)(draws[i] / top * (float)height + 0.5F), draws[i] > 0);
    ds_canvas_fill(canvas, (DsBox){x + 1, bottom - bar, pitch - 2, bar}, 1, colors[0]);
    if (i % 3 == 0)
      ds_canvas_text(canvas, x + pitch / 2, bottom + 5, DS_TEXT_CENTER, DS_DIM_INK, labels[i / 3]);
  }
  ds_canvas_text(canvas, plot.x + plot.width / 2, bottom + 5 + DS_LINE_HEIGHT, DS_TEXT_CENTER,
                 DS_DIM_INK, "primitives in a draw");
}
