/* The notes of a report, each with a picture or a quotation of its place. */
#include "model/review/ds-html.h"

#include "model/ds-constants.h"

#define MAX_PICTURES 60
#define PICTURE_WIDTH 300
#define PICTURE_HEIGHT 220
#define LEAST_SURROUNDINGS 12 /* pixels */
#define QUOTED_LINES 2        /* on each side of a note's */

GPtrArray *
ds_html_choose_threads(const DsNotes *notes, DsCapture *capture, guint run)
{
  GPtrArray *threads = g_ptr_array_new();

  /* The open ones first. */
  for (int resolved = 0; resolved < 2; resolved++) {
    for (guint i = 0; i < notes->threads->len; i++) {
      DsNote *thread = notes->threads->pdata[i];
      gboolean wanted = thread->anchor->capture
                            ? capture && thread->capture == ds_capture_get_number(capture)
                        : thread->anchor->run ? run && thread->run == run
                                              : run || !capture;

      if (wanted && (thread->resolution != NULL) == resolved)
        g_ptr_array_add(threads, thread);
    }
  }
  return threads;
}

static void
outline(GString *page, const DsRect *area)
{
  ds_html(page, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"/>", area->x, area->y,
          area->width, area->height);
}

void
ds_html_marked_image(GString *page, const DsBitmap *bitmap, const DsImageRef *image,
                     GPtrArray *threads, const char *description)
{
  const int radius = MAX((int)bitmap->width / 90, MIN((int)bitmap->width / 30, 10)) + 1;

  ds_html(page, "<span class=\"picture\">");
  ds_html_image(page, bitmap, description);
  ds_html(page, "<svg viewBox=\"0 0 %u %u\">", bitmap->width, bitmap->height);
  for (guint i = 0; i < threads->len; i++) {
    const DsNote *thread = threads->pdata[i];
    const DsRect *area = &thread->anchor->area;

    if (thread->resolution || !ds_anchor_is_in_image(thread->anchor, image))
      continue;
    outline(page, area);
    ds_html(page,
            "<a href=\"#note-%s\"><circle cx=\"%d\" cy=\"%d\" r=\"%d\"/>"
            "<text x=\"%d\" y=\"%d\" font-size=\"%d\">%u</text></a>",
            thread->id, area->x - radius, area->y - radius, radius, area->x - radius,
            area->y - radius, radius * 4 / 3, i + 1);
  }
  ds_html(page, "</svg></span>");
}

/* Holds a span of `size` about the middle of another to lie within the image. */
static void
surround(int *start, int *size, int middle, int limit)
{
  *size = MIN(*size, limit);
  *start = CLAMP(middle - *size / 2, 0, limit - *size);
}

/* Keeps every `step`th pixel, so that the colours are the image's own. */
static DsBitmap *
crop(const DsBitmap *bitmap, const DsRect *area, int step)
{
  const guint width = (guint)MAX(area->width / step, 1),
              height = (guint)MAX(area->height / step, 1);
  const guint32 *source = g_bytes_get_data(bitmap->pixels, NULL);
  guint32 *pixels = g_new(guint32, (gsize)width * height);

  for (gsize y = 0; y < height; y++)
    for (gsize x = 0; x < width; x++)
      pixels[y * width + x] = source[(area->y + y * step) * bitmap->width + area->x + x * step];
  return ds_bitmap_new_take(width, height, (guint8 *)pixels);
}

static void
show_picture(GString *page, const DsAnchor *anchor, DsImageReader *reader)
{
  g_autoptr(DsSelection) selection = ds_selection_new();
  DsImageRef ref;

  ds_selection_set_capture(selection, ds_image_reader_get_capture(reader));
  ds_anchor_select(anchor, selection);
  g_autoptr(DsImage) image =
      ds_selection_get_image(selection, &ref) ? ds_image_reader_read(reader, &ref, NULL) : NULL;
  if (!image)
    return;

  DsDisplay display = ds_display_default(ref.aspect, &image->format);
  ds_anchor_get_display(anchor, &display);
  g_autoptr(DsBitmap) whole = ds_display_convert(image, &display);
  const gboolean marked = anchor->kind != DS_ANCHOR_EVENT;
  const DsRect *area = &anchor->area;
  DsRect shown = {0, 0, (int)image->width, (int)image->height};

  if (marked) {
    shown.width = MAX(area->width, MIN(area->height, shown.height) * 3 / 2);
    shown.width += 2 * MAX(shown.width / 4, LEAST_SURROUNDINGS);
    shown.height = shown.width * 2 / 3;
    surround(&shown.x, &shown.width, area->x + area->width / 2, (int)image->width);
    surround(&shown.y, &shown.height, area->y + area->height / 2, (int)image->height);
  }
  g_autoptr(DsBitmap) part =
      crop(whole, &shown,
           1 + MAX(shown.width / (2 * PICTURE_WIDTH), shown.height / (2 * PICTURE_HEIGHT)));
  const char *title =
      ds_capture_get_resource_title(ds_image_reader_get_capture(reader), ref.resource);

  ds_html(page, "<figure><span class=\"picture %s\">",
          part->width < PICTURE_WIDTH ? "close" : "far");
  ds_html_image(page, part, title);
  ds_html(page, "<svg viewBox=\"%d %d %d %d\">", shown.x, shown.y, shown.width, shown.height);
  if (marked)
    outline(page, area);
  ds_html(page, "</svg></span><figcaption>%s", title);

  DsPixel pixel;
  if (anchor->kind == DS_ANCHOR_PIXEL &&
      ds_image_get_pixel(image, (guint)area->x, (guint)area->y, &pixel)) {
    g_autofree char *value = ds_pixel_to_string(&pixel, &image->format);
    ds_html(page, "<br>%s", value);
  }
  ds_html(page, "</figcaption></figure>");
}

static void
quote_line(GString *page, const DsAnchor *anchor, DsCapture *capture)
{
  g_autoptr(DsValue) state = ds_capture_read_state(capture, anchor->event, NULL);
  const char *source = ds_shader_line_find_source(&anchor->shader, state, NULL);
  g_auto(GStrv) lines = g_strsplit(source ? source : "", "\n", -1);
  const guint wanted = anchor->shader.line, count = g_strv_length(lines);

  if (wanted > count)
    return;
  ds_html(page, "<pre>");
  for (guint line = MAX(wanted, QUOTED_LINES + 1) - QUOTED_LINES;
       line <= MIN(wanted + QUOTED_LINES, count); line++) {
    const char *tag = line == wanted ? "mark" : "span";
    ds_html(page, "<%s>%4u  %s</%s>", tag, line, g_strchomp(lines[line - 1]), tag);
  }
  ds_html(page, "</pre>");
}

static const DsConstant *
find_constant(const DsConstant *parent, const char *path)
{
  const DsConstant *found = NULL;

  for (guint i = 0; !found && i < parent->children->len; i++) {
    const DsConstant *child = parent->children->pdata[i];
    found = g_str_equal(child->path, path) ? child : find_constant(child, path);
  }
  return found;
}

static void
quote_constant(GString *page, const DsAnchor *anchor, DsCapture *capture)
{
  g_autoptr(DsConstant) root = ds_constants_read(capture, anchor->event, NULL);
  const DsConstant *constant = root ? find_constant(root, anchor->constant) : NULL;
  g_autofree char *text = constant ? ds_constant_to_text(constant) : NULL;

  if (text)
    ds_html(page, "<pre><span>%s</span></pre>", g_strchomp(text));
}

static void
say(GString *page, const DsNote *note)
{
  g_autofree char *time = ds_note_format_time(note->created, FALSE);
  g_autofree char *exact = ds_note_format_time(note->created, TRUE);

  ds_html(page,
          "<div class=\"said%s\"><p><b><bdi>%s</bdi></b> <time class=\"dim\" datetime=\"%s\">%s%s"
          "</time></p><p class=\"text\" dir=\"auto\">%s</p></div>\n",
          note->thread != note ? " reply" : "", note->author, exact, time,
          note->versions->len > 1 ? _(" (edited)") : "", note->text);
}

static void
show_thread(GString *page, const DsNote *thread, guint number, DsImageReader *reader)
{
  const DsAnchor *anchor = thread->anchor;
  DsCapture *capture = reader && anchor->capture ? ds_image_reader_get_capture(reader) : NULL;
  const DsEvent *event = capture && anchor->kind != DS_ANCHOR_CAPTURE
                             ? ds_capture_get_event(capture, anchor->event)
                             : NULL;
  g_autofree char *place = ds_anchor_describe(anchor, thread->capture);

  ds_html(
      page,
      "<article class=\"card thread\" id=\"note-%s\"><div><h3><span class=\"count\">%u</span>%s",
      thread->id, number, place);
  if (thread->resolution)
    ds_html(page, "<span class=\"badge resolved\">%s</span>", _("Resolved"));
  ds_html(page, "</h3>");
  if (event) {
    g_autofree char *call = ds_event_describe(event);
    g_autofree char *where = ds_event_dup_place(event);
    ds_html(page, "<p class=\"dim\">%s · %s</p>", where, call);
  }
  if (event && anchor->kind == DS_ANCHOR_LINE)
    quote_line(page, anchor, capture);
  if (event && anchor->kind == DS_ANCHOR_CONSTANT)
    quote_constant(page, anchor, capture);
  say(page, thread);
  for (guint i = 0; i < thread->replies->len; i++)
    say(page, thread->replies->pdata[i]);
  ds_html(page, "</div>");
  if (event && anchor->kind <= DS_ANCHOR_REGION && number <= MAX_PICTURES)
    show_picture(page, anchor, reader);
  ds_html(page, "</article>\n");
}

void
ds_html_notes(GString *page, GPtrArray *threads, DsCapture *capture, const char *heading)
{
  g_autoptr(DsImageReader) reader = capture ? ds_image_reader_new(capture) : NULL;

  ds_html(page, "<h2>%s</h2>\n", heading);
  if (threads->len == 0)
    ds_html(page, "<p class=\"dim\">%s</p>\n", _("No notes"));
  for (guint i = 0; i < threads->len; i++)
    show_thread(page, threads->pdata[i], i + 1, reader);
}
