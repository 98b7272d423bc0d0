#include "tests/db/fixture.h"
#include "views/ds-capture-row.h"
#include "views/ds-captures-panel.h"
#include "views/ds-views.h"

#define N_CAPTURES 40

static void
collect_filled_rows(GtkWidget *widget, GPtrArray *rows)
{
  if (DS_IS_CAPTURE_ROW(widget) && gtk_list_box_row_get_child(GTK_LIST_BOX_ROW(widget)))
    g_ptr_array_add(rows, widget);
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
       child = gtk_widget_get_next_sibling(child))
    collect_filled_rows(child, rows);
}

/* Returns how many rows have their widgets once that of this capture has. */
static guint
wait_for_row(GtkWidget *panel, guint number)
{
  for (;; g_main_context_iteration(NULL, TRUE)) {
    g_autoptr(GPtrArray) rows = g_ptr_array_new();

    collect_filled_rows(panel, rows);
    for (guint i = 0; i < rows->len; i++)
      if (ds_capture_row_get_number(rows->pdata[i]) == number)
        return rows->len;
  }
}

static void
test_fills_only_the_rows_in_view(Fixture *fixture, gconstpointer data)
{
  guint run = fixture_begin_run(fixture);

  for (guint frame = 1; frame <= N_CAPTURES; frame++)
    fixture_add_capture(fixture, run, frame, 1);

  g_autoptr(DsCapture) oldest = ds_capture_load(fixture->session, 1, NULL);
  g_autoptr(DsSelection) selection = ds_selection_new();
  GtkWidget *panel = g_object_new(DS_TYPE_CAPTURES_PANEL, "selection", selection, NULL);
  GtkWindow *window = g_object_new(GTK_TYPE_WINDOW, "child", panel, "default-height", 300, NULL);

  ds_selection_set_session(selection, fixture->session);
  gtk_window_present(window);
  g_assert_cmpuint(wait_for_row(panel, N_CAPTURES), <=, 8);
  ds_selection_set_capture(selection, oldest);
  g_assert_cmpuint(wait_for_row(panel, 1), <=, 8);
  gtk_window_destroy(window);
}

/* The tests' X server has no GPU. */
static void
test_software_gl_draws_with_cairo(void)
{
  GtkWidget *window = gtk_window_new();

  gtk_widget_realize(window);
  g_assert_true(GSK_IS_CAIRO_RENDERER(gtk_native_get_renderer(GTK_NATIVE(window))));
  gtk_window_destroy(GTK_WINDOW(window));
}

int
main(int argc, char **argv)
{
  g_unsetenv("GSK_RENDERER");
  g_test_init(&argc, &argv, NULL);
  adw_init();
  ds_views_init();
  fixture_add_test("/capture-list/fills-only-the-rows-in-view", test_fills_only_the_rows_in_view);
  g_test_add_func("/capture-list/software-gl-draws-with-cairo", test_software_gl_draws_with_cairo);
  return g_test_run();
}
