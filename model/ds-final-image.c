#include "model/ds-final-image.h"

#include "model/ds-capture-private.h"
#include "model/ds-plane.h"

/* How far from the end of the frame its last event with an image is looked for. */
#define MAX_EVENTS 64

static DsImage *
read_output(DsCapture *capture, const DsEvent *event, const DsOutput *output)
{
  const DsImageRef ref = ds_output_get_image(output, event->number);
  const DsPlane *plane = ds_plane_find(capture, &ref, NULL);

  if (event->images != DS_IMAGES_EXACT || output->undefined || !plane ||
      !ds_plane_skip_history(capture, plane, event->number, NULL))
    return NULL;
  return ds_image_read(capture, &ref, NULL);
}

DsImage *
ds_final_image_peek(DsSession *session, guint number)
{
  g_autoptr(DsCapture) capture = ds_capture_load_planes(session, number, NULL);
  const guint last = capture ? capture->info->events : 0;

  for (guint back = 0; back < MIN(last, MAX_EVENTS); back++) {
    g_autoptr(DsValue) record =
        ds_session_read_event(session, capture->info->number, last - back, NULL);
    DsEvent event;

    if (!record)
      break;
    ds_capture_parse_event(capture, &event, last - back, record);
    const DsOutput *output = ds_event_get_main_output(&event);
    if (output)
      return read_output(capture, &event, output);
  }
  return NULL;
}
