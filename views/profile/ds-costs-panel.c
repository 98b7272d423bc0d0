#include "config.h"

#include "views/profile/ds-costs-panel.h"

#include <glib/gi18n.h>

#include "model/ds-dashboard.h"
#include "model/ds-worker.h"
#include "model/profile/ds-profiling.h"
#include "views/profile/ds-cost-chart.h"
#include "views/profile/ds-cost-table.h"

struct _DsCostsPanel {
  DsPanel parent_instance;

  GtkStack *pages;
  AdwStatusPage *invitation;
  GtkWidget *results;
  GtkDropDown *grouping;
  GtkMenuButton *sort_button;
  GtkLabel *summary, *method;
  DsCostChart *chart;
  DsCostTable *table;

  DsProfiling *profiling;
  DsWorker *worker;
  DsProfile *asked, *shown;
  DsCostGrouping shown_grouping;
};

typedef struct {
  DsProfile *profile;
  DsCostGrouping grouping;
} Request;

G_DEFINE_FINAL_TYPE(DsCostsPanel, ds_costs_panel, DS_TYPE_PANEL)

static DsSelection *
get_selection(DsCostsPanel *self)
{
  return ds_panel_get_selection(DS_PANEL(self));
}

static void
keep_profile(DsProfile **kept, DsProfile *profile)
{
  g_autoptr(DsProfile) old = *kept;

  *kept = profile ? ds_profile_ref(profile) : NULL;
}

static void
show_selection(DsCostsPanel *self, gboolean scroll)
{
  guint event = ds_selection_get_event(get_selection(self));

  ds_cost_table_follow(self->table, event, scroll);

  const DsCostRow *row = ds_cost_table_get_row(self->table);
  ds_cost_chart_show(self->chart, self->shown, event,
                     row && self->shown_grouping > DS_COSTS_BY_PASS ? row->events : NULL);
}

static void
show_summary(DsCostsPanel *self)
{
  const DsProfileInfo *info = ds_profile_get_info(self->shown);
  const DsTiming *timing = info->passes.frames ? &info->passes : &info->draws;
  g_autofree char *total = ds_format_cost(timing->total_ms);
  g_autofree char *method = ds_profile_describe(self->shown);
  gboolean is_measuring =
      info->pending && ds_dashboard_get_target(ds_dashboard_get(get_selection(self)));
  g_autofree char *summary = g_strdup_printf(
      is_measuring ? _("Frame %llu: %s ms so far…") : _("Frame %llu: %s ms"),
      (unsigned long long)ds_capture_get_info(ds_profile_get_capture(self->shown))->frame, total);

  gtk_label_set_text(self->summary, summary);
  gtk_label_set_text(self->method, method);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->method), method);
}

static void
request_free(gpointer data)
{
  ds_profile_unref(((Request *)data)->profile);
  g_free(data);
}

static gpointer
list_rows(gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;

  return ds_cost_rows_new(request->profile, request->grouping, cancellable, error);
}

static void
on_listed(gpointer owner, gpointer data, gpointer rows, const GError *error)
{
  DsCostsPanel *self = owner;
  const Request *request = data;

  if (!rows) {
    ds_panel_show_failed(DS_PANEL(self), _("Cannot List the Costs"), error);
    return;
  }
  keep_profile(&self->shown, request->profile);
  self->shown_grouping = request->grouping;
  ds_cost_table_set_rows(self->table, self->shown, request->grouping, rows);
  show_summary(self);
  show_selection(self, FALSE);
  gtk_stack_set_visible_child(self->pages, self->results);
  ds_panel_show_content(DS_PANEL(self));
}

static void
ask_for_rows(DsCostsPanel *self)
{
  Request request = {ds_profile_ref(self->asked), gtk_drop_down_get_selected(self->grouping)};

  ds_worker_submit(self->worker, g_memdup2(&request, sizeof request));
}

static void
on_grouping_chosen(DsCostsPanel *self)
{
  if (self->asked)
    ask_for_rows(self);
}

static void
invite(DsCostsPanel *self)
{
  gboolean is_live = ds_dashboard_get_target(ds_dashboard_get(get_selection(self))) != NULL;
  const char *title = ds_selection_get_capture(get_selection(self))
                          ? _("This Capture Was Not Profiled")
                          : _("No Profile");
  const char *hint = is_live ? _("Capture the next frame, and time its draws and passes.")
                             : _("Launch a program and profile a frame, or record one with "
                                 "“drawscope-cli record --frame N --profile”.");

  if (ds_profiling_is_waiting(self->profiling)) {
    title = _("Profiling…");
    hint = _("The program runs slowly while its draws are timed.");
  }

  g_autofree char *markup = g_markup_escape_text(hint, -1);
  adw_status_page_set_title(self->invitation, title);
  adw_status_page_set_description(self->invitation, markup);
  gtk_stack_set_visible_child(self->pages, GTK_WIDGET(self->invitation));
  ds_panel_show_content(DS_PANEL(self));
}

static void
show_nothing(DsCostsPanel *self)
{
  const GError *error = ds_profiling_get_profile_error(self->profiling);

  ds_worker_cancel(self->worker);
  keep_profile(&self->asked, NULL);
  keep_profile(&self->shown, NULL);
  ds_cost_table_set_rows(self->table, NULL, DS_COSTS_BY_EVENT, NULL);
  ds_cost_chart_show(self->chart, NULL, 0, NULL);
  if (error)
    ds_panel_show_failed(DS_PANEL(self), _("Cannot Read the Profile"), error);
  else if (ds_profiling_is_loading(self->profiling))
    ds_panel_show_loading(DS_PANEL(self));
  else
    invite(self);
}

static void
on_dashboard_changed(DsCostsPanel *self, guint changes)
{
  if (changes & DS_DASHBOARD_TARGET)
    ds_panel_queue_update(DS_PANEL(self), DS_CHANGE_OTHER);
}

static void
ds_costs_panel_update(DsPanel *panel, DsChange changes)
{
  DsCostsPanel *self = DS_COSTS_PANEL(panel);

  if (!self->profiling) {
    self->profiling = ds_profiling_get(get_selection(self));
    ds_panel_follow(panel, self->profiling, "profile-changed");
    g_signal_connect_object(ds_dashboard_get(get_selection(self)), "changed",
                            G_CALLBACK(on_dashboard_changed), self, G_CONNECT_SWAPPED);
  }

  DsProfile *profile = ds_profiling_get_profile(self->profiling);
  if (!profile || ds_profiling_is_waiting(self->profiling)) {
    show_nothing(self);
  } else if (profile != self->asked) {
    if (!self->shown)
      ds_panel_show_loading(panel);
    keep_profile(&self->asked, profile);
    ask_for_rows(self);
  } else if (self->shown) {
    show_summary(self);
    show_selection(self, (changes & DS_CHANGE_EVENT) != 0);
  }
}

static void
on_picked(DsCostsPanel *self, guint event)
{
  ds_selection_set_event(get_selection(self), event);
}

static void
on_row_chosen(DsCostsPanel *self)
{
  const DsCostRow *row = ds_cost_table_get_row(self->table);

  ds_selection_set_event(get_selection(self), row->costliest);
  if (row->resource)
    ds_selection_set_resource(get_selection(self), row->resource);
  show_selection(self, FALSE);
}

static void
on_row_activated(DsCostsPanel *self)
{
  gtk_widget_activate_action(GTK_WIDGET(self), "win.mode", "s", "frame");
}

static void
sort_by(GtkWidget *widget, const char *action, GVariant *position)
{
  ds_cost_table_sort(DS_COSTS_PANEL(widget)->table, g_variant_get_uint32(position));
}

static void
fill_sort_menu(GtkMenuButton *button, gpointer data)
{
  g_autoptr(GMenuModel) menu = ds_cost_table_list_columns(data, "costs.sort");

  gtk_menu_button_set_menu_model(button, menu);
}

static void
ds_costs_panel_dispose(GObject *object)
{
  DsCostsPanel *self = DS_COSTS_PANEL(object);

  g_clear_pointer(&self->worker, ds_worker_free);
  keep_profile(&self->asked, NULL);
  keep_profile(&self->shown, NULL);
  G_OBJECT_CLASS(ds_costs_panel_parent_class)->dispose(object);
}

static void
ds_costs_panel_class_init(DsCostsPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_costs_panel_dispose;
  DS_PANEL_CLASS(klass)->update = ds_costs_panel_update;
  gtk_widget_class_install_action(widget_class, "costs.sort", "u", sort_by);

  g_type_ensure(DS_TYPE_COST_CHART);
  g_type_ensure(DS_TYPE_COST_TABLE);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/profile/ds-costs-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, DsCostsPanel, pages);
  gtk_widget_class_bind_template_child(widget_class, DsCostsPanel, invitation);
  gtk_widget_class_bind_template_child(widget_class, DsCostsPanel, results);
  gtk_widget_class_bind_template_child(widget_class, DsCostsPanel, grouping);
  gtk_widget_class_bind_template_child(widget_class, DsCostsPanel, sort_button);
  gtk_widget_class_bind_template_child(widget_class, DsCostsPanel, summary);
  gtk_widget_class_bind_template_child(widget_class, DsCostsPanel, method);
  gtk_widget_class_bind_template_child(widget_class, DsCostsPanel, chart);
  gtk_widget_class_bind_template_child(widget_class, DsCostsPanel, table);
  gtk_widget_class_bind_template_callback(widget_class, on_grouping_chosen);
  gtk_widget_class_bind_template_callback(widget_class, on_picked);
  gtk_widget_class_bind_template_callback(widget_class, on_row_chosen);
  gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
}

static void
ds_costs_panel_init(DsCostsPanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_menu_button_set_create_popup_func(self->sort_button, fill_sort_menu, self->table, NULL);
  self->worker =
      ds_worker_new(list_rows, on_listed, self, request_free, (GDestroyNotify)g_ptr_array_unref);
}
