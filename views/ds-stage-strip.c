#include "config.h"

#include "views/ds-stage-strip.h"

#include <glib/gi18n.h>

#include "views/ds-inspector-util.h"

struct _DsStageStrip {
  GtkBox parent_instance;
  GtkWidget *buttons[DS_N_STAGES];
  DsStageStatus statuses[DS_N_STAGES];
};

G_DEFINE_FINAL_TYPE(DsStageStrip, ds_stage_strip, GTK_TYPE_BOX)

static const struct {
  const char *abbreviation;
  const char *icon_name;
} faces[DS_N_STAGES] = {
    [DS_STAGE_VERTEX_INPUT] = {"IN", "ds-stage-vertex-input-symbolic"},
    [DS_STAGE_VERTEX] = {"VS", "ds-stage-vertex-symbolic"},
    [DS_STAGE_TESS_EVALUATION] = {"TS", "ds-stage-tessellation-symbolic"},
    [DS_STAGE_GEOMETRY] = {"GS", "ds-stage-geometry-symbolic"},
    [DS_STAGE_STREAM_OUTPUT] = {"SO", "ds-stage-stream-output-symbolic"},
    [DS_STAGE_RASTERIZER] = {"RS", "ds-stage-rasterizer-symbolic"},
    [DS_STAGE_FRAGMENT] = {"FS", "ds-stage-fragment-symbolic"},
    [DS_STAGE_RASTER_OPERATIONS] = {"ROP", "ds-stage-raster-operations-symbolic"},
    [DS_STAGE_COMPUTE] = {"CS", "ds-stage-compute-symbolic"},
};

static guint chosen_signal;

DsStage
ds_stage_get_page(DsStage stage)
{
  return stage == DS_STAGE_TESS_CONTROL ? DS_STAGE_TESS_EVALUATION : stage;
}

const char *
ds_stage_get_page_title(DsStage stage)
{
  return ds_stage_get_page(stage) == DS_STAGE_TESS_EVALUATION ? _("Tessellation")
                                                              : ds_stage_get_title(stage);
}

DsStage
ds_stage_strip_select(DsStageStrip *self, DsStage stage)
{
  stage = ds_stage_get_page(stage);
  for (DsStage other = 0; other < DS_N_STAGES && self->statuses[stage] == DS_STAGE_HIDDEN; other++)
    if (self->statuses[other] != DS_STAGE_HIDDEN)
      stage = other;
  gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(self->buttons[stage]), TRUE);
  return stage;
}

static void
on_clicked(DsStageStrip *self, GtkWidget *button)
{
  for (DsStage stage = 0; stage < DS_N_STAGES; stage++)
    if (self->buttons[stage] == button)
      g_signal_emit(self, chosen_signal, 0, stage);
}

void
ds_stage_strip_set_status(DsStageStrip *self, DsStage stage, DsStageStatus status)
{
  static const char *const remarks[] = {
      [DS_STAGE_UNUSED] = N_("Not used by this event"),
      [DS_STAGE_CHANGED] = N_("Changed since the previous draw"),
      [DS_STAGE_FAULTY] = N_("Has a warning"),
  };
  GtkWidget *button = self->buttons[stage];

  if (button == NULL || self->statuses[stage] == status)
    return;
  self->statuses[stage] = status;

  const char *remark = remarks[status] != NULL ? _(remarks[status]) : NULL;
  g_autofree char *tooltip = g_strjoin("\n", ds_stage_get_page_title(stage), remark, NULL);

  gtk_widget_set_visible(button, status != DS_STAGE_HIDDEN);
  gtk_widget_set_tooltip_text(button, tooltip);
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 remark != NULL ? remark : "", -1);
  ds_widget_set_class(button, "unused", status == DS_STAGE_UNUSED);
  ds_widget_set_class(button, "has-changes", status == DS_STAGE_CHANGED);
  ds_widget_set_class(button, "has-warning", status == DS_STAGE_FAULTY);
}

static void
ds_stage_strip_class_init(DsStageStripClass *klass)
{
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "stagestrip");
  chosen_signal = g_signal_new("chosen", DS_TYPE_STAGE_STRIP, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static GtkWidget *
new_button(DsStage stage)
{
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 2);
  GtkWidget *button = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "child", box, "has-frame", FALSE,
                                   "hexpand", TRUE, "visible", FALSE, NULL);

  gtk_box_append(GTK_BOX(box), gtk_image_new_from_icon_name(faces[stage].icon_name));
  gtk_box_append(GTK_BOX(box), gtk_label_new(faces[stage].abbreviation));
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 ds_stage_get_page_title(stage), -1);
  return button;
}

static void
ds_stage_strip_init(DsStageStrip *self)
{
  gtk_box_set_homogeneous(GTK_BOX(self), TRUE);
  for (DsStage stage = 0; stage < DS_N_STAGES; stage++) {
    if (ds_stage_get_page(stage) != stage)
      continue;

    GtkWidget *button = new_button(stage);

    if (stage > 0)
      gtk_toggle_button_set_group(GTK_TOGGLE_BUTTON(button), GTK_TOGGLE_BUTTON(self->buttons[0]));
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(on_clicked), self);
    gtk_box_append(GTK_BOX(self), button);
    self->buttons[stage] = button;
  }
}
