#include "app/cli/ds-cli-prompter.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <termios.h>

#include "app/cli/ds-cli.h"

#define MAX_ANSWER 4096

#define DS_TYPE_CLI_PROMPTER (ds_cli_prompter_get_type())
G_DECLARE_FINAL_TYPE(DsCliPrompter, ds_cli_prompter, DS, CLI_PROMPTER, GObject)

struct _DsCliPrompter {
  GObject parent;
  int terminal; /* -1 to use SSH_ASKPASS */
};

static void prompter_init(DsPrompterInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE(DsCliPrompter, ds_cli_prompter, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(DS_TYPE_PROMPTER, prompter_init))

static int prompting;

static char *
read_line(int terminal, cc_t interrupt, GCancellable *cancellable)
{
  GPollFD polled[2] = {{terminal, G_IO_IN, 0}, {-1, 0, 0}};
  gboolean watched = g_cancellable_make_pollfd(cancellable, &polled[1]);
  g_autoptr(DsSecret) line = g_malloc0(MAX_ANSWER + 1);
  gssize size = 0;

  while (g_poll(polled, 2, -1) < 0 && errno == EINTR)
    continue;
  if (!g_cancellable_is_cancelled(cancellable))
    size = read(terminal, line, MAX_ANSWER);
  if (watched)
    g_cancellable_release_fd(cancellable);
  if (size <= 0 || (cc_t)line[size - 1] == interrupt)
    return NULL;
  line[strcspn(line, "\n")] = '\0';
  return g_steal_pointer(&line);
}

/* Ctrl+C ends the line instead of the process, which would leave the terminal with no echo. */
static char *
prompt_for_line(int terminal, const char *prompt, gboolean echo, GCancellable *cancellable)
{
  struct termios before = {0};

  tcgetattr(terminal, &before);
  struct termios during = before;
  during.c_lflag = (during.c_lflag | ICANON) & ~(tcflag_t)(ISIG | (echo ? 0 : ECHO));
  during.c_cc[VEOL] = during.c_cc[VINTR];
  tcsetattr(terminal, TCSANOW, &during);
  dprintf(terminal, "%s ", prompt);
  char *line = read_line(terminal, before.c_cc[VINTR], cancellable);
  tcsetattr(terminal, TCSANOW, &before);
  if (!echo || !line)
    dprintf(terminal, "\n");
  return line;
}

static char *
confirm(int terminal, const char *question, GCancellable *cancellable)
{
  g_autofree char *prompt = g_strdup_printf("%s (%s/%s)", question, _("yes"), _("no"));

  for (;;) {
    g_autofree char *answer = prompt_for_line(terminal, prompt, TRUE, cancellable);
    if (!answer || !*g_strstrip(answer) || g_ascii_strcasecmp(answer, _("no")) == 0 ||
        g_ascii_strcasecmp(answer, "no") == 0)
      return NULL;
    if (g_ascii_strcasecmp(answer, _("yes")) == 0 || g_ascii_strcasecmp(answer, "yes") == 0)
      return g_steal_pointer(&answer);
  }
}

static char *
ask_through_program(const DsQuestion *question, GCancellable *cancellable)
{
  gboolean trust = question->kind == DS_QUESTION_TRUST;
  g_autofree char *text = g_strchug(g_strconcat(question->details ? question->details : "", "\n",
                                                question->prompt, trust ? " (yes/no)" : "", NULL));
  g_autoptr(GSubprocess) program =
      g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE, NULL, g_getenv("SSH_ASKPASS"), text, NULL);
  g_autoptr(DsSecret) answer = NULL;

  if (!program)
    return NULL;
  if (!g_subprocess_communicate_utf8(program, NULL, cancellable, &answer, NULL, NULL)) {
    g_subprocess_force_exit(program);
    return NULL;
  }
  answer[strcspn(answer, "\r\n")] = '\0';
  return g_subprocess_get_successful(program) && (!trust || g_ascii_strcasecmp(answer, "yes") == 0)
             ? g_steal_pointer(&answer)
             : NULL;
}

static char *
ask(DsPrompter *prompter, const DsQuestion *question, GCancellable *cancellable)
{
  int terminal = DS_CLI_PROMPTER(prompter)->terminal;
  if (terminal < 0)
    return ask_through_program(question, cancellable);

  g_autofree char *details = question->details ? ds_cli_escape(question->details, TRUE) : NULL;
  g_autofree char *prompt = ds_cli_escape(question->prompt, FALSE);

  g_atomic_int_inc(&prompting);
  dprintf(terminal, "\r\033[K");
  if (details)
    dprintf(terminal, "%s\n", details);
  char *answer =
      question->kind == DS_QUESTION_TRUST
          ? confirm(terminal, prompt, cancellable)
          : prompt_for_line(terminal, prompt, question->kind == DS_QUESTION_TEXT, cancellable);
  g_atomic_int_add(&prompting, -1);
  return answer;
}

gboolean
ds_cli_is_prompting(void)
{
  return g_atomic_int_get(&prompting) > 0;
}

static void
prompter_init(DsPrompterInterface *iface)
{
  iface->ask = ask;
}

static void
ds_cli_prompter_finalize(GObject *object)
{
  if (DS_CLI_PROMPTER(object)->terminal >= 0)
    close(DS_CLI_PROMPTER(object)->terminal);
  G_OBJECT_CLASS(ds_cli_prompter_parent_class)->finalize(object);
}

static void
ds_cli_prompter_class_init(DsCliPrompterClass *class)
{
  G_OBJECT_CLASS(class)->finalize = ds_cli_prompter_finalize;
}

static void
ds_cli_prompter_init(DsCliPrompter *self)
{
}

DsPrompter *
ds_cli_prompter_new(void)
{
  const char *program = g_getenv("SSH_ASKPASS"), *rule = g_getenv("SSH_ASKPASS_REQUIRE");
  gboolean has_program = program && *program && g_strcmp0(rule, "never") != 0;
  gboolean preferred =
      has_program && (g_strcmp0(rule, "force") == 0 || g_strcmp0(rule, "prefer") == 0);
  int terminal = preferred ? -1 : open("/dev/tty", O_RDWR | O_CLOEXEC);
  if (terminal < 0 && !has_program)
    return NULL;

  DsCliPrompter *self = g_object_new(DS_TYPE_CLI_PROMPTER, NULL);
  self->terminal = terminal;
  return DS_PROMPTER(self);
}
