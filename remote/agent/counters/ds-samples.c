/* The samples that wait for late values, and those that finished lately. */
#include "remote/agent/counters/ds-catalogue.h"

#include "remote/agent/ds-context.h"
#include "remote/agent/link/ds-outbox.h"

#include <math.h>
#include <string.h>

#define CAPACITY (DS_RECENT_SAMPLES + DS_MAX_LATE_SAMPLES + 1)

/* A program that stops drawing must not keep its last frames from the host. */
#define MAX_LATE_SECONDS 2.0

typedef struct {
  uint64_t frame;
  unsigned surface, context;
  unsigned owed; /* a bit for each source */
  double time, added;
  DsBuffer values; /* of doubles */
} Sample;

static struct {
  Sample ring[CAPACITY];
  uint64_t added, finished;
  DsBuffer record;
} samples;

static Sample *
sample_at(uint64_t number)
{
  return &samples.ring[number % CAPACITY];
}

static size_t
count_values(const Sample *sample)
{
  return sample->values.length / sizeof(double);
}

/* NULL without memory. */
static double *
make_room(Sample *sample, size_t count)
{
  size_t had = count_values(sample);
  if (had < count && !ds_buffer_grow(&sample->values, (count - had) * sizeof(double)))
    return NULL;
  double *values = (double *)sample->values.data;
  for (size_t i = had; i < count; i++)
    values[i] = NAN;
  return values;
}

uint64_t
ds_samples_add(uint64_t frame, unsigned surface, double time)
{
  Sample *sample = sample_at(++samples.added);
  *sample = (Sample){.frame = frame,
                     .surface = surface,
                     .context = ds_thread.context->id,
                     .time = time,
                     .added = ds_now(),
                     .values = sample->values};
  ds_buffer_reset(&sample->values);
  make_room(sample, DS_N_TABLE_COUNTERS);
  return samples.added;
}

void
ds_counters_set(uint64_t sample, int index, double value)
{
  if (sample <= samples.finished || sample > samples.added || index < 0 || index >= DS_MAX_COUNTERS)
    return;
  double *values = make_room(sample_at(sample), (size_t)index + 1);
  if (values)
    values[index] = value;
}

void
ds_samples_owe(unsigned source, uint64_t oldest)
{
  for (uint64_t number = samples.finished + 1; number <= samples.added; number++) {
    Sample *sample = sample_at(number);
    if (sample->context != ds_thread.context->id)
      continue;
    sample->owed &= ~(1U << source);
    sample->owed |= (unsigned)(oldest && number >= oldest) << source;
  }
}

/* Further digits are noise, which a session would spend space and time on. */
static double
round_to_nanoseconds(double value, double per_unit)
{
  return value >= 0 && value < 1e9 ? (double)(int64_t)(value * per_unit + 0.5) / per_unit : value;
}

static void
send_sample(const Sample *sample, double *values)
{
  DsBuffer *record = &samples.record;
  size_t count = count_values(sample);
  while (count && isnan(values[count - 1]))
    count--;

  for (size_t i = 0; i < DS_MIN(count, (size_t)DS_N_TABLE_COUNTERS); i++)
    if (strcmp(ds_counter_table[i].unit, "ms") == 0)
      values[i] = round_to_nanoseconds(values[i], 1e6);

  ds_catalogue_announce_changes();
  ds_buffer_reset(record);
  size_t group = ds_tree_group(record, NULL);
  ds_tree_int(record, "frame", (int64_t)sample->frame);
  ds_tree_int(record, "surface", sample->surface);
  ds_tree_double(record, "time", round_to_nanoseconds(sample->time, 1e9));
  ds_tree_array(record, "values", DS_SCALAR_F64, values, count);
  ds_tree_end(record, group);
  ds_outbox_post(DS_RECORD_FRAME, record);
}

static void
finish(Sample *sample)
{
  double *values = make_room(sample, DS_N_TABLE_COUNTERS);
  if (!values)
    return;
  double idle = values[DS_COUNTER_FRAME_TIME] - values[DS_COUNTER_GPU_TIME];
  values[DS_COUNTER_GPU_IDLE_TIME] = idle < 0 ? 0 : idle;
  ds_catalogue_fill_pairings(values);
  if (sample->frame) {
    send_sample(sample, values);
    ds_triggers_check(sample->frame, values, count_values(sample));
  }
}

void
ds_samples_finish(bool all)
{
  while (samples.finished < samples.added) {
    Sample *sample = sample_at(samples.finished + 1);
    if (!all && sample->owed && samples.added - samples.finished <= DS_MAX_LATE_SAMPLES &&
        ds_now() - sample->added < MAX_LATE_SECONDS)
      break;
    samples.finished++;
    finish(sample);
  }
}

void
ds_samples_after_fork(void)
{
  samples.finished = samples.added;
}

size_t
ds_counters_recent(int index, unsigned surface, float *values, size_t capacity)
{
  size_t count = 0;
  ds_counters_lock();
  for (uint64_t age = 0; age < DS_MIN(samples.finished, DS_RECENT_SAMPLES) && count < capacity;
       age++) {
    const Sample *sample = sample_at(samples.finished - age);
    bool has = index >= 0 && (size_t)index < count_values(sample);
    if (!surface || sample->surface == surface)
      values[count++] = has ? (float)((const double *)sample->values.data)[index] : NAN;
  }
  ds_counters_unlock();

  for (size_t i = 0; i < count / 2; i++) {
    float newer = values[i];
    values[i] = values[count - 1 - i];
    values[count - 1 - i] = newer;
  }
  return count;
}
