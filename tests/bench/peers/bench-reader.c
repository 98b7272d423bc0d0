/* Times what the workbench does with a session: bench-reader SESSION [PLACE…].
 *
 * It reads the final image of the last capture, loads its events, selects the draw at each place
 * (from 0 to 1) in turn, and takes the history of a pixel. It prints JSON, in seconds.
 * renderdoc_side.py does the same with RenderDoc.
 */
#include <stdio.h>
#include <sys/resource.h>

#include "db/ds-database.h"
#include "model/ds-final-image.h"
#include "model/ds-pixel-history.h"

static GError *error;

static void
require(gboolean done)
{
  if (!done) {
    g_printerr("bench-reader: %s\n", error ? error->message : "the capture has nothing to measure");
    exit(2);
  }
}

static double
seconds_since(gint64 start)
{
  return (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
}

static DsCapture *
open_capture(const char *path)
{
  g_autoptr(DsDatabase) database = ds_database_open(path, &error);
  require(database != NULL);
  DsCapture *capture = ds_capture_load(DS_SESSION(database), 0, &error);
  require(capture != NULL);
  return capture;
}

/* The window shows this image while the events load. */
static double
time_first_image(const char *path)
{
  gint64 start = g_get_monotonic_time();
  g_autoptr(DsDatabase) database = ds_database_open(path, &error);
  require(database != NULL);
  g_autoptr(DsImage) image = ds_final_image_peek(DS_SESSION(database), 0);
  require(image != NULL);
  return seconds_since(start);
}

static GPtrArray *
list_draws(DsCapture *capture)
{
  GPtrArray *draws = g_ptr_array_new();
  for (guint i = 1; i <= ds_capture_get_n_events(capture); i++) {
    const DsEvent *event = ds_capture_get_event(capture, i);
    if (event->kind == DS_EVENT_DRAW && ds_event_get_main_output(event))
      g_ptr_array_add(draws, (gpointer)event);
  }
  require(draws->len > 0);
  return draws;
}

/* The view holds on to the picture that it shows until the next has arrived. */
static void
show(DsImageReader *reader, const DsImageRef *ref, DsImage **shown)
{
  DsImage *image = ds_image_reader_read(reader, ref, &error);
  require(image != NULL);
  g_clear_pointer(shown, ds_image_unref);
  *shown = image;
}

static double
time_selection(DsImageReader *reader, const DsEvent *draw, DsImage **shown)
{
  gint64 start = g_get_monotonic_time();
  DsImageRef ref = ds_output_get_image(ds_event_get_main_output(draw), draw->number);
  g_autoptr(DsValue) state =
      ds_capture_read_state(ds_image_reader_get_capture(reader), draw->number, &error);

  require(state != NULL);
  show(reader, &ref, shown);
  return seconds_since(start);
}

/* The colour image that most draws have as their first, after the last of them. */
static DsImageRef
find_busiest_image(GPtrArray *draws)
{
  g_autoptr(GHashTable) counts = g_hash_table_new(g_int64_hash, g_int64_equal);
  DsImageRef busiest = {0};
  guint most = 0;

  for (guint i = 0; i < draws->len; i++) {
    const DsEvent *draw = draws->pdata[i];
    const DsOutput *output = ds_event_get_main_output(draw);
    if (output->aspect != DS_ASPECT_COLOR)
      continue;
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, &output->resource)) + 1;
    g_hash_table_insert(counts, (gpointer)&output->resource, GUINT_TO_POINTER(count));
    if (count > most) {
      most = count;
      busiest = ds_output_get_image(output, draw->number);
    }
  }
  return busiest;
}

/* In a capture opened afresh, so that nothing is cached. */
static double
time_history(const char *path, const DsImageRef *ref)
{
  g_autoptr(DsCapture) capture = open_capture(path);
  guint width = 0, height = 0;

  require(ds_image_query(capture, ref, &width, &height, NULL, &error));
  gint64 start = g_get_monotonic_time();
  g_autoptr(GArray) changes = ds_pixel_history(capture, ref, width / 2, height / 2, &error);
  require(changes != NULL);
  return seconds_since(start);
}

int
main(int argc, char **argv)
{
  g_autoptr(DsImage) shown = NULL;
  struct rusage usage;
  DsImageRef ref;

  if (argc < 2) {
    g_printerr("Usage: bench-reader SESSION [PLACE...]\n");
    return 2;
  }
  double first_image = time_first_image(argv[1]);
  gint64 start = g_get_monotonic_time();
  g_autoptr(DsCapture) capture = open_capture(argv[1]);
  g_autoptr(DsImageReader) reader = ds_image_reader_new(capture);
  require(ds_capture_get_final_image(capture, &ref));
  show(reader, &ref, &shown);
  printf("{\"open\": %f, \"load\": %f, \"select\": [", first_image, seconds_since(start));

  g_autoptr(GPtrArray) draws = list_draws(capture);
  for (int i = 2; i < argc; i++) {
    guint index = (guint)(CLAMP(g_ascii_strtod(argv[i], NULL), 0, 1) * (draws->len - 1));
    printf("%s%f", i > 2 ? ", " : "", time_selection(reader, draws->pdata[index], &shown));
  }

  getrusage(RUSAGE_SELF, &usage);
  ref = find_busiest_image(draws);
  printf("], \"history\": %f, \"draws\": %u, \"memory\": %lld}\n", time_history(argv[1], &ref),
         draws->len, (long long)usage.ru_maxrss * 1024);
  return 0;
}
