#include "config.h"

#include "app/ds-start-page.h"

#include <glib/gi18n.h>

#include "app/ds-application.h"
#include "app/ds-recent.h"
#include "model/ds-worker.h"
#include "views/ds-inspector-util.h"

struct _DsStartPage {
  AdwBin parent_instance;
  GtkWidget *recent_group;
  GtkListBox *recent_list;
  DsWorker *lister;
};

G_DEFINE_FINAL_TYPE(DsStartPage, ds_start_page, ADW_TYPE_BIN)

static char *
describe_folder(const char *path)
{
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *short_folder = NULL;
  const char *home = g_get_home_dir();
  gsize length = strlen(home);

  if (g_str_has_prefix(folder, home) && (folder[length] == '/' || folder[length] == '\0'))
    short_folder = g_strconcat("~", folder + length, NULL);
  return g_filename_display_name(short_folder != NULL ? short_folder : folder);
}

static GtkWidget *
create_row(const DsRecent *recent)
{
  g_autofree char *name = g_filename_display_basename(recent->path);
  g_autofree char *folder = describe_folder(recent->path);
  g_autofree char *size = g_format_size(recent->bytes);
  g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(recent->modified);
  /* Translators: a date and time in strftime's format. */
  g_autofree char *date = time != NULL ? g_date_time_format(time, _("%b %-e, %H:%M")) : NULL;
  g_autofree char *facts = g_strjoin(" · ", size, date, NULL);
  g_autofree char *title = g_markup_escape_text(name, -1);
  g_autofree char *subtitle =
      g_markup_escape_text(recent->unsaved ? _("Recovered recording, not saved") : folder, -1);
  GtkWidget *label = gtk_label_new(facts);
  AdwActionRow *row =
      g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle, "title-lines", 1,
                   "subtitle-lines", 1, "activatable", TRUE, "action-target",
                   g_variant_new_bytestring(recent->path), "action-name", "win.open-file", NULL);

  gtk_widget_add_css_class(label, "dim-label");
  gtk_widget_add_css_class(label, "caption");
  adw_action_row_add_suffix(row, label);
  adw_action_row_add_prefix(row,
                            gtk_image_new_from_icon_name(recent->unsaved ? "dialog-warning-symbolic"
                                                                         : "ds-captures-symbolic"));
  return GTK_WIDGET(row);
}

static gpointer
list_sessions(gpointer paths, GCancellable *cancellable, GError **error)
{
  return ds_recent_list(paths);
}

static void
show_sessions(gpointer owner, gpointer request, gpointer result, const GError *error)
{
  DsStartPage *self = owner;
  GPtrArray *sessions = result;

  ds_list_box_remove_all(self->recent_list);
  for (guint i = 0; i < sessions->len; i++)
    gtk_list_box_append(self->recent_list, create_row(sessions->pdata[i]));
  gtk_widget_set_visible(self->recent_group, sessions->len > 0);
}

static void
list_again(DsStartPage *self)
{
  if (gtk_widget_get_mapped(GTK_WIDGET(self)))
    ds_worker_submit(self->lister, ds_recent_dup_paths());
}

static void
ds_start_page_map(GtkWidget *widget)
{
  GTK_WIDGET_CLASS(ds_start_page_parent_class)->map(widget);
  list_again(DS_START_PAGE(widget));
}

static void
ds_start_page_dispose(GObject *object)
{
  g_clear_pointer(&DS_START_PAGE(object)->lister, ds_worker_free);
  G_OBJECT_CLASS(ds_start_page_parent_class)->dispose(object);
}

static void
ds_start_page_class_init(DsStartPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_start_page_dispose;
  widget_class->map = ds_start_page_map;
  gtk_widget_class_set_template_from_resource(widget_class, "/org/drawscope/app/ds-start-page.ui");
  gtk_widget_class_bind_template_child(widget_class, DsStartPage, recent_group);
  gtk_widget_class_bind_template_child(widget_class, DsStartPage, recent_list);
}

static void
ds_start_page_init(DsStartPage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->lister = ds_worker_new(list_sessions, show_sessions, self, (GDestroyNotify)g_strfreev,
                               (GDestroyNotify)g_ptr_array_unref);
  g_signal_connect_object(ds_settings(), "changed::recent-sessions", G_CALLBACK(list_again), self,
                          G_CONNECT_SWAPPED);
}
