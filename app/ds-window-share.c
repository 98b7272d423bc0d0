/* Merging a colleague's copy, extracting captures, and exporting a report or the counters. */
#include "config.h"

#include <glib/gi18n.h>

#include "app/ds-window-private.h"
#include "db/review/ds-database-review.h"
#include "model/compare/ds-comparer.h"
#include "model/ds-output-file.h"
#include "model/ds-run-export.h"
#include "model/review/ds-html-report.h"
#include "model/review/ds-review.h"
#include "views/ds-file-dialog.h"

typedef struct _Job Job;
struct _Job {
  /* Runs on another thread, and returns what to tell the user. */
  char *(*run)(Job *job, GError **error);
  const char *progress, *failure;
  DsDatabase *database;
  char *name, *path;
  GArray *captures;
  DsWithhold withhold;
  DsComparison *comparison;
  DsExportFormat format;
  AdwToast *toast;
  gboolean replaced; /* a merge gave a fuller copy of a run or a capture */
};

static void
job_free(gpointer data)
{
  Job *job = data;

  g_object_unref(job->database);
  g_array_unref(job->captures);
  g_clear_pointer(&job->comparison, ds_comparison_unref);
  g_free(job->name);
  g_free(job->path);
  g_free(job);
}

/* The window keeps it while its questions are being answered. */
static Job *
job_new(DsWindow *self, char *(*run)(Job *, GError **), const char *progress, const char *failure)
{
  Job *job = g_new(Job, 1);

  *job = (Job){
      .run = run,
      .progress = progress,
      .failure = failure,
      .database = g_object_ref(DS_DATABASE(ds_document_get_session(self->document))),
      .name = ds_document_dup_name(self->document),
      .captures = g_array_new(FALSE, FALSE, sizeof(guint)),
  };
  g_object_set_data_full(G_OBJECT(self), "job", job, job_free);
  return job;
}

static void
run_in_thread(GTask *task, gpointer window, gpointer data, GCancellable *cancellable)
{
  GError *error = NULL;
  char *outcome = ((Job *)data)->run(data, &error);

  if (outcome)
    g_task_return_pointer(task, outcome, g_free);
  else
    g_task_return_error(task, error);
}

/* Panels keep what they have read, so they start again. */
static void
show_afresh(DsWindow *self, DsSession *session)
{
  DsCapture *shown = ds_selection_get_capture(self->selection);
  const guint number = shown ? ds_capture_get_number(shown) : 0;

  if (ds_selection_get_session(self->selection) != session)
    return;
  ds_selection_set_session(self->selection, NULL);
  ds_selection_set_session(self->selection, session);
  ds_window_select_capture(self, number);
  ds_window_sync(self);
}

static void
on_finished(GObject *object, GAsyncResult *result, gpointer data)
{
  DsWindow *self = DS_WINDOW(object);
  Job *job = data;
  g_autoptr(AdwToast) toast = job->toast;
  g_autoptr(GError) error = NULL;
  g_autofree char *outcome = g_task_propagate_pointer(G_TASK(result), &error);

  if (gtk_window_get_application(GTK_WINDOW(self))) {
    adw_toast_dismiss(toast);
    if (outcome)
      ds_panel_toast(GTK_WIDGET(self->pages), outcome);
    else
      ds_window_show_error(self, job->failure, error, NULL);
    if (job->replaced)
      show_afresh(self, DS_SESSION(job->database));
    ds_window_reread(self);
  }
  job_free(job);
  g_application_release(g_application_get_default());
}

static void
on_file_chosen(gpointer owner, const char *path)
{
  DsWindow *self = owner;
  Job *job = g_object_steal_data(owner, "job");

  if (!job || !path) {
    g_clear_pointer(&job, job_free);
    return;
  }

  g_autoptr(GTask) task = g_task_new(self, NULL, on_finished, job);
  job->path = g_strdup(path);
  job->toast = g_object_new(ADW_TYPE_TOAST, "title", job->progress, "timeout", 0, NULL);
  adw_toast_overlay_add_toast(
      ADW_TOAST_OVERLAY(gtk_widget_get_ancestor(GTK_WIDGET(self->pages), ADW_TYPE_TOAST_OVERLAY)),
      g_object_ref(job->toast));
  g_task_set_task_data(task, job, NULL);
  g_application_hold(g_application_get_default());
  g_task_run_in_thread(task, run_in_thread);
}

static char *
suggest_name(const Job *job, const char *ending)
{
  const gsize suffix = g_str_has_suffix(job->name, ".drawscope") ? strlen(".drawscope") : 0;

  return g_strdup_printf("%.*s%s", (int)(strlen(job->name) - suffix), job->name, ending);
}

static guint
count_parts(const Job *job)
{
  g_autoptr(GPtrArray) runs = ds_session_list_runs(DS_SESSION(job->database), NULL);
  g_autoptr(GPtrArray) captures = ds_session_list_captures(DS_SESSION(job->database), NULL);

  return runs && captures ? runs->len + captures->len : 0;
}

static char *
run_merge(Job *job, GError **error)
{
  g_autoptr(DsDatabase) other = ds_database_open(job->path, error);
  const guint before = count_parts(job);
  DsCopyTotals totals;

  if (!other || !ds_database_merge(job->database, other, &totals, NULL, error))
    return NULL;
  job->replaced = before + totals.runs + totals.captures > count_parts(job);
  if (totals.runs + totals.captures + totals.notes == 0)
    return g_strdup(_("This session already has all that the other has"));

  g_autofree char *added = ds_copy_totals_describe(&totals);
  return g_strdup_printf(_("Added %s"), added);
}

static void
merge(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  job_new(data, run_merge, _("Merging…"), _("Cannot Merge the Session"));
  ds_file_dialog_ask(data,
                     &(DsFileQuestion){DS_FILE_OPEN, _("Merge Session"), NULL,
                                       _("Drawscope Sessions"), "drawscope"},
                     on_file_chosen);
}

static char *
run_extract(Job *job, GError **error)
{
  g_autoptr(GFile) file = g_file_new_for_path(job->path);

  if (!ds_database_extract(job->database, (guint *)job->captures->data, job->captures->len,
                           job->withhold, job->path, NULL, NULL, error))
    return NULL;

  g_autoptr(GFileInfo) info =
      g_file_query_info(file, G_FILE_ATTRIBUTE_STANDARD_SIZE, G_FILE_QUERY_INFO_NONE, NULL, error);
  g_autofree char *size = info ? g_format_size((guint64)g_file_info_get_size(info)) : NULL;
  return size ? g_strdup_printf(_("The extract takes %s"), size) : NULL;
}

static gboolean
is_checked(GtkBuilder *builder, const char *id)
{
  return gtk_check_button_get_active(GTK_CHECK_BUTTON(gtk_builder_get_object(builder, id)));
}

static void
list_checked(GtkBuilder *builder, GArray *captures)
{
  GtkWidget *check =
      gtk_widget_get_first_child(GTK_WIDGET(gtk_builder_get_object(builder, "captures")));

  for (guint number = 1; check; number++, check = gtk_widget_get_next_sibling(check))
    if (gtk_check_button_get_active(GTK_CHECK_BUTTON(check)))
      g_array_append_val(captures, number);
}

static void
on_capture_toggled(GtkBuilder *builder)
{
  g_autoptr(GArray) captures = g_array_new(FALSE, FALSE, sizeof(guint));

  list_checked(builder, captures);
  adw_message_dialog_set_response_enabled(
      ADW_MESSAGE_DIALOG(gtk_builder_get_object(builder, "dialog")), "extract", captures->len > 0);
}

static void
on_extract_response(GtkBuilder *data, const char *response, GtkWindow *dialog)
{
  static const struct {
    const char *id;
    DsWithhold bit;
  } parts[] = {{"shaders", DS_WITHHOLD_SHADERS},
               {"textures", DS_WITHHOLD_TEXTURES},
               {"geometry", DS_WITHHOLD_GEOMETRY},
               {"counters", DS_WITHHOLD_COUNTERS},
               {"log", DS_WITHHOLD_LOG}};
  g_autoptr(GtkBuilder) builder = data;
  DsWindow *self = DS_WINDOW(gtk_window_get_transient_for(dialog));

  if (!self || !self->document || !g_str_equal(response, "extract"))
    return;

  Job *job = job_new(self, run_extract, _("Extracting…"), _("Cannot Extract the Captures"));
  g_autofree char *name = suggest_name(job, _("-extract.drawscope"));
  list_checked(builder, job->captures);
  for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
    job->withhold |= is_checked(builder, parts[i].id) ? parts[i].bit : 0;
  if (is_checked(builder, "textures") && is_checked(builder, "targets"))
    job->withhold |= DS_WITHHOLD_TARGETS;
  ds_file_dialog_ask(self,
                     &(DsFileQuestion){DS_FILE_SAVE, _("Save Extract"), name,
                                       _("Drawscope Sessions"), "drawscope"},
                     on_file_chosen);
}

static void
extract(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  DsWindow *self = data;
  GtkBuilder *builder = gtk_builder_new_from_resource("/org/drawscope/app/ds-extract-dialog.ui");
  GtkWindow *dialog = GTK_WINDOW(gtk_builder_get_object(builder, "dialog"));
  GPtrArray *captures = ds_review_get_notes(ds_review_get(self->selection))->captures;
  DsCapture *shown = ds_selection_get_capture(self->selection);

  for (guint i = 0; i < captures->len; i++) {
    const DsCaptureInfo *info = captures->pdata[i];
    g_autofree char *label = g_strdup_printf(_("Capture %u, of frame %llu"), info->number,
                                             (unsigned long long)info->frame);
    GtkWidget *check =
        g_object_new(GTK_TYPE_CHECK_BUTTON, "label", label, "active",
                     info->number == (shown ? ds_capture_get_number(shown) : captures->len), NULL);

    g_signal_connect_object(check, "toggled", G_CALLBACK(on_capture_toggled), builder,
                            G_CONNECT_SWAPPED);
    gtk_box_append(GTK_BOX(gtk_builder_get_object(builder, "captures")), check);
  }
  on_capture_toggled(builder);
  g_signal_connect_object(dialog, "response", G_CALLBACK(on_extract_response), builder,
                          G_CONNECT_SWAPPED);
  gtk_window_set_transient_for(dialog, GTK_WINDOW(self));
  gtk_window_present(dialog);
}

static char *
name_side(const Job *job, DsSide side, GError **error)
{
  DsDatabase *database =
      DS_DATABASE(ds_capture_get_session(ds_comparison_get_capture(job->comparison, side)));

  if (!ds_database_check_output(database, job->path, error))
    return NULL;
  return database == job->database ? g_strdup(job->name)
                                   : g_filename_display_basename(ds_database_get_path(database));
}

static GBytes *
write_page(Job *job, GError **error)
{
  if (!job->comparison)
    return ds_html_report_capture(DS_SESSION(job->database), g_array_index(job->captures, guint, 0),
                                  job->name, NULL, error);

  g_autofree char *a = name_side(job, DS_SIDE_A, error);
  g_autofree char *b = a ? name_side(job, DS_SIDE_B, error) : NULL;
  return b ? ds_html_report_comparison(job->comparison, (const char *[]){a, b}, NULL, error) : NULL;
}

static char *
run_report(Job *job, GError **error)
{
  g_autoptr(GFile) file = g_file_new_for_path(job->path);
  g_autoptr(GBytes) page =
      ds_database_check_output(job->database, job->path, error) ? write_page(job, error) : NULL;

  if (!page || !ds_output_file_save(file, page, error))
    return NULL;
  return g_strdup(_("Report exported"));
}

static void
report(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  DsWindow *self = data;
  DsCapture *shown = ds_selection_get_capture(self->selection);
  Job *job = job_new(self, run_report, _("Writing the report…"), _("Cannot Export the Report"));
  g_autofree char *name = suggest_name(job, ".html");
  guint number = shown ? ds_capture_get_number(shown) : 0;

  g_array_append_val(job->captures, number);
  if (self->mode == DS_MODE_COMPARE && ds_comparer_get_comparison(ds_comparer_get(self->selection)))
    job->comparison =
        ds_comparison_ref(ds_comparer_get_comparison(ds_comparer_get(self->selection)));
  ds_file_dialog_ask(
      self, &(DsFileQuestion){DS_FILE_SAVE, _("Export Report"), name, _("HTML Pages"), "html"},
      on_file_chosen);
}

static char *
run_export(Job *job, GError **error)
{
  if (!ds_database_check_output(job->database, job->path, error) ||
      !ds_run_export_to_file(DS_SESSION(job->database), 0, job->format, job->path, error))
    return NULL;
  return g_strdup(_("Counters exported"));
}

static void
export_counters(GSimpleAction *action, GVariant *format, gpointer data)
{
  const DsFileQuestion questions[] = {
      [DS_EXPORT_CSV] = {DS_FILE_SAVE, _("Export Counters"), "counters.csv", _("CSV Files"), "csv"},
      [DS_EXPORT_JSON] = {DS_FILE_SAVE, _("Export Counters"), "counters.json", _("JSON Files"),
                          "json"},
      [DS_EXPORT_TRACE] = {DS_FILE_SAVE, _("Export Counters"), "trace.json", _("JSON Files"),
                           "json"},
  };

  for (guint i = 0; i < G_N_ELEMENTS(questions); i++) {
    if (g_str_equal(g_variant_get_string(format, NULL), ds_export_format_names[i])) {
      job_new(data, run_export, _("Exporting…"), _("Cannot Export the Counters"))->format = i;
      ds_file_dialog_ask(data, &questions[i], on_file_chosen);
    }
  }
}

void
ds_window_init_sharing(DsWindow *self)
{
  static const GActionEntry actions[] = {
      {"export-counters", export_counters, .parameter_type = "s"},
      {"extract", .activate = extract},
      {"merge", .activate = merge},
      {"report", .activate = report},
  };

  g_action_map_add_action_entries(G_ACTION_MAP(self), actions, G_N_ELEMENTS(actions), self);
}
