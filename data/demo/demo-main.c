#include "config.h"

#include <glib/gi18n.h>
#include <locale.h>

#include "data/demo/demo-renderer.h"
#include "data/demo/demo-window.h"

static struct {
  int width, height;
  guint64 frames;
  int fps;
  gboolean offscreen, deterministic;
  DemoFaultSet faults;
  DemoLoadOptions load;
} options = {.width = 960, .height = 540, .load.factor = 1};

static gboolean
parse_size(const char *option, const char *value, gpointer data, GError **error)
{
  g_auto(GStrv) parts = g_strsplit(value, "x", -1);
  guint64 width, height;

  if (g_strv_length(parts) != 2 ||
      !g_ascii_string_to_unsigned(parts[0], 10, 16, 8192, &width, NULL) ||
      !g_ascii_string_to_unsigned(parts[1], 10, 16, 8192, &height, NULL)) {
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                _("“%s” is not a size such as 1280x720, from 16 to 8192 each way"), value);
    return FALSE;
  }
  options.width = width;
  options.height = height;
  return TRUE;
}

static gboolean
parse_frames(const char *option, const char *value, gpointer data, GError **error)
{
  if (g_ascii_string_to_unsigned(value, 10, 1, G_MAXUINT64, &options.frames, NULL))
    return TRUE;
  g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
              _("“%s” is not a number of frames, from 1 up"), value);
  return FALSE;
}

static gboolean
parse_faults(const char *option, const char *value, gpointer data, GError **error)
{
  return demo_faults_parse(value, &options.faults, error);
}

static gboolean
parse_bottleneck(const char *option, const char *value, gpointer data, GError **error)
{
  return demo_load_parse(value, &options.load, error);
}

static gboolean
parse_load(const char *option, const char *value, gpointer data, GError **error)
{
  char *end;

  options.load.factor = g_ascii_strtod(value, &end);
  if (!*end && options.load.factor > 0 && options.load.factor <= 10000)
    return TRUE;
  g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
              _("“%s” is not a factor above 0 and up to 10000"), value);
  return FALSE;
}

static bool
parse_options(int argc, char **argv, GError **error)
{
  const GOptionEntry entries[] = {
      {"size", 0, 0, G_OPTION_ARG_CALLBACK, parse_size, N_("The size in pixels (960x540)"),
       N_("WxH")},
      {"frames", 0, 0, G_OPTION_ARG_CALLBACK, parse_frames, N_("Exit after this many frames"), "N"},
      {"fps", 0, 0, G_OPTION_ARG_INT, &options.fps, N_("Draw at most this many frames a second"),
       "N"},
      {"offscreen", 0, 0, G_OPTION_ARG_NONE, &options.offscreen, N_("Open no window"), NULL},
      {"deterministic", 0, 0, G_OPTION_ARG_NONE, &options.deterministic,
       N_("Advance by 1/30 s a frame, whatever the clock says"), NULL},
      {"fault", 0, 0, G_OPTION_ARG_CALLBACK, parse_faults, N_("Make these mistakes in every frame"),
       N_("NAME[,NAME…]")},
      {"bottleneck", 0, 0, G_OPTION_ARG_CALLBACK, parse_bottleneck,
       N_("Add work that makes this the bottleneck"), N_("NAME")},
      {"expensive-draw", 0, 0, G_OPTION_ARG_NONE, &options.load.expensive_draw,
       N_("Add one small draw that costs more than any other"), NULL},
      {"load", 0, 0, G_OPTION_ARG_CALLBACK, parse_load,
       N_("Multiply the added work, as a real GPU needs (1)"), N_("FACTOR")},
      {0},
  };
  g_autoptr(GOptionContext) context = g_option_context_new(NULL);
  g_autofree char *faults = demo_faults_describe();
  g_autofree char *bottlenecks = demo_load_describe();
  g_autofree char *description = g_strjoin("\n", faults, bottlenecks, NULL);

  g_option_context_set_summary(context, _("Draws an OpenGL ES 3 scene to try Drawscope on."));
  g_option_context_set_description(context, description);
  g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
  if (!g_option_context_parse(context, &argc, &argv, error))
    return false;
  if (argc > 1)
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED, _("Unexpected argument “%s”"),
                argv[1]);
  return argc <= 1;
}

static void
init_translation(void)
{
  g_autofree char *executable = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname(executable ? executable : "");

  setlocale(LC_ALL, "");
  if (g_str_has_suffix(folder, DS_DEMO_DIR)) {
    g_autofree char *prefix = g_strndup(folder, strlen(folder) - strlen(DS_DEMO_DIR));
    g_autofree char *locales = g_build_filename(prefix, DS_LOCALE_DIR, NULL);

    bindtextdomain(GETTEXT_PACKAGE, locales);
  }
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  textdomain(GETTEXT_PACKAGE);
}

int
main(int argc, char **argv)
{
  g_autoptr(GError) error = NULL;
  DemoWindow *window = NULL;
  DemoRenderer *renderer;
  gint64 start;

  init_translation();
  if (parse_options(argc, argv, &error))
    window = demo_window_new(options.width, options.height, options.offscreen, &error);
  if (!window) {
    g_printerr("drawscope-demo: %s\n", error->message);
    return 2;
  }

  renderer = demo_renderer_new(options.faults, &options.load);
  start = g_get_monotonic_time();
  for (guint64 frame = 0; options.frames == 0 || frame < options.frames; frame++) {
    gint64 began = g_get_monotonic_time();
    double time = options.deterministic ? frame / 30.0 : (began - start) / 1e6;
    int width, height;

    demo_window_get_size(window, &width, &height);
    demo_renderer_draw(renderer, width, height, time);
    if (!demo_window_present(window))
      break;
    if (options.fps > 0) {
      gint64 left = began + G_USEC_PER_SEC / options.fps - g_get_monotonic_time();
      g_usleep(MAX(left, 0));
    }
  }
  demo_renderer_free(renderer);
  demo_window_free(window);
  return 0;
}
