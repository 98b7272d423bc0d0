/* An AMD GPU's load, and how often each of its blocks is found busy. Both are of the whole GPU. */
#include "remote/agent/hardware/ds-drm.h"
#include "remote/agent/hardware/ds-probe.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* The kernel's struct drm_amdgpu_info, whose header neither Android nor a bare sysroot has. */
typedef struct {
  uint64_t answer;
  uint32_t answer_size, query;
  uint32_t first_register, n_registers, instance, flags;
} InfoRequest;

#define INFO_IOCTL _IOW('d', 0x45, InfoRequest)
#define QUERY_REGISTERS 0x15
#define QUERY_DEVICE 0x16
#define DEVICE_FAMILY_WORD 4
#define FAMILY_NAVI 143
#define EVERY_INSTANCE 0xffffffff
#define GRBM_STATUS (0x8010 / 4)

#define GRBM_INTERVAL 0.0005
#define MAX_MISSES 20 /* both fail while the GPU is being reset */
#define PATH_SIZE 128

static const struct {
  const char *id, *name;
  uint32_t bit;
} blocks[] = {
    {"grbm_gui_busy", N_("Graphics pipe busy"), DS_GRBM_GUI},
    {"grbm_cp_busy", N_("Command processor busy"), DS_GRBM_CP},
    {"grbm_ia_busy", N_("Input assembler busy"), DS_GRBM_IA},
    {"grbm_vgt_busy", N_("Vertex grouper and tessellator busy"), DS_GRBM_VGT},
    {"grbm_ge_busy", N_("Geometry engine busy"), DS_GRBM_GE},
    {"grbm_pa_busy", N_("Primitive assembly busy"), DS_GRBM_PA},
    {"grbm_sc_busy", N_("Scan converter busy"), DS_GRBM_SC},
    {"grbm_spi_busy", N_("Shader processor input busy"), DS_GRBM_SPI},
    {"grbm_ta_busy", N_("Texture addresser busy"), DS_GRBM_TA},
    {"grbm_sx_busy", N_("Shader export busy"), DS_GRBM_SX},
    {"grbm_db_busy", N_("Depth block busy"), DS_GRBM_DB},
    {"grbm_cb_busy", N_("Colour block busy"), DS_GRBM_CB},
};

static struct {
  char path[PATH_SIZE];
  int load, busy, idle;
  unsigned misses;
} load;

static struct {
  char node[DS_MAX_DRM_NAME];
  struct {
    int index;
    uint32_t bits;
  } counters[2 * DS_COUNT_OF(blocks)];
  size_t count;
  unsigned misses;
  char failure[160];
} grbm;

static bool
is_amdgpu(const DsDrmFile *file)
{
  char path[PATH_SIZE], target[256] = "";
  snprintf(path, sizeof path, "/sys/class/drm/%s/device/driver", file->node);
  const char *name = readlink(path, target, sizeof target - 1) > 0 ? strrchr(target, '/') : NULL;
  return name && strcmp(name, "/amdgpu") == 0;
}

/* Mesa also opens the GPU that shows the window, so this takes the one with the most memory. */
static bool
find_device(DsDrmFile *device)
{
  DsDrmFile files[DS_MAX_DRM_FILES];
  size_t count = ds_gpu_is("AMD") || ds_gpu_is("Radeon") ? ds_drm_list(files) : 0;
  uint64_t most = 0;
  for (size_t i = 0; i < count; i++) {
    DsDrmClient client;
    uint64_t bytes = 1;
    if (!is_amdgpu(&files[i]))
      continue;
    ds_drm_read(&files[i], &client);
    for (size_t j = 0; j < client.n_regions; j++)
      bytes += client.regions[j].bytes;
    if (bytes > most)
      *device = files[i];
    most = DS_MAX(most, bytes);
  }
  return most > 0;
}

static bool
discover_load(void)
{
  static const char source[] = "amdgpu gpu_busy_percent";
  const DsProbe *probe = &ds_amdgpu_load_probe;
  const char *absent = N_("The program does not draw with an AMD GPU through amdgpu.");
  DsDrmFile device;
  if (find_device(&device)) {
    snprintf(load.path, sizeof load.path, "/sys/class/drm/%s/device/gpu_busy_percent", device.node);
    absent = access(load.path, R_OK) == 0 ? NULL : N_("The kernel gives no load for this GPU.");
  }
  load.load =
      ds_probe_define(probe,
                      ds_hardware_row("amdgpu_load", N_("AMD GPU load"), "%", source,
                                      N_("How busy the whole GPU is, as its firmware says.")),
                      absent);
  if (absent)
    return false;
  load.busy = ds_probe_define(probe, ds_paired_row(DS_COUNTER_GPU_BUSY, source, false), NULL);
  load.idle = ds_probe_define(probe, ds_paired_row(DS_COUNTER_GPU_IDLE, source, false), NULL);
  return true;
}

static const char *
read_load(void)
{
  char text[32];
  const char *at = text;
  uint64_t percent;
  if (!ds_read_text(load.path, text, sizeof text) || !ds_parse_number(&at, &percent) ||
      percent > 100)
    return ++load.misses % MAX_MISSES ? NULL : N_("The kernel's gpu_busy_percent cannot be read.");
  load.misses = 0;
  ds_probe_report(load.load, (double)percent);
  ds_probe_report(load.busy, (double)percent);
  ds_probe_report(load.idle, 100 - (double)percent);
  return NULL;
}

const DsProbe ds_amdgpu_load_probe = {
    .interval = DS_PROBE_INTERVAL,
    .discover = discover_load,
    .read = read_load,
};

/* The program may have the display's node open instead, which it would be unsafe to open again. */
static bool
find_render_node(const DsDrmFile *device)
{
  char path[PATH_SIZE];
  snprintf(path, sizeof path, "/sys/class/drm/%s/device/drm", device->node);
  DIR *folder = opendir(path);
  if (!folder)
    return false;
  for (const struct dirent *entry; (entry = readdir(folder));)
    if (ds_starts_with(entry->d_name, "renderD"))
      snprintf(grbm.node, sizeof grbm.node, "%.31s", entry->d_name);
  closedir(folder);
  return *grbm.node != '\0';
}

static void
define_block(DsCounterRow row, uint32_t bits)
{
  int index =
      ds_probe_define(&ds_grbm_probe, row,
                      bits ? NULL : N_("AMD GPUs from Navi on have no separate block for it."));
  if (bits && grbm.count < DS_COUNT_OF(grbm.counters)) {
    grbm.counters[grbm.count].index = index;
    grbm.counters[grbm.count++].bits = bits;
  }
}

static bool
discover_grbm(void)
{
  static const char source[] = "amdgpu GRBM_STATUS";
  DsDrmFile device;
  uint32_t words[DEVICE_FAMILY_WORD + 1] = {0};
  InfoRequest request = {
      .answer = (uintptr_t)words, .answer_size = sizeof words, .query = QUERY_DEVICE};
  if (!find_device(&device) || !find_render_node(&device) ||
      ioctl(device.fd, INFO_IOCTL, &request) != 0)
    return false;

  uint32_t absent =
      words[DEVICE_FAMILY_WORD] >= FAMILY_NAVI ? DS_GRBM_VGT | DS_GRBM_IA : DS_GRBM_GE;
  for (size_t i = 0; i < DS_COUNT_OF(blocks); i++)
    if (blocks[i].bit & ~absent)
      define_block(
          ds_hardware_row(blocks[i].id, blocks[i].name, "%", source,
                          N_("Share of the samples in which this block of the whole GPU was "
                             "busy.")),
          blocks[i].bit);
  for (size_t i = 0; i < ds_n_pairings; i++)
    if (ds_pairings[i].grbm)
      define_block(ds_paired_row(ds_pairings[i].index, source, false),
                   ds_pairings[i].grbm & ~absent);
  return true;
}

/* A program that closes every file may since have been given the same number for another. */
static bool
still_has_node(void)
{
  DsDrmFile file;
  return ds_drm_own_fd >= 0 && ds_drm_identify(ds_drm_own_fd, &file) &&
         strcmp(file.node, grbm.node) == 0;
}

static const char *
open_node(void)
{
  char path[PATH_SIZE];
  snprintf(path, sizeof path, "/dev/dri/%s", grbm.node);
  grbm.misses = 0;
  ds_drm_own_fd = open(path, O_RDWR | O_CLOEXEC);
  if (ds_drm_own_fd >= 0)
    return NULL;
  snprintf(grbm.failure, sizeof grbm.failure, "/dev/dri/%s cannot be opened: %.80s.", grbm.node,
           strerror(errno));
  return grbm.failure;
}

static const char *
read_status(void)
{
  uint32_t status = 0;
  InfoRequest request = {.answer = (uintptr_t)&status,
                         .answer_size = sizeof status,
                         .query = QUERY_REGISTERS,
                         .first_register = GRBM_STATUS,
                         .n_registers = 1,
                         .instance = EVERY_INSTANCE};
  if (!still_has_node())
    return N_("The program closed the agent's render node.");
  if (ioctl(ds_drm_own_fd, INFO_IOCTL, &request) != 0)
    return ++grbm.misses < MAX_MISSES ? NULL : N_("The kernel refuses to read GRBM_STATUS.");
  grbm.misses = 0;
  for (size_t i = 0; i < grbm.count; i++)
    ds_probe_report(grbm.counters[i].index, status & grbm.counters[i].bits ? 100 : 0);
  return NULL;
}

static void
close_node(void)
{
  if (still_has_node())
    close(ds_drm_own_fd);
  ds_drm_own_fd = -1;
}

const DsProbe ds_grbm_probe = {
    .interval = GRBM_INTERVAL,
    .discover = discover_grbm,
    .open = open_node,
    .read = read_status,
    .close = close_node,
};
