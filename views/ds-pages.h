/* The layout of each page of the pipeline panel. Whatever a page does not know by name is listed at
 * its end, so state that an agent adds needs no change here. */
#pragma once

#include "views/ds-sheet.h"

G_BEGIN_DECLS

/* `used` says whether the event runs the stage. */
void ds_page_write_stage(DsSheet *sheet, DsStage stage, gboolean used);

/* The page of a clear, blit, upload, present or the like. Blocks. */
void ds_page_write_operation(DsSheet *sheet);
const char *ds_page_get_operation_title(const DsEvent *event);

/* The parts of pages, for the files that write them. */

extern const DsSheetField ds_page_clear_fields[];

void ds_page_add_shader_stage(DsSheet *sheet, DsStage stage, DsValue *group);
void ds_page_add_vertex_state(DsSheet *sheet, DsValue *vertex);
void ds_page_add_fragment_state(DsSheet *sheet, DsValue *fragment);
void ds_page_add_environment(DsSheet *sheet, DsValue *environment);
void ds_page_add_rasterizer(DsSheet *sheet, DsValue *rasterizer);
void ds_page_add_raster_operations(DsSheet *sheet, DsValue *operations);
void ds_page_add_scissor(DsSheet *sheet, DsValue *rasterizer);
void ds_page_add_outputs(DsSheet *sheet);
/* A link to the bytes of a range that has a `binding`, an `offset` and a `size`. */
DsSheetRow *ds_page_add_binding(DsSheet *sheet, const char *label, DsValue *range);
/* Returns a list of the state, having shown the reason if it is missing. */
DsValue *ds_page_take_list(DsSheet *sheet, DsValue *group, const char *path);

G_END_DECLS
