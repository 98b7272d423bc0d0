#include "remote/agent/hardware/ds-naming.h"

#include "remote/agent/ds-context.h"

#include <stdio.h>
#include <string.h>

/* Mesa gives Intel's counters their names for people unless it is asked for their symbols, and
 * older GPUs count each of two FPUs by itself. */
#define FPU(stage)                                                                                 \
  "~" stage "FpuActive|" stage " FPU Pipe Active|" stage "Fpu0Active|" stage " FPU0 Pipe Active"

// clang-format off
const DsPairing ds_pairings[] = {
    {DS_COUNTER_GPU_BUSY, true, "GpuBusy", 0, "PERF_CP_BUSY_CYCLES", NULL},
    {DS_COUNTER_GPU_IDLE, true, "GpuBusy", 0, "PERF_CP_BUSY_CYCLES", NULL},
    {DS_COUNTER_SHADER_BUSY, false, "EuActive", DS_GRBM_SPI, "PERF_SP_BUSY_CYCLES", NULL},
    {DS_COUNTER_VERTEX_SHADER_BUSY, false, FPU("VS"), 0, "PERF_SP_ANY_EU_WORKING_VS_STAGE", NULL},
    {DS_COUNTER_PIXEL_SHADER_BUSY, false, FPU("PS"), 0, "PERF_SP_ANY_EU_WORKING_FS_STAGE", NULL},
    {DS_COUNTER_GEOMETRY_SHADER_BUSY, false, FPU("GS"), 0, NULL, NULL},
    {DS_COUNTER_ROP_BUSY, false, NULL, DS_GRBM_CB | DS_GRBM_DB, "PERF_RB_BUSY_CYCLES", NULL},
    {DS_COUNTER_GEOM_BUSY, false, "~ClBottleneck|Clipper Bottleneck", DS_GRBM_PA | DS_GRBM_VGT | DS_GRBM_GE, "PERF_PC_BUSY_CYCLES", NULL},
    {DS_COUNTER_TEXTURE_BUSY, false, "SamplersBusy", DS_GRBM_TA, "PERF_TP_BUSY_CYCLES", NULL},
    {DS_COUNTER_STREAM_OUT_BUSY, false, "~SoBottleneck", 0, NULL, NULL},
    {DS_COUNTER_INPUT_ASSEMBLER_BUSY, false, "~VfBottleneck", DS_GRBM_IA, "PERF_VFD_BUSY_CYCLES", NULL},
    {DS_COUNTER_SHADED_PIXEL_COUNT, true, NULL, 0, "PERF_RB_PS_INVOCATIONS", NULL},
    {DS_COUNTER_RASTERIZER_PIXELS_KILLED_ZCULL_COUNT, false, "HiDepthTestFails|Early Hi-Depth Test Fails", 0, "PERF_LRZ_TOTAL_PIXEL", "PERF_LRZ_VISIBLE_PIXEL_AFTER_LRZ"},
    {DS_COUNTER_SETUP_PRIMITIVE_COUNT, true, NULL, 0, "PERF_TSE_INPUT_PRIM", NULL},
    {DS_COUNTER_GEOM_PRIMITIVE_IN_COUNT, true, NULL, 0, "PERF_PC_IA_PRIMITIVES", NULL},
    {DS_COUNTER_GEOM_PRIMITIVE_OUT_COUNT, true, NULL, 0, "~PERF_PC_VPC_PRIMITIVES", NULL},
    {DS_COUNTER_GEOM_VERTEX_IN_COUNT, true, NULL, 0, "PERF_PC_IA_VERTICES", NULL},
    {DS_COUNTER_GEOM_VERTEX_OUT_COUNT, true, NULL, 0, "~PERF_PC_TSE_VERTEX", NULL},
    {DS_COUNTER_SHADER_WAITS_FOR_TEXTURE, false, "SamplerBottleneck|Samplers Bottleneck", 0, "PERF_SP_STALL_CYCLES_TP", NULL},
    {DS_COUNTER_SHADER_WAITS_FOR_ROP, false, NULL, 0, "PERF_SP_STALL_CYCLES_RB", NULL},
    {DS_COUNTER_SHADER_WAITS_FOR_GEOM, false, NULL, 0, "~PERF_SP_STALL_CYCLES_VPC", NULL},
    {DS_COUNTER_INPUT_ASSEMBLER_WAITS_FOR_FB, false, NULL, 0, "PERF_VFD_STALL_CYCLES_UCHE", NULL},
    {DS_COUNTER_ROP_WAITS_FOR_SHADER, false, NULL, 0, "PERF_RB_STARVE_CYCLES_SP", NULL},
    {DS_COUNTER_ROP_WAITS_FOR_FB, false, NULL, 0, "PERF_RB_STALL_CYCLES_CCU", NULL},
    {DS_COUNTER_TEXTURE_WAITS_FOR_FB, false, NULL, 0, "PERF_TP_STALL_CYCLES_UCHE", NULL},
    {DS_COUNTER_TEXTURE_WAITS_FOR_SHADER, false, NULL, 0, "PERF_TP_STARVE_CYCLES_SP", NULL},
};
// clang-format on
const size_t ds_n_pairings = DS_COUNT_OF(ds_pairings);

DsCounterRow
ds_paired_row(DsCounterIndex index, const char *source, bool approximate)
{
  DsCounterRow row = ds_counter_table[index];
  row.source = source;
  row.figure = approximate ? DS_FIGURE_APPROXIMATE : DS_FIGURE_MEASURED;
  row.costly = true;
  return row;
}

DsCounterRow
ds_hardware_row(const char *id, const char *name, const char *unit, const char *source,
                const char *description)
{
  return (DsCounterRow){.id = id,
                        .name = name,
                        .unit = unit,
                        .category = "hardware",
                        .source = source,
                        .description = description,
                        .costly = true};
}

void
ds_make_id(char id[DS_MAX_ID], const char *prefix, const char *name)
{
  size_t length = (size_t)snprintf(id, DS_MAX_ID, "%s", prefix);
  bool new_word = true;
  for (; *name && length + 2 < DS_MAX_ID; name++) {
    /* Not by <ctype.h>, which follows the program's locale. */
    char letter = *name >= 'A' && *name <= 'Z' ? (char)(*name - 'A' + 'a') : *name;
    bool kept = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
    if (kept && new_word)
      id[length++] = '_';
    if (kept)
      id[length++] = letter;
    new_word = !kept;
  }
  id[DS_MIN(length, DS_MAX_ID - 1)] = '\0';
}

bool
ds_gpu_is(const char *word)
{
  const char *vendor = (const char *)GL.GetString(GL_VENDOR);
  const char *renderer = (const char *)GL.GetString(GL_RENDERER);
  return (vendor && strstr(vendor, word)) || (renderer && strstr(renderer, word));
}
