#include "views/ds-chart-input.h"

#include <math.h>

#define PICK_PIXELS 8
#define DRAG_PIXELS 4
#define ZOOM_STEP 1.4

typedef struct {
  DsChart *chart;
  DsDashboard *dashboard;
  double pointer; /* its x */
  DsChartView grabbed;
  gboolean dragging, panning;
  double anchor; /* where the range being selected began */
} Input;

static double
get_reach(const DsChartView *view, double pixels)
{
  return pixels * (view->to - view->from) / MAX(view->plot.size.width, 1);
}

static double
get_time(const DsChartView *view, double x)
{
  return CLAMP(view->from + get_reach(view, x - view->plot.origin.x), view->from, view->to);
}

static const DsMark *
find_mark(Input *input, double time)
{
  return ds_marks_find(ds_dashboard_get_marks(input->dashboard), time,
                       get_reach(ds_chart_get_view(input->chart), PICK_PIXELS));
}

static void
pick(Input *input, double time)
{
  const DsMark *mark = find_mark(input, time);

  if (mark != NULL && mark->kind == DS_MARK_CAPTURE)
    gtk_widget_activate_action(GTK_WIDGET(input->chart), "win.select-capture", "u",
                               mark->index + 1);
  else
    ds_dashboard_set_range(input->dashboard, NAN, NAN);
}

static void
pan(Input *input, const DsChartView *view, double seconds)
{
  ds_dashboard_set_span(input->dashboard, view->from + seconds, view->to + seconds);
}

static void
on_motion(Input *input, double x)
{
  /* GTK repeats the last motion after each layout, which would take the cursor from the keys. */
  if (x == input->pointer)
    return;
  input->pointer = x;
  ds_dashboard_set_cursor(input->dashboard, get_time(ds_chart_get_view(input->chart), x));
}

static void
on_leave(Input *input)
{
  input->pointer = NAN;
  ds_dashboard_set_cursor(input->dashboard, NAN);
}

static gboolean
on_query_tooltip(Input *input, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
  const DsChartView *view = ds_chart_get_view(input->chart);
  const DsMark *mark = find_mark(input, keyboard ? view->cursor : get_time(view, x));
  g_autofree char *text = NULL;

  if (mark == NULL)
    return FALSE;
  text = ds_marks_describe(ds_dashboard_get_marks(input->dashboard), mark);
  gtk_tooltip_set_text(tooltip, text);
  return TRUE;
}

static gboolean
on_scroll(Input *input, double across, double down, GtkEventController *controller)
{
  const DsChartView *view = ds_chart_get_view(input->chart);
  gboolean shift = gtk_event_controller_get_current_event_state(controller) & GDK_SHIFT_MASK;
  double unit = gtk_event_controller_scroll_get_unit(GTK_EVENT_CONTROLLER_SCROLL(controller)) ==
                        GDK_SCROLL_UNIT_WHEEL
                    ? 1
                    : 0.05;

  if (shift || fabs(across) > fabs(down))
    pan(input, view, (across + down) * unit * (view->to - view->from) / 10);
  else
    ds_dashboard_zoom(input->dashboard, pow(ZOOM_STEP, down * unit),
                      get_time(view, input->pointer));
  return GDK_EVENT_STOP;
}

static void
on_drag_begin(Input *input, double x, double y, GtkGesture *gesture)
{
  input->grabbed = *ds_chart_get_view(input->chart);
  input->anchor = get_time(&input->grabbed, x);
  input->dragging = FALSE;
  input->panning =
      gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(gesture)) != GDK_BUTTON_PRIMARY ||
      (gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(gesture)) &
       GDK_SHIFT_MASK);
  gtk_widget_grab_focus(GTK_WIDGET(input->chart));
}

static void
on_drag_update(Input *input, double across, double down, GtkGestureDrag *gesture)
{
  double start = 0;

  if (!input->dragging && fabs(across) < DRAG_PIXELS)
    return;
  if (input->panning || !input->dragging)
    pan(input, &input->grabbed, input->panning ? -get_reach(&input->grabbed, across) : 0);
  input->dragging = TRUE;
  gtk_gesture_drag_get_start_point(gesture, &start, NULL);
  if (!input->panning)
    ds_dashboard_set_range(input->dashboard, input->anchor,
                           get_time(&input->grabbed, start + across));
}

static void
on_drag_end(Input *input)
{
  if (!input->dragging && !input->panning)
    pick(input, input->anchor);
}

static void
move_cursor(Input *input, const DsChartView *view, int direction, gboolean select)
{
  double old = isnan(view->cursor) ? view->to : view->cursor;
  double time = CLAMP(old + direction * get_reach(view, PICK_PIXELS), view->from, view->to);
  double from, to;

  if (select &&
      (!ds_dashboard_get_range(input->dashboard, &from, &to) || (old != from && old != to)))
    from = to = old;
  if (select)
    ds_dashboard_set_range(input->dashboard, old == from ? to : from, time);
  ds_dashboard_set_cursor(input->dashboard, time);
}

static gboolean
on_key_pressed(Input *input, guint key, guint code, GdkModifierType modifiers)
{
  const DsChartView *view = ds_chart_get_view(input->chart);

  if (modifiers & (GDK_ALT_MASK | GDK_CONTROL_MASK))
    return GDK_EVENT_PROPAGATE;
  if (key == GDK_KEY_Return)
    pick(input, view->cursor);
  else if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    move_cursor(input, view, key == GDK_KEY_Left ? -1 : 1, modifiers & GDK_SHIFT_MASK);
  else if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    pan(input, view, (view->to - view->from) / (key == GDK_KEY_Page_Up ? -2 : 2));
  else if (key == GDK_KEY_plus || key == GDK_KEY_equal || key == GDK_KEY_minus)
    ds_dashboard_zoom(input->dashboard, key == GDK_KEY_minus ? 2 : 0.5, view->cursor);
  else if (key == GDK_KEY_Home || key == GDK_KEY_End)
    ds_dashboard_follow(input->dashboard, key == GDK_KEY_Home ? 0 : view->to - view->from);
  else if (key == GDK_KEY_Escape)
    ds_dashboard_set_range(input->dashboard, NAN, NAN);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static void
input_free(gpointer data)
{
  g_object_unref(((Input *)data)->dashboard);
  g_free(data);
}

void
ds_chart_control_dashboard(DsChart *chart, DsDashboard *dashboard)
{
  GtkEventController *motion = gtk_event_controller_motion_new();
  GtkEventController *keys = gtk_event_controller_key_new();
  GtkEventController *scroll =
      gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
  GtkEventController *focus = gtk_event_controller_focus_new();
  GtkEventController *drag = GTK_EVENT_CONTROLLER(gtk_gesture_drag_new());
  GtkEventController *all[] = {motion, keys, scroll, focus, drag};
  Input *input = g_new(Input, 1);

  *input = (Input){.chart = chart, .dashboard = g_object_ref(dashboard), .pointer = NAN};
  g_object_set_data_full(G_OBJECT(chart), "input", input, input_free);
  gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(drag), 0);
  g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), input);
  g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), input);
  g_signal_connect_swapped(focus, "leave", G_CALLBACK(on_leave), input);
  g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key_pressed), input);
  g_signal_connect_swapped(scroll, "scroll", G_CALLBACK(on_scroll), input);
  g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_begin), input);
  g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), input);
  g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_drag_end), input);
  g_signal_connect_swapped(chart, "query-tooltip", G_CALLBACK(on_query_tooltip), input);
  for (gsize i = 0; i < G_N_ELEMENTS(all); i++)
    gtk_widget_add_controller(GTK_WIDGET(chart), all[i]);
  gtk_widget_set_has_tooltip(GTK_WIDGET(chart), TRUE);
  gtk_widget_set_focusable(GTK_WIDGET(chart), TRUE);
}
