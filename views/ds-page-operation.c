/* The page of an event that has no stages. */
#include "config.h"

#include "views/ds-pages.h"

#include <glib/gi18n.h>

const DsSheetField ds_page_clear_fields[] = {
    {"clear_color", N_("Colour"), NULL},
    {"clear_depth", N_("Depth"), NULL},
    {"clear_stencil", N_("Stencil"), NULL},
    {NULL},
};

const char *
ds_page_get_operation_title(const DsEvent *event)
{
  static const char *const titles[DS_EVENT_OTHER + 1] = {
      [DS_EVENT_CLEAR] = N_("Clear"),
      [DS_EVENT_BLIT] = N_("Blit"),
      [DS_EVENT_PRESENT] = N_("Present"),
      [DS_EVENT_UPLOAD] = N_("Upload"),
      [DS_EVENT_COPY] = N_("Copy"),
      [DS_EVENT_MIPMAP] = N_("Mipmap Generation"),
      [DS_EVENT_READBACK] = N_("Readback"),
      [DS_EVENT_INVALIDATE] = N_("Invalidate"),
      [DS_EVENT_PIXELS] = N_("Pixel Drawing"),
      [DS_EVENT_LIST] = N_("Display List"),
  };

  return titles[event->kind] != NULL ? _(titles[event->kind]) : event->kind_name;
}

static void
append_detail(DsSheetRow *row, const char *text)
{
  char *old = row->detail;

  row->detail = old != NULL && *old != '\0' ? g_strconcat(old, " · ", text, NULL) : g_strdup(text);
  g_free(old);
}

static void
set_picture(DsSheet *sheet, DsSheetRow *row, DsImageRef image)
{
  const DsResource *resource = ds_capture_lookup_resource(sheet->capture, image.resource);
  g_autofree char *level = g_strdup_printf(_("level %u"), image.level);

  if (resource == NULL)
    return;
  row->image = image;
  /* A window is one resource for all its aspects, and its format is that of its colour. */
  if (resource->kind == DS_RESOURCE_WINDOW && image.aspect != DS_ASPECT_COLOR) {
    g_free(row->detail);
    row->detail = g_strdup_printf("%u×%u", resource->width, resource->height);
  }
  if (image.level > 0)
    append_detail(row, level);
  if (resource->layers > 1) {
    g_autofree char *layer = ds_resource_describe_layer(resource, image.layer);

    append_detail(row, layer);
  }
}

static DsValue *
find_attachment(DsSheet *sheet, const char *name)
{
  DsValue *attachments = ds_value_lookup(sheet->state, "framebuffer.attachments");

  for (guint i = 0; i < ds_value_get_n_children(attachments); i++)
    if (g_strcmp0(ds_value_get_string(ds_value_get_child(attachments, i), "name"), name) == 0)
      return ds_value_get_child(attachments, i);
  return NULL;
}

void
ds_page_add_outputs(DsSheet *sheet)
{
  for (guint i = 0; i < sheet->event->n_outputs; i++) {
    const DsOutput *output = &sheet->event->outputs[i];
    DsValue *attachment = find_attachment(sheet, output->name);
    DsSheetRow *row = ds_sheet_add_resource(sheet, NULL, output->name, output->resource);

    set_picture(sheet, row, ds_output_get_image(output, sheet->event->number));
    if (!output->written && sheet->event->kind != DS_EVENT_PRESENT)
      row->badge = g_strdup(_("not written"));
    row->changed = ds_sheet_take_all(sheet, attachment, "name image level layer layers");
    ds_sheet_add_rest(sheet, attachment);
  }
}

static void
add_arguments(DsSheet *sheet)
{
  g_autoptr(DsValue) call = ds_capture_read_call(sheet->capture, sheet->event->call_index);
  DsValue *arguments = ds_value_lookup(call, "arguments");

  ds_sheet_add_section(sheet, sheet->event->call);
  for (guint i = 0; i < ds_value_get_n_children(arguments); i++) {
    DsValue *argument = ds_value_get_child(arguments, i);
    g_autofree char *text = ds_value_to_string(argument);

    ds_sheet_add(sheet, DS_ROW_VALUE, ds_value_get_name(argument), text);
  }
  if (sheet->event->pixels_changed != DS_UNKNOWN && sheet->event->kind != DS_EVENT_PRESENT)
    ds_sheet_add_printf(sheet, DS_ROW_VALUE, _("Pixels changed"), "%" G_GINT64_FORMAT,
                        sheet->event->pixels_changed);
  if (call == NULL)
    ds_sheet_add(sheet, DS_ROW_MISSING, _("Arguments"), _("The call was not recorded"));
  if (sheet->event->error != NULL)
    ds_sheet_add_printf(sheet, DS_ROW_WARNING, NULL, _("The call raised %s."), sheet->event->error);
}

/* Only the scissor box and the write masks hold a clear back. */
static void
add_clear_state(DsSheet *sheet)
{
  DsValue *operations = ds_value_lookup(sheet->state, "raster_operations");
  DsValue *targets = ds_value_lookup(operations, "targets");

  ds_sheet_add_section(sheet, _("Clear Values"));
  /* The other calls take their values as arguments. */
  sheet->unused = !g_str_equal(sheet->event->call, "glClear");
  ds_sheet_add_fields(sheet, operations, ds_page_clear_fields);

  ds_sheet_add_section(sheet, _("Write Masks"));
  for (guint i = 0; i < ds_value_get_n_children(targets); i++) {
    g_autofree char *label = g_strdup_printf(_("Colour %u"), i);

    ds_sheet_add_value(sheet, label, ds_value_get_child(targets, i), "color_mask");
  }
  ds_sheet_add_value(sheet, _("Depth"), operations, "depth_write");
  ds_sheet_add_value(sheet, _("Stencil"), operations, "stencil_front.write_mask");
}

void
ds_page_write_operation(DsSheet *sheet)
{
  const DsEvent *event = sheet->event;

  add_arguments(sheet);

  ds_sheet_add_section(sheet, _("Source"));
  for (guint i = 0; i < event->n_inputs; i++) {
    const DsInput *input = &event->inputs[i];

    set_picture(sheet, ds_sheet_add_resource(sheet, NULL, input->name, input->resource),
                ds_input_get_image(input, event->number));
  }

  if (event->kind == DS_EVENT_CLEAR)
    add_clear_state(sheet);
  ds_sheet_add_section(sheet,
                       event->kind == DS_EVENT_PRESENT ? _("Image Shown") : _("Destination"));
  ds_page_add_outputs(sheet);
  if (event->images != DS_IMAGES_EXACT && event->images_reason != NULL)
    ds_sheet_add(sheet, DS_ROW_MISSING, _("Pixels"), event->images_reason);

  ds_sheet_add_section(sheet, _("Buffers"));
  for (guint i = 0; i < event->n_buffers; i++)
    ds_sheet_add_resource(sheet, NULL, event->buffers[i].role, event->buffers[i].resource);
  ds_page_add_scissor(sheet, ds_value_lookup(sheet->state, "rasterizer"));

  ds_sheet_add_section(sheet, _("Other State"));
  sheet->unused = TRUE;
  ds_sheet_add_rest(sheet, sheet->state);
}
