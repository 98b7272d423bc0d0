#include "config.h"

#include "views/ds-pass-lanes.h"

#include "views/ds-paint.h"

/* Past this many, lines share the outermost lane. */
#define MAX_LANES 20
#define LANE_WIDTH 9
#define STUB 16
#define CORNER 6

typedef struct {
  guint from, last; /* `last` is the last pass that it feeds, or 0 */
  guint lane;
} Line;

struct _DsPassLanes {
  GHashTable *joined; /* pairs of passes */
  Line *lines;        /* by pass, from 1 */
  guint n_passes, n_lanes;
};

static gint64
make_pair(guint from, guint to)
{
  return (gint64)((guint64)from << 32 | to);
}

static gboolean
is_joined(DsPassLanes *self, guint from, guint to)
{
  gint64 pair = make_pair(from, to);

  return g_hash_table_contains(self->joined, &pair);
}

static int
compare_lengths(gconstpointer a, gconstpointer b)
{
  const Line *one = *(Line *const *)a, *other = *(Line *const *)b;

  return (int)(one->last - one->from) - (int)(other->last - other->from);
}

DsPassLanes *
ds_pass_lanes_new(GArray *feeds, guint n_passes)
{
  DsPassLanes *self = g_new0(DsPassLanes, 1);
  g_autofree guint32 *taken = g_new0(guint32, n_passes + 1); /* lanes in the gap below each row */
  g_autoptr(GPtrArray) order = g_ptr_array_new();

  self->joined = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
  self->lines = g_new0(Line, n_passes + 1);
  self->n_passes = n_passes;
  for (guint i = 0; i < feeds->len; i++) {
    const DsFeed *feed = &g_array_index(feeds, DsFeed, i);
    gint64 pair = make_pair(feed->from, feed->to);
    Line *line = &self->lines[feed->from];

    g_hash_table_add(self->joined, g_memdup2(&pair, sizeof pair));
    if (line->last == 0)
      g_ptr_array_add(order, line);
    *line = (Line){feed->from, MAX(line->last, feed->to), 0};
  }

  /* Short lines get the inner lanes, where they cross the fewest others. */
  g_ptr_array_sort(order, compare_lengths);
  for (guint i = 0; i < order->len; i++) {
    Line *line = g_ptr_array_index(order, i);
    guint32 busy = 0;

    for (guint gap = line->from; gap < line->last; gap++)
      busy |= taken[gap];
    line->lane = MIN((guint)g_bit_nth_lsf(~busy, -1), MAX_LANES - 1);
    for (guint gap = line->from; gap < line->last; gap++)
      taken[gap] |= 1U << line->lane;
    self->n_lanes = MAX(self->n_lanes, line->lane + 1);
  }
  return self;
}

void
ds_pass_lanes_free(DsPassLanes *self)
{
  g_hash_table_unref(self->joined);
  g_free(self->lines);
  g_free(self);
}

int
ds_pass_lanes_get_width(DsPassLanes *self)
{
  return (int)self->n_lanes * LANE_WIDTH + STUB;
}

static void
set_pen(cairo_t *cr, const Line *line, gboolean strong)
{
  GdkRGBA color = ds_paint_pass_color(line->from, strong ? 1 : 0.4f);

  gdk_cairo_set_source_rgba(cr, &color);
  cairo_set_line_width(cr, strong ? 2.5 : 1.5);
}

static void
paint_line(DsPassLanes *self, cairo_t *cr, const Line *line, double height, guint pass, guint focus)
{
  double right = ds_pass_lanes_get_width(self);
  double x = right - STUB - line->lane * LANE_WIDTH;
  double in = height * 0.33, out = height * 0.67;
  gboolean own = focus == 0 || focus == line->from;
  gboolean onward = own || (focus > pass && is_joined(self, line->from, focus));

  set_pen(cr, line, onward);
  if (pass == line->from) {
    cairo_move_to(cr, right, out);
    cairo_arc_negative(cr, x + CORNER, out + CORNER, CORNER, -G_PI_2, G_PI);
    cairo_line_to(cr, x, height);
  } else if (pass < line->last) {
    cairo_move_to(cr, x, 0);
    cairo_line_to(cr, x, height);
  }
  cairo_stroke(cr);
  if (!is_joined(self, line->from, pass))
    return;

  set_pen(cr, line, own || focus == pass);
  cairo_move_to(cr, x, 0);
  cairo_arc_negative(cr, x + CORNER, in - CORNER, CORNER, G_PI, G_PI_2);
  cairo_line_to(cr, right - 7, in);
  cairo_stroke(cr);
  cairo_move_to(cr, right - 7, in - 4.5);
  cairo_line_to(cr, right, in);
  cairo_line_to(cr, right - 7, in + 4.5);
  cairo_fill(cr);
}

void
ds_pass_lanes_paint(DsPassLanes *self, cairo_t *cr, int height, guint pass, guint focus)
{
  for (guint from = 1; from <= MIN(pass, self->n_passes); from++)
    if (self->lines[from].last >= pass)
      paint_line(self, cr, &self->lines[from], height, pass, focus);
}
