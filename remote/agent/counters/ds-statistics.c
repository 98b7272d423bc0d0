/* The pipeline statistics of each frame. */
#include "remote/agent/counters/ds-catalogue.h"
#include "remote/agent/ds-context.h"

#define FIRST DS_COUNTER_VERTICES_SUBMITTED

/* One that has been measured stays available, and only has gaps. */
static bool was_measured[DS_N_STATISTICS];

static void
discover(void)
{
  for (int i = 0; i < DS_N_STATISTICS; i++) {
    ds_counters_define(&ds_statistics_source, &ds_counter_table[FIRST + i]);
    if (!ds_ring_has_statistic(i) && !was_measured[i])
      ds_counters_set_unavailable(FIRST + i,
                                  HAS(PIPELINE_STATISTICS)
                                      ? N_("The context lacks this shader stage.")
                                      : N_("The driver lacks ARB_pipeline_statistics_query."));
  }
}

static void
begin(void)
{
  if (HAS(PIPELINE_STATISTICS))
    ds_ring_begin(DS_RING_STATISTICS);
}

static void
end(void)
{
  ds_ring_end(DS_RING_STATISTICS);
}

static void
deliver(const DsQueryResults *results)
{
  for (int i = 0; i < DS_N_STATISTICS; i++) {
    was_measured[i] |= results->known[i];
    if (results->known[i])
      ds_counters_set(results->sample, FIRST + i, (double)results->values[i]);
    if (ds_ring_has_statistic(i))
      ds_counters_set_unavailable(FIRST + i,
                                  was_measured[i] ? NULL : N_("The program is using this query."));
  }
}

static uint64_t
collect(uint64_t sample, bool wait)
{
  /* A software renderer has finished the frame by now, so there is nothing to stall. */
  wait |= ds_thread.context->timing.is_software;
  ds_ring_assign(DS_RING_STATISTICS, sample);
  for (DsQueryResults results; ds_ring_take(DS_RING_STATISTICS, wait, &results);)
    if (results.sample)
      deliver(&results);
  return ds_ring_oldest(DS_RING_STATISTICS);
}

static void
stop(void)
{
  ds_ring_clear(DS_RING_STATISTICS);
}

const DsCounterSource ds_statistics_source = {
    .discover = discover, .begin = begin, .end = end, .collect = collect, .stop = stop};
