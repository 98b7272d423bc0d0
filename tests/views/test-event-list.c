#include "model/ds-selection.h"
#include "tests/db/fixture.h"
#include "views/ds-event-row.h"
#include "views/ds-events-panel.h"
#include "views/ds-views.h"

#define MANY_EVENTS 100000

static void
put_group(DsBuffer *stream, guint id, const char *name)
{
  size_t group = ds_tree_group(stream, NULL);

  ds_tree_int(stream, "id", id);
  ds_tree_string(stream, "name", name);
  ds_tree_end(stream, group);
}

/* Of every ten draws, the 2nd to 5th are in the group "Trees", and the 3rd also in its own. */
static DsCapture *
record_draws(Fixture *fixture, guint count)
{
  DsBuffer *stream = &fixture->stream;
  guint run = fixture_begin_run(fixture);

  put_capture_begin(stream, 1);
  for (guint event = 1; event <= count; event++) {
    size_t record = record_begin(stream, DS_RECORD_EVENT);

    ds_tree_int(stream, "event", event);
    ds_tree_string(stream, "kind", "draw");
    ds_tree_string(stream, "call", "glDrawArrays");
    ds_tree_int(stream, "call_index", event);
    ds_tree_int(stream, "primitives", event);
    size_t groups = ds_tree_list(stream, "groups");
    if (event % 10 >= 2 && event % 10 <= 5)
      put_group(stream, event / 10 * 2 + 1, "Trees");
    if (event % 10 == 3)
      put_group(stream, event / 10 * 2 + 2, "Oak");
    ds_tree_end(stream, groups);
    record_end(stream, record);
  }
  put_capture_end(stream, 1, FALSE);
  fixture_feed(fixture, run);

  g_autoptr(GError) error = NULL;
  DsCapture *capture = ds_capture_load(fixture->session, 1, &error);
  g_assert_no_error(error);
  return capture;
}

/* Headings are in brackets, with the sum of their primitives; a dot stands for a level. */
static void
assert_outline(GArray *rows, const char *expected)
{
  g_autoptr(GString) text = g_string_new(NULL);

  for (guint i = 0; i < rows->len; i++) {
    const DsOutlineRow *row = &g_array_index(rows, DsOutlineRow, i);

    g_string_append_printf(text, row->kind == DS_OUTLINE_ROW_EVENT ? "%.*s%d " : "%.*s[%d] ",
                           (int)row->depth, "....", (int)row->primitives);
  }
  g_assert_cmpstr(g_strchomp(text->str), ==, expected);
}

static void
test_outline_nests_and_folds(Fixture *fixture, gconstpointer data)
{
  static const guint listed[] = {1, 2, 3, 5, 6, 12};
  g_autoptr(DsCapture) capture = record_draws(fixture, 16);
  g_autoptr(GHashTable) collapsed = g_hash_table_new(NULL, NULL);
  g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(guint));

  g_array_append_vals(events, listed, G_N_ELEMENTS(listed));
  g_autoptr(GArray) open = ds_event_outline_new(capture, events, TRUE, collapsed);
  assert_outline(open, "[29] .1 .[10] ..2 ..3 ..5 .6 .[12] ..12");
  g_assert_cmpint(ds_event_outline_find(open, 5), ==, 5);
  g_assert_cmpint(ds_event_outline_find(open, 4), ==, -1);
  g_assert_cmpstr(ds_event_outline_get_label(ds_capture_get_event(capture, 3)), ==, "Oak");
  g_assert_null(ds_event_outline_get_label(ds_capture_get_event(capture, 2)));

  g_hash_table_add(collapsed, (gpointer)ds_capture_get_event(capture, 2)->group);
  g_autoptr(GArray) folded = ds_event_outline_new(capture, events, TRUE, collapsed);
  assert_outline(folded, "[29] .1 .[10] .6 .[12] ..12");
  g_assert_cmpint(ds_event_outline_find(folded, 3), ==, 2);
  g_assert_cmpuint(g_array_index(folded, DsOutlineRow, 2).first_event, ==, 2);
  g_assert_cmpuint(g_array_index(folded, DsOutlineRow, 2).event->number, ==, 5);

  g_autoptr(GArray) flat = ds_event_outline_new(capture, events, FALSE, collapsed);
  assert_outline(flat, "1 2 3 5 6 12");
}

static guint
count_rows(GtkWidget *widget, gboolean only_selected_in_view)
{
  guint count = 0;

  if (DS_IS_EVENT_ROW(widget))
    return !only_selected_in_view ||
           (gtk_widget_get_mapped(widget) &&
            gtk_widget_get_state_flags(gtk_widget_get_parent(widget)) & GTK_STATE_FLAG_SELECTED);
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
       child = gtk_widget_get_next_sibling(child))
    count += count_rows(child, only_selected_in_view);
  return count;
}

static void
test_huge_frame_keeps_few_rows(Fixture *fixture, gconstpointer data)
{
  g_autoptr(DsCapture) capture = record_draws(fixture, MANY_EVENTS);
  g_autoptr(DsSelection) selection = ds_selection_new();
  GtkWidget *panel = g_object_new(DS_TYPE_EVENTS_PANEL, "selection", selection, NULL);
  GtkWindow *window = g_object_new(GTK_TYPE_WINDOW, "child", panel, "default-height", 500, NULL);

  ds_selection_set_session(selection, fixture->session);
  ds_selection_set_capture(selection, capture);
  gtk_window_present(window);
  while (count_rows(panel, TRUE) != 1)
    g_main_context_iteration(NULL, TRUE);
  g_assert_cmpuint(ds_selection_get_event(selection), ==, MANY_EVENTS);
  g_assert_cmpuint(count_rows(panel, FALSE), <, 500);

  gtk_widget_activate_action(panel, "events.collapse-all", NULL);
  g_assert_cmpuint(count_rows(panel, FALSE), ==, ds_capture_get_n_passes(capture));
  g_assert_cmpuint(ds_selection_get_event(selection), ==, MANY_EVENTS);
  gtk_window_destroy(window);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  adw_init();
  ds_views_init();
  fixture_add_test("/event-list/outline-nests-and-folds", test_outline_nests_and_folds);
  fixture_add_test("/event-list/huge-frame-keeps-few-rows", test_huge_frame_keeps_few_rows);
  return g_test_run();
}
