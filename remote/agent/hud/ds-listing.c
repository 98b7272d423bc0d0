#include "remote/agent/hud/ds-listing.h"

#include "remote/agent/experiments/ds-experiments.h"
#include "remote/agent/hud/ds-graphs.h"

#include <stdio.h>

#define SWATCH 10
#define LEGEND_COLUMNS 2

static int
height_of(int lines)
{
  return lines ? DS_TEXT_HEIGHT + (lines - 1) * DS_LINE_HEIGHT : 0;
}

int
ds_listing_height(void)
{
  int lines = 0;
  for (DsExperiment i = 0; i < DS_N_EXPERIMENTS; i++)
    lines += ds_experiment_argument(i) != NULL;
  return height_of(lines);
}

void
ds_listing_draw(DsCanvas *canvas, DsBox box)
{
  for (DsExperiment i = 0; i < DS_N_EXPERIMENTS; i++) {
    char text[160];
    const char *argument = ds_experiment_argument(i), *key = ds_experiment_table[i].hot_key;
    if (!argument)
      continue;
    key = key && !*argument ? key : "";
    snprintf(text, sizeof text, "%s%s%.80s%s", ds_experiment_table[i].title, *argument ? ": " : "",
             argument, ds_experiment_shortfall(i) ? " (limited)" : "");
    ds_canvas_label(canvas, box.x, box.y,
                    box.width - ds_canvas_text_width(canvas, DS_TEXT_LEFT, key), DS_INK, text);
    ds_canvas_text(canvas, box.x + box.width, box.y, DS_TEXT_RIGHT, DS_WARNING_INK, key);
    box.y += DS_LINE_HEIGHT;
  }
}

static int
count_lines(int height)
{
  return (height - DS_TEXT_HEIGHT) / DS_LINE_HEIGHT + 1;
}

int
ds_legend_height(int room)
{
  int lines = ((int)ds_experiments_legend()->count + LEGEND_COLUMNS - 1) / LEGEND_COLUMNS;
  return height_of(DS_MIN(lines, DS_MAX(count_lines(room), 1)));
}

void
ds_legend_draw(DsCanvas *canvas, DsBox box)
{
  const DsLegend *legend = ds_experiments_legend();
  int lines = count_lines(box.height), width = box.width / LEGEND_COLUMNS;
  int count = DS_MIN((int)legend->count, lines * LEGEND_COLUMNS);
  for (int i = 0; i < count; i++) {
    char more[32];
    int x = box.x + i / lines * width, y = box.y + i % lines * DS_LINE_HEIGHT;
    if (i == count - 1 && count < (int)legend->count) {
      snprintf(more, sizeof more, "and %d more", (int)legend->count - i);
      ds_canvas_label(canvas, x, y, width, DS_DIM_INK, more);
      break;
    }
    ds_canvas_fill(canvas, (DsBox){x - 1, y - 1, SWATCH + 2, SWATCH + 2}, 2, DS_DIM_INK);
    ds_canvas_fill(canvas, (DsBox){x, y, SWATCH, SWATCH}, 1, legend->entries[i].color << 8 | 0xff);
    ds_canvas_label(canvas, x + SWATCH + 6, y, width - SWATCH - 10, DS_INK,
                    legend->entries[i].label);
  }
}
