/* Runs one case: gl-cases CASE [--api gl2.1|core4.5|es3.2] [--window SYSTEM] [--argument WORD] */
#include <getopt.h>
#include <unistd.h>

#include "tests/programs/harness/harness.h"

Options options = {.core = true, .version = 45, .window = "pbuffer", .argument = ""};
static Case *cases;

void
case_add(Case *entry)
{
  entry->next = cases;
  cases = entry;
}

void
fail(const char *file, int line, const char *what)
{
  fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
  _exit(3);
}

bool
argument_is(const char *word)
{
  return strcmp(options.argument, word) == 0;
}

bool
at_least(int gl, int es)
{
  int needed = options.es ? es : gl;
  return needed != 0 && options.version >= needed;
}

static void
parse_api(const char *api)
{
  size_t length = strlen(api);
  require(length >= 5);
  options.es = api[0] == 'e';
  options.core = api[0] == 'c';
  options.version = 10 * (api[length - 3] - '0') + api[length - 1] - '0';
}

static void
parse_options(int argc, char **argv)
{
  static const struct option known[] = {
      {"api", required_argument, NULL, 'a'},      {"window", required_argument, NULL, 'w'},
      {"argument", required_argument, NULL, 'x'}, {"multisample", no_argument, NULL, 'm'},
      {"no-callback", no_argument, NULL, 'n'},    {0},
  };
  for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1;) {
    require(option != '?');
    if (option == 'a')
      parse_api(optarg);
    else if (option == 'w')
      options.window = optarg;
    else if (option == 'x')
      options.argument = optarg;
    else if (option == 'm')
      options.samples = 4;
    else
      options.no_callback = true;
  }
}

int
main(int argc, char **argv)
{
  parse_options(argc, argv);
  const Case *chosen = cases;
  while (chosen && (optind >= argc || strcmp(chosen->name, argv[optind]) != 0))
    chosen = chosen->next;
  if (!chosen) {
    fputs("Name one of these cases:\n", stderr);
    for (const Case *entry = cases; entry; entry = entry->next)
      fprintf(stderr, "  %s\n", entry->name);
    return 2;
  }

  context_bind(context_new(NULL));
  report("version %s", glGetString(GL_VERSION));
  clear();
  chosen->run();
  if (!options.no_final_present)
    present();
  report_window_system();
  report_errors();
  report_state();
  report_image();
  return 0;
}
