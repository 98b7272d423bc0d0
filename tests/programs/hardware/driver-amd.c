/* AMD_performance_monitor, with the counter names of an Adreno 6xx. It takes the liberties that
 * the extension allows: ids are not indices, and results come in no particular order. */
#include "tests/programs/hardware/driver.h"

#define GROUP_ID(index) (500 + 3 * (GLuint)(index))
#define COUNTER_ID(index) (9 + 7 * (GLuint)(index))
#define NUMBERED_GROUP 9000 /* with TEST_NUMBERED: 5,000 more that are only listed */
#define WIDE GL_UNSIGNED_INT64_AMD

static const struct {
  const char *name;
  int most_active;
} groups[] = {{"CP", 2},  {"SP", 6},  {"RB", 4},  {"PC", 5},    {"TP", 3},
              {"VFD", 2}, {"LRZ", 2}, {"TSE", 1}, {"Other", 4}, {"Scarce", 1}};

static const struct {
  int group;
  const char *name;
  GLenum type;
  double weight;
} counters[] = {
    {0, "PERF_CP_ALWAYS_COUNT", WIDE, 1000},
    {0, "PERF_CP_BUSY_CYCLES", WIDE, 750},
    {1, "PERF_SP_BUSY_CYCLES", WIDE, 610},
    {1, "PERF_SP_ANY_EU_WORKING_VS_STAGE", WIDE, 120},
    {1, "PERF_SP_ANY_EU_WORKING_FS_STAGE", WIDE, 430},
    {1, "PERF_SP_STALL_CYCLES_TP", WIDE, 90},
    {1, "PERF_SP_STALL_CYCLES_RB", WIDE, 80},
    {1, "PERF_SP_STALL_CYCLES_VPC", WIDE, 70},
    {2, "PERF_RB_BUSY_CYCLES", WIDE, 340},
    {2, "PERF_RB_PS_INVOCATIONS", WIDE, 257},
    {2, "PERF_RB_STARVE_CYCLES_SP", WIDE, 50},
    {2, "PERF_RB_STALL_CYCLES_CCU", WIDE, 40},
    {3, "PERF_PC_BUSY_CYCLES", WIDE, 150},
    {3, "PERF_PC_IA_PRIMITIVES", WIDE, 11},
    {3, "PERF_PC_IA_VERTICES", WIDE, 13},
    {3, "PERF_PC_VPC_PRIMITIVES", WIDE, 17},
    {3, "PERF_PC_TSE_VERTEX", WIDE, 19},
    {4, "PERF_TP_BUSY_CYCLES", WIDE, 260},
    {4, "PERF_TP_STALL_CYCLES_UCHE", WIDE, 30},
    {4, "PERF_TP_STARVE_CYCLES_SP", WIDE, 20},
    {5, "PERF_VFD_BUSY_CYCLES", WIDE, 170},
    {5, "PERF_VFD_STALL_CYCLES_UCHE", WIDE, 60},
    {6, "PERF_LRZ_TOTAL_PIXEL", WIDE, 300},
    {6, "PERF_LRZ_VISIBLE_PIXEL_AFTER_LRZ", WIDE, 256},
    {7, "PERF_TSE_INPUT_PRIM", WIDE, 7},
    {8, "narrow-count", GL_UNSIGNED_INT, 3},
    {8, "Wide Count", WIDE, 5e9},
    {8, "Fraction", GL_FLOAT, 0.25},
    {8, "Share", GL_PERCENTAGE_AMD, 2.5},
    {9, "Share", GL_UNSIGNED_INT, 21},
    {9, "Second", GL_UNSIGNED_INT, 22},
};

static int
find_group(GLuint id)
{
  for (int i = 0; i < COUNT(groups); i++)
    if (GROUP_ID(i) == id)
      return i;
  check(false, GL_INVALID_VALUE, "no such group");
  return -1;
}

static int
find_counter(GLuint group, GLuint id)
{
  for (int i = 0; i < COUNT(counters); i++)
    if (GROUP_ID(counters[i].group) == group && COUNTER_ID(i) == id)
      return i;
  check(false, GL_INVALID_VALUE, "no such counter");
  return -1;
}

static void
get_groups(GLint *count, GLsizei size, GLuint *ids)
{
  if (count)
    *count = COUNT(groups) + (getenv("TEST_NUMBERED") != NULL);
  if (ids && size > COUNT(groups))
    ids[COUNT(groups)] = NUMBERED_GROUP;
  for (int i = 0; ids && i < size && i < COUNT(groups); i++)
    ids[i] = GROUP_ID(i);
}

static void
get_counters(GLuint id, GLint *count, GLint *most_active, GLsizei size, GLuint *ids)
{
  if (id == NUMBERED_GROUP) {
    *count = *most_active = 5000;
    for (int i = 0; i < size; i++)
      ids[i] = i;
    return;
  }
  int group = find_group(id), found = 0;
  if (group < 0)
    return;
  for (int i = 0; i < COUNT(counters); i++)
    if (counters[i].group == group && found++ < size && ids)
      ids[found - 1] = COUNTER_ID(i);
  if (count)
    *count = found;
  if (most_active)
    *most_active = groups[group].most_active;
}

static void
copy_name(const char *name, GLsizei size, GLsizei *length, GLchar *out)
{
  if (length)
    *length = size && size < (GLsizei)strlen(name) ? size : (GLsizei)strlen(name);
  if (out)
    snprintf(out, size, "%s", name);
}

static void
get_group_string(GLuint id, GLsizei size, GLsizei *length, GLchar *out)
{
  int group = id == NUMBERED_GROUP ? 0 : find_group(id);
  if (group >= 0)
    copy_name(groups[group].name, size, length, out);
}

static void
get_counter_string(GLuint group, GLuint id, GLsizei size, GLsizei *length, GLchar *out)
{
  int counter = group == NUMBERED_GROUP ? -1 : find_counter(group, id);
  if (group == NUMBERED_GROUP)
    snprintf(out, size, "TCC_%03u", id);
  if (counter >= 0)
    copy_name(counters[counter].name, size, length, out);
}

static void
get_counter_info(GLuint group, GLuint id, GLenum name, void *out)
{
  int counter = group == NUMBERED_GROUP ? 0 : find_counter(group, id);
  if (counter >= 0 && check(name == GL_COUNTER_TYPE_AMD, GL_INVALID_ENUM, "not a counter's type"))
    *(GLenum *)out = counters[counter].type;
}

static void
gen_monitors(GLsizei count, GLuint *names)
{
  for (int i = 0; i < count; i++)
    names[i] = measurement_new();
}

static void
delete_monitors(GLsizei count, GLuint *names)
{
  for (int i = 0; i < count; i++) {
    Measurement *monitor = measurement_find(names[i]);
    if (monitor)
      monitor->exists = false;
  }
}

static void
select_counters(GLuint name, GLboolean enable, GLuint id, GLint count, GLuint *ids)
{
  Measurement *monitor = measurement_find(name);
  int group = find_group(id), active = 0;
  if (!monitor || group < 0)
    return;
  unsigned long long selected = monitor->selected;
  for (int i = 0; i < count; i++) {
    int counter = find_counter(id, ids[i]);
    if (counter >= 0)
      selected = enable ? selected | 1ULL << counter : selected & ~(1ULL << counter);
  }
  for (int i = 0; i < COUNT(counters); i++)
    active += counters[i].group == group && selected >> i & 1;
  if (check(active <= groups[group].most_active, GL_INVALID_OPERATION, "too many of one group"))
    monitor->selected = selected;
  monitor->ended = false;
}

static void
begin_monitor(GLuint name)
{
  Measurement *monitor = measurement_find(name);
  if (monitor && expect(monitor->selected, "begun with no counters"))
    measurement_begin(monitor);
}

static void
end_monitor(GLuint name)
{
  measurement_end(measurement_find(name));
}

static int
write_results(const Measurement *monitor, GLuint *words)
{
  int count = 0;
  for (int i = COUNT(counters) - 1; i >= 0; i--) {
    if (!(monitor->selected >> i & 1))
      continue;
    double value = counters[i].weight * monitor->draws;
    words[count++] = GROUP_ID(counters[i].group);
    words[count++] = COUNTER_ID(i);
    if (counters[i].type == WIDE)
      memcpy(&words[count++], &(GLuint64){value}, 8);
    else if (counters[i].type == GL_UNSIGNED_INT)
      words[count] = value;
    else
      memcpy(&words[count], &(GLfloat){value}, 4);
    count++;
  }
  return 4 * count;
}

static void
get_data(GLuint name, GLenum what, GLsizei size, GLuint *out, GLint *written)
{
  GLuint words[4 * COUNT(counters)];
  const Measurement *monitor = measurement_find(name);
  if (!monitor || !check(out && size >= 4, GL_INVALID_OPERATION, "no room for the answer") || !out)
    return;
  int length = write_results(monitor, words);
  if (what == GL_PERFMON_RESULT_AMD) {
    expect(measurement_is_ready(monitor), "stall: result read before ready");
    length = expect(size >= length, "no room for the results") ? length : 0;
  } else {
    words[0] = what == GL_PERFMON_RESULT_SIZE_AMD ? length : measurement_is_ready(monitor);
    length = 4;
  }
  memcpy(out, words, length);
  if (written)
    *written = length;
}

const Replacement amd_functions[] = {
    {"glBeginPerfMonitorAMD", begin_monitor},
    {"glDeletePerfMonitorsAMD", delete_monitors},
    {"glEndPerfMonitorAMD", end_monitor},
    {"glGenPerfMonitorsAMD", gen_monitors},
    {"glGetPerfMonitorCounterDataAMD", get_data},
    {"glGetPerfMonitorCounterInfoAMD", get_counter_info},
    {"glGetPerfMonitorCounterStringAMD", get_counter_string},
    {"glGetPerfMonitorCountersAMD", get_counters},
    {"glGetPerfMonitorGroupStringAMD", get_group_string},
    {"glGetPerfMonitorGroupsAMD", get_groups},
    {"glSelectPerfMonitorCountersAMD", select_counters},
    {0},
};
