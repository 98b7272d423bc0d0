#include "views/ds-list-reveal.h"

#include "views/ds-inspector-util.h"

#define CONTEXT_ROWS 2
#define PENDING "ds-list-reveal"

typedef struct {
  guint position;
  gboolean laid_out;
} Pending;

/* Where there is room, a few rows beyond the wanted one come into sight too. */
static void
scroll_to(GtkListView *list, guint position)
{
  GtkAdjustment *adjustment = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(list));
  guint count = g_list_model_get_n_items(G_LIST_MODEL(gtk_list_view_get_model(list)));

  if (position >= count)
    return;

  double row_height = gtk_adjustment_get_upper(adjustment) / count;
  double page = gtk_adjustment_get_page_size(adjustment);
  guint context = page > 4 * CONTEXT_ROWS * row_height ? CONTEXT_ROWS : 0;
  gboolean below = position * row_height > gtk_adjustment_get_value(adjustment) + page / 2;

  ds_list_scroll_to(GTK_WIDGET(list),
                    below ? MIN(position + context, count - 1) : position - MIN(position, context));
}

/* A list scrolls by the sizes of its last layout. A frame ticks before it lays out, so the sizes
 * are right from the second tick on. */
static gboolean
on_tick(GtkWidget *list, GdkFrameClock *clock, gpointer data)
{
  Pending *pending = data;

  if (!pending->laid_out) {
    pending->laid_out = TRUE;
    return G_SOURCE_CONTINUE;
  }
  scroll_to(GTK_LIST_VIEW(list), pending->position);
  g_object_set_data(G_OBJECT(list), PENDING, NULL);
  return G_SOURCE_REMOVE;
}

void
ds_list_reveal(GtkListView *list, guint position)
{
  Pending *pending = g_object_get_data(G_OBJECT(list), PENDING);

  if (!pending) {
    pending = g_new(Pending, 1);
    g_object_set_data_full(G_OBJECT(list), PENDING, pending, g_free);
    gtk_widget_add_tick_callback(GTK_WIDGET(list), on_tick, pending, NULL);
  }
  *pending = (Pending){position, FALSE};
  scroll_to(list, position);
}
