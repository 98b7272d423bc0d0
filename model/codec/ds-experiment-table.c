#include "model/codec/ds-experiment-table.h"

#include <string.h>

/* Marks text for the host to translate. */
#define N_(text) text

#define STAGES DS_EXPERIMENT_GROUP_STAGES
#define BANDWIDTH DS_EXPERIMENT_GROUP_BANDWIDTH
#define VIEWS DS_EXPERIMENT_GROUP_VIEWS
#define DEVICE DS_EXPERIMENT_GROUP_DEVICE
#define ROW(name, id_, group_, title_, description_, ...)                                          \
  [DS_EXPERIMENT_##name] = {                                                                       \
      .id = id_, .group = group_, .title = title_, .description = description_, __VA_ARGS__}
#define TAKES(kind, example_) .argument = DS_ARGUMENT_##kind, .example = example_

const char *const ds_experiment_group_titles[DS_N_EXPERIMENT_GROUPS] = {
    N_("Pipeline Stages"), N_("Bandwidth"), N_("Views"), N_("Weaker Device")};

const DsExperimentRow ds_experiment_table[DS_N_EXPERIMENTS] = {
    ROW(TEXTURES_2X2, "textures-2x2", STAGES, N_("2x2 textures"),
        N_("Samples tiny textures in place of the program's. A gain points to texture bandwidth."),
        .hot_key = "Ctrl+T"),
    ROW(FLAT_SHADER, "flat-shader", STAGES, N_("Flat fragment shader"),
        N_("Shades with one colour, in all programs or those of one GLSL version. A gain points to "
           "fragment shaders or their textures."),
        TAKES(GLSL, "330"), .hot_key = "Ctrl+0"),
    ROW(SCISSOR_1X1, "scissor-1x1", STAGES, N_("1x1 scissor"),
        N_("Clips every draw to one pixel, which leaves the cost of the vertex stage."),
        .hot_key = "Ctrl+V"),
    ROW(NULL_DRAWS, "null-draws", STAGES, N_("Null draws"),
        N_("Drops every draw and dispatch, as if the GPU were infinitely fast."),
        .hot_key = "Ctrl+N"),
    ROW(ONE_PRIMITIVE, "one-primitive", STAGES, N_("One primitive per draw"),
        N_("Cuts each draw to its first primitive, which leaves the cost of the calls."),
        .hot_key = "Ctrl+G"),
    ROW(NO_BLEND, "no-blend", STAGES, N_("Blending off"),
        N_("Draws without blending. A gain points to framebuffer bandwidth."), .hot_key = "Ctrl+B"),
    ROW(NO_VSYNC, "no-vsync", STAGES, N_("Vsync off"),
        N_("Presents without waiting for the display."), .hot_key = "Ctrl+Y"),
    ROW(NO_UPLOADS, "no-uploads", STAGES, N_("Uploads skipped"),
        N_("Drops updates of textures and vertex buffers that already have contents."),
        .hot_key = "Ctrl+U"),
    ROW(PLAIN_FILTERING, "plain-filtering", STAGES, N_("Plain texture filtering"),
        N_("Samples the nearest texel of the nearest mip level, with no anisotropy."),
        .hot_key = "Ctrl+L"),
    ROW(COLOR_16BIT, "color-16bit", BANDWIDTH, N_("16-bit colour targets"),
        N_("Gives 32-bit colour targets 16 bits a pixel. A gain points to framebuffer bandwidth."),
        .launch_only = true),
    ROW(WIDE_VERTICES, "wide-vertices", BANDWIDTH, N_("Wider vertex formats"),
        N_("Fetches each attribute as four floats. A loss points to vertex-fetch bandwidth."),
        .hot_key = "Ctrl+X"),
    ROW(WIREFRAME, "wireframe", VIEWS, N_("Wireframe"), N_("Draws the edges of triangles."),
        .hot_key = "Ctrl+W"),
    ROW(OVERDRAW, "overdraw", VIEWS, N_("Depth complexity"),
        N_("Shows how many fragments land on each pixel, hidden or not."), .hot_key = "Ctrl+D",
        .recolors = true),
    ROW(PROGRAM_COLORS, "program-colors", VIEWS, N_("Colour by program"),
        N_("Gives each shader program a colour."), .hot_key = "Ctrl+P", .recolors = true),
    ROW(VERSION_COLORS, "version-colors", VIEWS, N_("Colour by GLSL version"),
        N_("Gives each GLSL version a colour."), .hot_key = "Ctrl+S", .recolors = true),
    ROW(HIDE_PROGRAM, "hide-program", VIEWS, N_("Hide a program"),
        N_("Leaves out the draws of one shader program."), TAKES(PROGRAM, "3")),
    ROW(HIGHLIGHT_PROGRAM, "highlight-program", VIEWS, N_("Highlight a program"),
        N_("Shows the draws of one shader program in magenta."), TAKES(PROGRAM, "3")),
    ROW(GL_VERSION, "gl-version", DEVICE, N_("Lower GL version"),
        N_("Reports at most this version of OpenGL or OpenGL ES, and refuses later contexts."),
        TAKES(GL_VERSION, "3.0"), .launch_only = true),
    ROW(HIDE_EXTENSIONS, "hide-extensions", DEVICE, N_("Hidden extensions"),
        N_("Leaves these GL extensions out of the list."),
        TAKES(EXTENSIONS, "GL_KHR_debug+GL_NV_*"), .launch_only = true),
    ROW(MAX_TEXTURE_SIZE, "max-texture-size", DEVICE, N_("Maximum texture size"),
        N_("Reports this limit in pixels, and refuses larger images."), TAKES(PIXELS, "2048"),
        .launch_only = true),
    ROW(MEMORY_BUDGET, "memory-budget", DEVICE, N_("Video-memory budget"),
        N_("Reports this many MiB, and refuses storage beyond it with GL_OUT_OF_MEMORY."),
        TAKES(MEBIBYTES, "256"), .launch_only = true),
    ROW(SLOW_GPU, "slow-gpu", DEVICE, N_("Slower GPU"),
        N_("Makes the GPU's work take this many times as long."), TAKES(FACTOR, "2")),
};

int
ds_experiment_find(const char *id, size_t length)
{
  for (int i = 0; i < DS_N_EXPERIMENTS; i++)
    if (strlen(ds_experiment_table[i].id) == length &&
        memcmp(ds_experiment_table[i].id, id, length) == 0)
      return i;
  return -1;
}

static size_t
count_digits(const char *text)
{
  return strspn(text, "0123456789");
}

double
ds_experiment_number(const char *argument)
{
  size_t whole = count_digits(argument);
  size_t fraction = argument[whole] == '.' ? count_digits(argument + whole + 1) : 0;
  if (!whole || argument[whole + (fraction ? fraction + 1 : 0)] || whole + fraction > 15)
    return -1;

  double value = 0, divisor = 1;
  for (const char *at = argument; *at; at++)
    if (*at != '.')
      value = value * 10 + (*at - '0');
  while (fraction--)
    divisor *= 10;
  return value / divisor;
}

static bool
is_whole(const char *text, double least, double most)
{
  double value = ds_experiment_number(text);
  return !strchr(text, '.') && value >= least && value <= most;
}

static bool
is_glsl(const char *text)
{
  if (text[0] == '@')
    return is_whole(text + 1, 1, 9);
  return !*text || strcmp(text, "fixed") == 0 ||
         (count_digits(text) == 3 && text[0] != '0' && (!text[3] || strcmp(text + 3, "es") == 0));
}

static bool
is_extension_list(const char *text)
{
  for (;; text++) {
    size_t length = strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_");
    length += text[length] == '*';
    text += length;
    if (!length || *text != '+')
      return length && !*text;
  }
}

static const char *
check_argument(DsExperimentArgument kind, const char *text)
{
  double number = ds_experiment_number(text);
  switch (kind) {
  case DS_ARGUMENT_NONE:
    return *text ? N_("It takes no value.") : NULL;
  case DS_ARGUMENT_GLSL:
    return is_glsl(text) ? NULL : N_("Its value is a GLSL version, such as 330, 300es or fixed.");
  case DS_ARGUMENT_PROGRAM:
    return is_whole(text, 0, 4294967295.0)
               ? NULL
               : N_("It needs the number of a program, or 0 for the fixed-function pipeline.");
  case DS_ARGUMENT_GL_VERSION:
    return strlen(text) == 3 && text[1] == '.' && number >= 1 && number < 5
               ? NULL
               : N_("It needs a version, such as 3.0.");
  case DS_ARGUMENT_EXTENSIONS:
    return is_extension_list(text)
               ? NULL
               : N_("It needs names of extensions with + between, such as GL_KHR_debug+GL_NV_*.");
  case DS_ARGUMENT_PIXELS:
    return is_whole(text, 64, 65536) ? NULL : N_("It needs a size from 64 to 65536 pixels.");
  case DS_ARGUMENT_MEBIBYTES:
    return is_whole(text, 1, 1048576) ? NULL : N_("It needs a size from 1 to 1048576 MiB.");
  case DS_ARGUMENT_FACTOR:
    return number >= 1 && number <= 100 ? NULL : N_("It needs a factor from 1 to 100.");
  }
  return NULL;
}

const char *
ds_experiment_parse(const char *text, size_t length, DsExperimentChoice *choice)
{
  const char *equals = memchr(text, '=', length);
  size_t id_length = equals ? (size_t)(equals - text) : length;
  size_t argument_length = equals ? length - id_length - 1 : 0;
  int found = ds_experiment_find(text, id_length);
  if (found < 0)
    return N_("There is no such experiment.");
  if (argument_length >= sizeof choice->argument)
    return N_("Its value is too long.");

  choice->experiment = (DsExperiment)found;
  memcpy(choice->argument, text + length - argument_length, argument_length);
  choice->argument[argument_length] = '\0';
  return check_argument(ds_experiment_table[found].argument, choice->argument);
}
