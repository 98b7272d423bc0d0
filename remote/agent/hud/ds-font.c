#include "remote/agent/hud/ds-font.h"

#include "remote/agent/util/ds-util.h"

#include <stdlib.h>

#define N_GLYPHS ('~' - ' ' + 1)
#define N_SIZES 4
#define DESCENDER 11
#define CURVE_STEPS 6

/* A point is two hexadecimal digits, x and then y. Capitals span y from 0 to 8, small letters from
 * 2 to 8, and descenders reach b. After "~" comes a corner that the pen curves past on its way to
 * the next point. A space lifts the pen. */
// clang-format off
static const char *const strokes[N_GLYPHS] = {
  /*   */ "", "0005 0808", "0002 2022", "2018 4038 0353 0555",
  /* $ */ "4121~0102~0424~4446~472707 2028", "0020220200 4666684846 5018",
  /* & */ "6813~0120~4123~0506~0828~5864", "0002", "20~0204~0628", "00~2224~2608",
  /* * */ "2125 0244 0442", "2327 0545", "17180a", "0535", "0808", "3009",
  /* 0 */ "20~404246~4828~080602~0020", "0220 2028 0848", "01~1020~4042~43350848",
  /* 3 */ "01~1020~4042~4424~4446~4828~1807", "38300646", "40000323~434546~4828~1807",
  /* 6 */ "30~000406~0828~484645~4323~0305", "004018", "24~0402~0020~4042~4424~0406~0828~4846~4424",
  /* 9 */ "18~484442~4020~000203~0525~4543", "0303 0808", "1313 17180a", "420548", "0343 0646",
  /* > */ "024508", "01~1020~4042~4324 2425 2828", "58~0805~0131~6164~66464333~2325~2646",
  /* A */ "083068 1656", "080020~4042~4424 0434~5456~583808", "51~4030~000305~0838~4857",
  /* D */ "080020~505355~582808", "40000848 0434", "400008 0434", "51~4030~000305~0838~585434",
  /* H */ "0008 5058 0454", "0020 1018 0828", "3036~381808", "0008 5005 2458", "000848",
  /* M */ "0800366068", "08005850", "30~606365~6838~080503~0030", "080030~5052~553505",
  /* Q */ "30~606365~6838~080503~0030 4669", "080030~5052~543404 3458",
  /* S */ "51~4030~0002~0324~5456~5828~1807", "0060 3038", "0005~082838~585550", "003860",
  /* W */ "0028416880", "0058 5008", "003460 3438", "00500858", "20000a2a", "0039", "00202a0a",
  /* ^ */ "032043", "0a5a", "0011",
  /* a */ "1222~424448 4525~0506~0828~4846", "0008 04~0222~424446~4828~0806",
  /* c */ "4222~020406~082848", "4048 44~4222~020406~0828~4846", "054544~4222~020406~082848",
  /* f */ "30~101218 0232", "4249~4b2b1b 44~4222~020406~0828~4846", "0008 04~0222~424448",
  /* i */ "0000 0208", "2020 2229~2b0b", "0008 4206 2548", "0007~0818",
  /* m */ "0208 0222~323438 3252~626468", "0208 04~0222~424448", "22~424446~4828~080604~0222",
  /* p */ "020b 04~0222~424446~4828~0806", "424b 44~4222~020406~0828~4846", "0208 05~0232",
  /* s */ "4222~0203~0525~4547~482808", "1016~1838 0232", "0206~0828~4846 4248", "022842",
  /* w */ "0218335862", "0248 4208", "0228 4228~1b0b", "02420848", "30~1012~1505~1518~1a3a",
  /* | */ "000a", "00~2022~2535~2528~2a0a", "05~1325~3745",
};
// clang-format on

typedef struct {
  float x, y;
} Point;

typedef struct {
  DsGlyph *glyph;
  float unit;
  int weight; /* whole pixels that a stem covers */
  float radius;
} Pen;

static int
to_pixels(int units, float unit)
{
  return (int)((float)units * unit + 0.5F);
}

static int
digit(char character)
{
  return character <= '9' ? character - '0' : character - 'a' + 10;
}

static Point
read_point(const Pen *pen, const char **text)
{
  float centre = 1 + (float)pen->weight / 2;
  const char *at = *text;
  *text += 2;
  return (Point){(float)to_pixels(digit(at[0]), pen->unit) + centre,
                 (float)to_pixels(digit(at[1]), pen->unit) + centre};
}

static void
draw_line(const Pen *pen, Point from, Point to)
{
  DsGlyph *glyph = pen->glyph;
  float dx = to.x - from.x, dy = to.y - from.y, squared = dx * dx + dy * dy;

  for (int y = 0; y < glyph->height; y++) {
    for (int x = 0; x < glyph->width; x++) {
      float px = (float)x + 0.5F - from.x, py = (float)y + 0.5F - from.y;
      float along = squared > 0 ? (px * dx + py * dy) / squared : 0;
      along = DS_MAX(0, DS_MIN(along, 1));
      px -= along * dx;
      py -= along * dy;
      float ink = pen->radius + 0.5F - __builtin_sqrtf(px * px + py * py);
      uint8_t level = (uint8_t)(255 * DS_MAX(0, DS_MIN(ink, 1)));
      uint8_t *pixel = &glyph->coverage[y * glyph->width + x];
      *pixel = DS_MAX(*pixel, level);
    }
  }
}

static void
draw_curve(const Pen *pen, Point from, Point corner, Point to)
{
  Point last = from;
  for (int step = 1; step <= CURVE_STEPS; step++) {
    float t = (float)step / CURVE_STEPS, s = 1 - t;
    Point next = {s * s * from.x + 2 * s * t * corner.x + t * t * to.x,
                  s * s * from.y + 2 * s * t * corner.y + t * t * to.y};
    draw_line(pen, last, next);
    last = next;
  }
}

static void
draw_strokes(const Pen *pen, const char *text)
{
  while (*text) {
    Point at = read_point(pen, &text);
    while (*text && *text != ' ') {
      bool curved = *text == '~';
      text += curved;
      Point corner = read_point(pen, &text);
      Point to = curved ? read_point(pen, &text) : corner;
      if (curved)
        draw_curve(pen, at, corner, to);
      else
        draw_line(pen, at, to);
      at = to;
    }
    text += *text == ' ';
  }
}

static int
widest_point(const char *text)
{
  int widest = *text ? 0 : 1;
  for (; *text; text += 2) {
    text += *text == ' ' || *text == '~';
    widest = DS_MAX(widest, digit(*text));
  }
  return widest;
}

static void
render(DsGlyph *glyph, const char *text, float unit)
{
  int weight = DS_MAX(to_pixels(1, unit), 1);
  int width = to_pixels(widest_point(text), unit) + weight;
  *glyph = (DsGlyph){.width = width + 2,
                     .height = to_pixels(DESCENDER, unit) + weight + 2,
                     .advance = width + (int)(unit * 1.5F + 0.5F)};
  glyph->coverage = calloc((size_t)glyph->width, (size_t)glyph->height);
  if (glyph->coverage)
    draw_strokes(&(Pen){glyph, unit, weight, (float)weight / 2 + 0.08F}, text);
  else
    glyph->height = 0;
}

const DsGlyph *
ds_font_glyph(char character, float unit)
{
  static struct {
    float unit;
    DsGlyph glyphs[N_GLYPHS];
  } sizes[N_SIZES];
  static size_t oldest;

  size_t size = 0;
  while (size < N_SIZES && sizes[size].unit != unit)
    size++;
  if (size == N_SIZES) {
    size = oldest++ % N_SIZES;
    sizes[size].unit = unit;
    for (size_t i = 0; i < N_GLYPHS; i++) {
      free(sizes[size].glyphs[i].coverage);
      sizes[size].glyphs[i].coverage = NULL;
    }
  }

  int index = (character >= ' ' && character <= '~' ? character : '?') - ' ';
  DsGlyph *glyph = &sizes[size].glyphs[index];
  if (!glyph->coverage)
    render(glyph, strokes[index], unit);
  return glyph;
}
