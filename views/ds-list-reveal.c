#include "views/ds-list-reveal.h"

#define CONTEXT_ROWS 2
#define TICKS 4
#define PENDING "ds-list-reveal"

typedef struct {
  guint position;
  gboolean with_context;
  guint ticks_left;
} Pending;

static guint
add_context(GtkWidget *list, guint position, guint count)
{
  GtkAdjustment *adjustment = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(list));
  double row_height = gtk_adjustment_get_upper(adjustment) / count;
  double page = gtk_adjustment_get_page_size(adjustment);
  guint context = page > 4 * CONTEXT_ROWS * row_height ? CONTEXT_ROWS : 0;
  gboolean below = position * row_height > gtk_adjustment_get_value(adjustment) + page / 2;

  return below ? MIN(position + context, count - 1) : position - MIN(position, context);
}

static gboolean
on_tick(GtkWidget *list, GdkFrameClock *clock, gpointer data)
{
  Pending *pending = data;
  GListModel *model = G_LIST_MODEL(gtk_list_view_get_model(GTK_LIST_VIEW(list)));
  guint count = model ? g_list_model_get_n_items(model) : 0;
  guint position = pending->position;

  if (position < count)
    gtk_widget_activate_action(list, "list.scroll-to-item", "u",
                               pending->with_context ? add_context(list, position, count)
                                                     : position);
  return --pending->ticks_left > 0;
}

/* New rows have no height until a frame has laid them out, so the next frames repeat the scroll. */
static void
scroll(GtkWidget *list, guint position, gboolean with_context)
{
  Pending *pending = g_object_get_data(G_OBJECT(list), PENDING);

  if (!pending) {
    pending = g_new0(Pending, 1);
    g_object_set_data_full(G_OBJECT(list), PENDING, pending, g_free);
  }
  if (pending->ticks_left == 0)
    gtk_widget_add_tick_callback(list, on_tick, pending, NULL);
  *pending = (Pending){position, with_context, TICKS};
}

void
ds_list_scroll_to(GtkWidget *list, guint position)
{
  scroll(list, position, FALSE);
}

void
ds_list_reveal(GtkListView *list, guint position)
{
  scroll(GTK_WIDGET(list), position, TRUE);
}
