#include "config.h"

#include "views/ds-pipeline-panel.h"

#include <glib/gi18n.h>

#include "model/ds-error.h"
#include "model/ds-selection.h"
#include "model/ds-worker.h"
#include "views/ds-inspector-util.h"
#include "views/ds-pages.h"
#include "views/ds-sheet-view.h"
#include "views/ds-stage-strip.h"

/* Every page of one event, so that a change of stage needs no waiting. */
typedef struct {
  DsCapture *capture;
  DsStateDiff *diff;
  DsSheet *sheets[DS_N_STAGES];
  DsSheet *operation; /* the one page of an event that has no stages */
  guint stages;
} Pages;

struct _DsPipelinePanel {
  DsPanel parent_instance;
  DsStageStrip *strip;
  GtkLabel *title;
  GtkLabel *changes;
  GtkToggleButton *with_unused;
  GtkScrolledWindow *scroller;
  DsSheetView *view;

  DsWorker *worker;
  Pages *pages;
  DsSheet *sheet;
  DsStage stage;
};

G_DEFINE_FINAL_TYPE(DsPipelinePanel, ds_pipeline_panel, DS_TYPE_PANEL)

static void
free_pages(gpointer data)
{
  Pages *pages = data;

  for (DsStage stage = 0; stage < DS_N_STAGES; stage++)
    g_clear_pointer(&pages->sheets[stage], ds_sheet_free);
  g_clear_pointer(&pages->operation, ds_sheet_free);
  ds_state_diff_free(pages->diff);
  g_object_unref(pages->capture);
  g_free(pages);
}

static gpointer
write_pages(gpointer data, GCancellable *cancellable, GError **error)
{
  const DsEventRequest *request = data;
  const DsEvent *event = ds_capture_get_event(request->capture, request->event);
  gboolean staged = event->kind == DS_EVENT_DRAW || event->kind == DS_EVENT_DISPATCH;
  g_autoptr(DsStateDiff) diff =
      ds_state_diff_new_for_event(request->capture, request->event, staged ? error : NULL);
  Pages *pages;

  if (diff == NULL && staged)
    return NULL;
  if (staged && ds_value_get_missing(ds_state_diff_get_state(diff), NULL) != NULL) {
    g_set_error_literal(error, DS_ERROR, DS_ERROR_UNAVAILABLE,
                        ds_value_get_missing(ds_state_diff_get_state(diff), NULL));
    return NULL;
  }
  pages = g_new0(Pages, 1);
  pages->capture = g_object_ref(request->capture);
  pages->diff = diff != NULL ? g_steal_pointer(&diff) : ds_state_diff_new(NULL, NULL);

  if (!staged) {
    pages->operation = ds_sheet_new(pages->capture, request->event, pages->diff);
    ds_page_write_operation(pages->operation);
    return pages;
  }

  pages->stages = ds_pipeline_get_stages(event, ds_state_diff_get_state(pages->diff));
  for (DsStage stage = 0; stage < DS_N_STAGES; stage++) {
    if (ds_stage_get_page(stage) == stage &&
        (stage == DS_STAGE_COMPUTE) == (event->kind == DS_EVENT_DISPATCH)) {
      pages->sheets[stage] = ds_sheet_new(pages->capture, request->event, pages->diff);
      ds_page_write_stage(pages->sheets[stage], stage, (pages->stages & 1U << stage) != 0);
    }
  }
  return pages;
}

static guint
count_changes(DsSheet *sheet, gboolean *warned)
{
  guint count = 0;

  for (guint i = 0; i < sheet->rows->len; i++) {
    const DsSheetRow *row = g_ptr_array_index(sheet->rows, i);

    count += row->changed && !row->unused ? 1 : 0;
    if (warned != NULL && row->kind == DS_ROW_WARNING && !row->unused)
      *warned = TRUE;
  }
  return count;
}

static DsStageStatus
get_status(const Pages *pages, DsStage stage)
{
  gboolean warned = FALSE;

  if (pages->sheets[stage] == NULL)
    return DS_STAGE_HIDDEN;
  if (!(pages->stages & 1U << stage))
    return DS_STAGE_UNUSED;

  guint changes = count_changes(pages->sheets[stage], &warned);

  return warned ? DS_STAGE_FAULTY : changes > 0 ? DS_STAGE_CHANGED : DS_STAGE_USED;
}

static void
show_page(DsPipelinePanel *self)
{
  DsStage stage = DS_N_STAGES;

  if (self->pages == NULL)
    return;
  if (self->pages->operation == NULL)
    stage = ds_stage_strip_select(self->strip,
                                  ds_selection_get_stage(ds_panel_get_selection(DS_PANEL(self))));
  self->sheet = stage < DS_N_STAGES ? self->pages->sheets[stage] : self->pages->operation;

  guint count = count_changes(self->sheet, NULL);
  g_autofree char *changes =
      g_strdup_printf(ngettext("%u change since event %u", "%u changes since event %u", count),
                      count, ds_state_diff_get_previous_event(self->pages->diff));

  ds_label_show_text(self->title, stage < DS_N_STAGES
                                      ? ds_stage_get_page_title(stage)
                                      : ds_page_get_operation_title(self->sheet->event));
  ds_label_show_text(self->changes, count > 0 ? changes : " ");
  ds_sheet_view_show(self->view, self->sheet, gtk_toggle_button_get_active(self->with_unused));
  if (stage != self->stage)
    gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(self->scroller), 0);
  self->stage = stage;
}

static void
forget_pages(DsPipelinePanel *self)
{
  self->sheet = NULL;
  g_clear_pointer(&self->pages, free_pages);
}

static void
on_pages_written(gpointer owner, gpointer data, gpointer result, const GError *error)
{
  DsPipelinePanel *self = owner;

  forget_pages(self);
  if (result == NULL) {
    ds_panel_show_failed(owner, _("No State"), error);
    return;
  }
  self->pages = ds_worker_steal_result(self->worker);
  for (DsStage stage = 0; stage < DS_N_STAGES && self->pages->operation == NULL; stage++)
    ds_stage_strip_set_status(self->strip, stage, get_status(self->pages, stage));
  gtk_widget_set_visible(GTK_WIDGET(self->strip), self->pages->operation == NULL);
  show_page(self);
  ds_panel_show_content(owner);
}

static void
ds_pipeline_panel_update(DsPanel *panel, DsChange changes)
{
  DsPipelinePanel *self = DS_PIPELINE_PANEL(panel);
  DsSelection *selection = ds_panel_get_selection(panel);

  if (changes & DS_CHANGE_CAPTURE) {
    ds_worker_cancel(self->worker);
    forget_pages(self);
    ds_sheet_view_show(self->view, NULL, FALSE);
  }
  if (ds_selection_get_event(selection) == 0) {
    ds_panel_show_no_capture(panel);
  } else if (changes & DS_CHANGE_EVENT) {
    ds_worker_submit(self->worker, ds_event_request_new(ds_selection_get_capture(selection),
                                                        ds_selection_get_event(selection)));
    ds_panel_show_loading(panel);
  } else if (changes & DS_CHANGE_OTHER) {
    show_page(self);
  }
}

static void
on_stage_chosen(DsPipelinePanel *self, guint stage)
{
  ds_selection_set_stage(ds_panel_get_selection(DS_PANEL(self)), stage);
}

static void
copy_page(DsPipelinePanel *self)
{
  if (self->sheet == NULL)
    return;

  g_autofree char *text =
      ds_sheet_to_text(self->sheet, gtk_toggle_button_get_active(self->with_unused));

  ds_copy_text(GTK_WIDGET(self), text);
}

static void
ds_pipeline_panel_dispose(GObject *object)
{
  DsPipelinePanel *self = DS_PIPELINE_PANEL(object);

  g_clear_pointer(&self->worker, ds_worker_free);
  forget_pages(self);
  G_OBJECT_CLASS(ds_pipeline_panel_parent_class)->dispose(object);
}

static void
ds_pipeline_panel_class_init(DsPipelinePanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_pipeline_panel_dispose;
  DS_PANEL_CLASS(klass)->update = ds_pipeline_panel_update;

  g_type_ensure(DS_TYPE_SHEET_VIEW);
  g_type_ensure(DS_TYPE_STAGE_STRIP);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/ds-pipeline-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, DsPipelinePanel, changes);
  gtk_widget_class_bind_template_child(widget_class, DsPipelinePanel, scroller);
  gtk_widget_class_bind_template_child(widget_class, DsPipelinePanel, strip);
  gtk_widget_class_bind_template_child(widget_class, DsPipelinePanel, title);
  gtk_widget_class_bind_template_child(widget_class, DsPipelinePanel, view);
  gtk_widget_class_bind_template_child(widget_class, DsPipelinePanel, with_unused);
  gtk_widget_class_bind_template_callback(widget_class, copy_page);
  gtk_widget_class_bind_template_callback(widget_class, on_stage_chosen);
  gtk_widget_class_bind_template_callback(widget_class, show_page);
}

static void
ds_pipeline_panel_init(DsPipelinePanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->worker =
      ds_worker_new(write_pages, on_pages_written, self, ds_event_request_free, free_pages);
}
