#include "config.h"

#include "views/conditions/ds-experiments-panel.h"

#include <glib/gi18n.h>

#include "views/conditions/ds-experiment-switch.h"
#include "views/ds-paint.h"
#include "views/ds-run-panel.h"
#include "views/ds-swatch.h"

#define MAX_LEGEND 256

struct _DsExperimentsPanel {
  DsPanel parent_instance;
  GtkLabel *summary;
  GtkWidget *all_off;
  GtkBox *groups;
  GtkWidget *legend_box;
  GtkFlowBox *legend;

  DsControls *controls;
  GtkWidget *headings[DS_N_EXPERIMENT_GROUPS];
  GtkWidget *switches[DS_N_EXPERIMENTS];
  DsValue *shown_legend;
};

G_DEFINE_FINAL_TYPE(DsExperimentsPanel, ds_experiments_panel, DS_TYPE_PANEL)

static void
build(DsExperimentsPanel *self)
{
  self->controls = ds_controls_get(ds_panel_get_selection(DS_PANEL(self)));
  ds_panel_follow(DS_PANEL(self), self->controls, "changed");
  for (DsExperimentGroup group = 0; group < DS_N_EXPERIMENT_GROUPS; group++) {
    self->headings[group] = ds_run_label_new(_(ds_experiment_group_titles[group]), "section-title");
    gtk_box_append(self->groups, self->headings[group]);
    for (DsExperiment i = 0; i < DS_N_EXPERIMENTS; i++) {
      if (ds_experiment_table[i].group != group)
        continue;
      self->switches[i] = ds_experiment_switch_new(self->controls, i);
      gtk_box_append(self->groups, self->switches[i]);
    }
  }
}

static GtkWidget *
create_legend_entry(DsValue *entry)
{
  const char *label = ds_value_get_string(entry, "label");
  GdkRGBA color = ds_color_from_rgb((guint32)ds_value_get_int(entry, "color", 0));
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *swatch = ds_swatch_new();

  ds_swatch_set_color(DS_SWATCH(swatch), (double[]){color.red, color.green, color.blue}, 3);
  gtk_widget_set_tooltip_text(box, label);
  gtk_box_append(GTK_BOX(box), swatch);
  gtk_box_append(GTK_BOX(box), ds_run_label_new(label != NULL ? label : "", "caption"));
  return box;
}

static void
show_legend(DsExperimentsPanel *self, DsValue *legend)
{
  guint count = MIN(ds_value_get_n_children(legend), MAX_LEGEND);
  GtkFlowBoxChild *child;

  gtk_widget_set_visible(self->legend_box, count > 0);
  if (count == 0 || (self->shown_legend != NULL && ds_value_equal(legend, self->shown_legend)))
    return;
  g_clear_pointer(&self->shown_legend, ds_value_unref);
  self->shown_legend = ds_value_ref(legend);
  while ((child = gtk_flow_box_get_child_at_index(self->legend, 0)) != NULL)
    gtk_flow_box_remove(self->legend, GTK_WIDGET(child));
  for (guint i = 0; i < count; i++)
    gtk_flow_box_append(self->legend, create_legend_entry(ds_value_get_child(legend, i)));
}

static char *
summarize(DsExperimentsPanel *self, guint count)
{
  if (!ds_controls_is_live(self->controls))
    return g_strdup(ds_selection_get_capture(ds_panel_get_selection(DS_PANEL(self))) != NULL
                        ? _("On in this capture")
                        : _("On as the run ended"));
  if (count == 0)
    return g_strdup(_("None is on"));
  return g_strdup_printf(ngettext("%u is on", "%u are on", count), count);
}

static void
ds_experiments_panel_update(DsPanel *panel, DsChange changes)
{
  DsExperimentsPanel *self = DS_EXPERIMENTS_PANEL(panel);
  gboolean has_rows[DS_N_EXPERIMENT_GROUPS] = {0};
  guint count = 0;

  if (self->controls == NULL)
    build(self);
  for (DsExperiment i = 0; i < DS_N_EXPERIMENTS; i++) {
    ds_experiment_switch_sync(DS_EXPERIMENT_SWITCH(self->switches[i]));
    has_rows[ds_experiment_table[i].group] |= gtk_widget_get_visible(self->switches[i]);
    count += ds_controls_get_experiment(self->controls, i) != NULL;
  }
  for (DsExperimentGroup group = 0; group < DS_N_EXPERIMENT_GROUPS; group++)
    gtk_widget_set_visible(self->headings[group], has_rows[group]);

  g_autofree char *summary = summarize(self, count);
  gtk_label_set_text(self->summary, summary);
  gtk_widget_set_visible(self->all_off, ds_controls_is_live(self->controls));
  show_legend(self,
              ds_value_lookup(ds_controls_get_conditions(self->controls)->experiments, "legend"));
  if (count > 0 || ds_controls_is_live(self->controls))
    ds_panel_show_content(panel);
  else
    ds_panel_show_empty(panel, _("No Experiments"),
                        _("Launch or attach to a program, then change one stage of it and watch "
                          "the frame rate."));
}

static void
ds_experiments_panel_dispose(GObject *object)
{
  g_clear_pointer(&DS_EXPERIMENTS_PANEL(object)->shown_legend, ds_value_unref);
  G_OBJECT_CLASS(ds_experiments_panel_parent_class)->dispose(object);
}

static void
ds_experiments_panel_class_init(DsExperimentsPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_experiments_panel_dispose;
  DS_PANEL_CLASS(klass)->update = ds_experiments_panel_update;
  gtk_widget_class_set_template_from_resource(
      widget_class, "/org/drawscope/views/conditions/ds-experiments-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, DsExperimentsPanel, all_off);
  gtk_widget_class_bind_template_child(widget_class, DsExperimentsPanel, groups);
  gtk_widget_class_bind_template_child(widget_class, DsExperimentsPanel, legend);
  gtk_widget_class_bind_template_child(widget_class, DsExperimentsPanel, legend_box);
  gtk_widget_class_bind_template_child(widget_class, DsExperimentsPanel, summary);
}

static void
ds_experiments_panel_init(DsExperimentsPanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
