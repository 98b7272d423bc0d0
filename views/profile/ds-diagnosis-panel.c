#include "config.h"

#include "views/profile/ds-diagnosis-panel.h"

#include <glib/gi18n.h>

#include "model/profile/ds-profiling.h"
#include "views/ds-finding.h"
#include "views/ds-inspector-util.h"
#include "views/profile/ds-interval-bar.h"

struct _DsDiagnosisPanel {
  DsPanel parent_instance;

  GtkWidget *start, *stop, *spinner;
  GtkDropDown *history;
  GtkLabel *caption, *verdict, *reasoning;
  GtkBox *details;

  DsProfiling *profiling;
  gboolean is_stale;
  guint n_listed;
};

G_DEFINE_FINAL_TYPE(DsDiagnosisPanel, ds_diagnosis_panel, DS_TYPE_PANEL)

static GtkWidget *
new_label(const char *text, const char *css_class)
{
  return g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 1.0, "css-classes",
                      (const char *[]){css_class, NULL}, NULL);
}

static GtkGrid *
add_section(DsDiagnosisPanel *self, const char *title)
{
  GtkWidget *heading = ds_paragraph_new(title, "section-title");
  GtkWidget *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 8, "row-spacing", 3, NULL);

  gtk_widget_set_margin_top(heading, 10);
  gtk_box_append(self->details, heading);
  gtk_box_append(self->details, grid);
  return GTK_GRID(grid);
}

static void
add_estimate(GtkGrid *grid, int row, const char *title, const char *tooltip,
             const DsEstimate *estimate, gboolean matters)
{
  g_autofree char *value = ds_format_percent(estimate->value);
  g_autofree char *range = ds_format_percent_range(estimate);
  GtkLabel *name = ds_label_new_ellipsized("");
  GtkWidget *cells[] = {GTK_WIDGET(name), g_object_new(DS_TYPE_INTERVAL_BAR, NULL),
                        new_label(value, "numeric"), new_label(range, "interval")};

  gtk_label_set_text(name, title);
  ds_interval_bar_set(DS_INTERVAL_BAR(cells[1]), *estimate);
  ds_widget_set_class(cells[1], "minor", !matters);
  for (guint i = 0; i < G_N_ELEMENTS(cells); i++) {
    gtk_widget_set_tooltip_text(cells[i], tooltip);
    gtk_grid_attach(grid, cells[i], (int)i, row, 1, 1);
  }
}

static void
add_gains(DsDiagnosisPanel *self, const DsDiagnosis *diagnosis)
{
  /* xgettext:no-c-format */
  GtkGrid *grid = add_section(self, _("Frame Time Saved, With 95 % Intervals"));

  for (DsTrial trial = 0; trial < DS_N_TRIALS; trial++) {
    g_autofree char *tooltip =
        g_strdup_printf(_("%s\n%.1f ms a frame, against %.1f ms"), ds_trial_get_description(trial),
                        diagnosis->trial_ms[trial], diagnosis->baseline_ms[trial]);

    if (ds_trial_is_evidence(trial))
      add_estimate(grid, (int)trial, ds_trial_get_title(trial), tooltip, &diagnosis->gains[trial],
                   diagnosis->gains[trial].low > 0);
  }
}

static void
add_shares(DsDiagnosisPanel *self, const DsDiagnosis *diagnosis)
{
  GtkGrid *grid = add_section(self, _("Each Stage’s Share of the Frame"));

  for (DsBottleneck stage = 0; stage < DS_N_SHARES; stage++)
    add_estimate(grid, (int)stage, ds_bottleneck_get_label(stage), ds_bottleneck_get_title(stage),
                 &diagnosis->shares[stage], stage == diagnosis->bottleneck);
}

static void
add_advice(DsDiagnosisPanel *self, const DsDiagnosis *diagnosis)
{
  g_auto(GStrv) advice = ds_diagnosis_get_advice(diagnosis);
  GtkGrid *grid = add_section(self, _("What to Try Next"));

  for (int i = 0; advice[i]; i++) {
    GtkWidget *bullet = new_label("•", "dim-label");

    gtk_widget_set_valign(bullet, GTK_ALIGN_START);
    gtk_grid_attach(grid, bullet, 0, i, 1, 1);
    gtk_grid_attach(grid, ds_paragraph_new(advice[i], NULL), 1, i, 1, 1);
  }
}

static void
show_heading(DsDiagnosisPanel *self, const char *caption, const char *title, const char *text)
{
  ds_box_remove_all(self->details);
  ds_label_show_text(self->caption, caption);
  ds_label_show_text(self->verdict, title);
  ds_label_show_text(self->reasoning, text);
}

static void
show_verdict(DsDiagnosisPanel *self, const DsDiagnosis *diagnosis)
{
  g_auto(GStrv) sentences = ds_diagnosis_get_reasoning(diagnosis);
  g_autofree char *reasoning = g_strjoinv(" ", sentences);
  g_autofree char *caption =
      g_strdup_printf(ngettext("Bottleneck at %.1f ms a Frame, From %u Round",
                               "Bottleneck at %.1f ms a Frame, From %u Rounds", diagnosis->rounds),
                      diagnosis->frame_ms.value, diagnosis->rounds);

  show_heading(self, diagnosis->rounds ? caption : _("Bottleneck"),
               ds_bottleneck_get_title(diagnosis->bottleneck), reasoning);
  if (diagnosis->rounds)
    add_gains(self, diagnosis);
  add_advice(self, diagnosis);
  if (diagnosis->rounds)
    add_shares(self, diagnosis);
}

static void
show_progress(DsDiagnosisPanel *self, const DsDiagnosis *so_far)
{
  g_autofree char *caption = so_far ? g_strdup_printf(_("Round %u"), so_far->rounds + 1) : NULL;

  show_heading(self, caption, _("Diagnosing…"),
               so_far ? _("The picture flickers while experiments alternate with the unchanged "
                          "program. Leave the scene as it is.")
                      : _("Waiting for the program to stop loading."));
  if (so_far && so_far->rounds)
    add_gains(self, so_far);
}

/* A new diagnosis takes the place of whichever was being looked at. */
static void
list_history(DsDiagnosisPanel *self, GArray *all)
{
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  guint selected = gtk_drop_down_get_selected(self->history);

  for (guint i = 0; i < all->len; i++) {
    const DsDiagnosis *diagnosis = &g_array_index(all, DsDiagnosis, i);
    g_ptr_array_add(
        names, g_strdup_printf("%u: %s", i + 1, ds_bottleneck_get_label(diagnosis->bottleneck)));
  }
  ds_drop_down_set_choices(self->history, names,
                           all->len == self->n_listed ? selected : all->len - 1);
  self->n_listed = all->len;
}

static void
on_changed(DsDiagnosisPanel *self)
{
  self->is_stale = TRUE;
  ds_panel_queue_update(DS_PANEL(self), DS_CHANGE_OTHER);
}

static void
ds_diagnosis_panel_update(DsPanel *panel, DsChange changes)
{
  DsDiagnosisPanel *self = DS_DIAGNOSIS_PANEL(panel);

  if (!self->profiling) {
    self->profiling = ds_profiling_get(ds_panel_get_selection(panel));
    g_signal_connect_object(self->profiling, "diagnosis-changed", G_CALLBACK(on_changed), self,
                            G_CONNECT_SWAPPED);
  } else if (!self->is_stale) {
    return;
  }

  DsDiagnoser *diagnoser = ds_profiling_get_diagnoser(self->profiling);
  GArray *all = ds_profiling_get_diagnoses(self->profiling);
  const GError *error = ds_profiling_get_diagnosis_error(self->profiling);
  gboolean was_focused = gtk_widget_has_focus(self->start) || gtk_widget_has_focus(self->stop);

  if (all)
    list_history(self, all);
  self->is_stale = FALSE;
  gtk_widget_set_visible(self->start, !diagnoser);
  gtk_widget_set_visible(self->stop, diagnoser != NULL);
  gtk_widget_set_visible(self->spinner, diagnoser != NULL);
  gtk_widget_set_visible(GTK_WIDGET(self->history), !diagnoser && all && all->len > 1);
  if (was_focused)
    gtk_widget_grab_focus(diagnoser ? self->stop : self->start);
  ds_panel_show_content(panel);

  guint chosen = gtk_drop_down_get_selected(self->history);
  if (diagnoser)
    show_progress(self, ds_diagnoser_get_diagnosis(diagnoser));
  else if (error && (!all || all->len == 0 || chosen == all->len - 1))
    show_heading(self, NULL, _("No Verdict"), error->message);
  else if (all && chosen < all->len)
    show_verdict(self, &g_array_index(all, DsDiagnosis, chosen));
  else if (all)
    show_heading(self, NULL, _("What Holds the Frame Back?"),
                 _("Diagnose switches off one stage of a running program after another, and names "
                   "the one that matters. It takes 10 to 30 seconds."));
}

static void
ds_diagnosis_panel_class_init(DsDiagnosisPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  DS_PANEL_CLASS(klass)->update = ds_diagnosis_panel_update;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/profile/ds-diagnosis-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, DsDiagnosisPanel, start);
  gtk_widget_class_bind_template_child(widget_class, DsDiagnosisPanel, stop);
  gtk_widget_class_bind_template_child(widget_class, DsDiagnosisPanel, spinner);
  gtk_widget_class_bind_template_child(widget_class, DsDiagnosisPanel, history);
  gtk_widget_class_bind_template_child(widget_class, DsDiagnosisPanel, caption);
  gtk_widget_class_bind_template_child(widget_class, DsDiagnosisPanel, verdict);
  gtk_widget_class_bind_template_child(widget_class, DsDiagnosisPanel, reasoning);
  gtk_widget_class_bind_template_child(widget_class, DsDiagnosisPanel, details);
  gtk_widget_class_bind_template_callback(widget_class, on_changed);
}

static void
ds_diagnosis_panel_init(DsDiagnosisPanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
