/* Getting a launch ready on another machine: the program, the agent that suits it, its environment.
 */
#include "config.h"

#include "remote/host/machine/ds-shell-private.h"

#include <elf.h>
#include <glib/gi18n-lib.h>

#include "model/ds-error.h"
#include "remote/host/ds-paths.h"

#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"

/* For $1, prints a verdict, the kernel's architecture, and the start of the program's ELF header,
 * or of the shell's if it is a script. */
static const char examine[] =
    "ds_path=\n"
    "case $1 in\n"
    "  */*) [ -e \"$1\" ] && ds_path=$1 ;;\n"
    "  *) IFS=:; set -f\n"
    "     for ds_dir in $PATH; do\n"
    "       [ -f \"${ds_dir:-.}/$1\" ] && [ -x \"${ds_dir:-.}/$1\" ] && ds_path=${ds_dir:-.}/$1 && "
    "break\n"
    "     done; unset IFS ;;\n"
    "esac\n"
    "if [ -z \"$ds_path\" ]; then echo missing\n"
    "elif [ ! -f \"$ds_path\" ] || [ ! -x \"$ds_path\" ]; then echo inert\n"
    "elif [ -u \"$ds_path\" ] && [ ! -O \"$ds_path\" ]; then echo privileged\n"
    "elif [ -g \"$ds_path\" ] && [ ! -G \"$ds_path\" ]; then echo privileged\n"
    "else echo fit; fi\n"
    "uname -m\n"
    "[ -f \"$ds_path\" ] && case $(head -c 4 <\"$ds_path\") in ?ELF) ;; *) ds_path=/proc/$$/exe ;; "
    "esac &&\n"
    "  head -c 20 <\"$ds_path\"";

/* Prints the first folder that the loader can take a library from: /tmp is often mounted noexec. */
static const char choose_folder[] =
    "for ds_dir in \"$ds_registry\" \"${XDG_CACHE_HOME:-$HOME/.cache}/drawscope\" \\\n"
    "    ${XDG_RUNTIME_DIR:+\"$XDG_RUNTIME_DIR/drawscope\"}; do\n"
    "  case $ds_dir in *[:\\ ]* | [!/]*) continue ;; esac\n"
    "  ds_file=$ds_dir/$$.test\n"
    "  mkdir -p \"$ds_dir\" && [ -O \"$ds_dir\" ] && echo exit >\"$ds_file\" &&\n"
    "    chmod 700 \"$ds_file\" && \"$ds_file\"\n"
    "  ds_status=$?\n"
    "  rm -f \"$ds_file\"\n"
    "  [ $ds_status = 0 ] && printf %s \"$ds_dir\" && break\n"
    "done";

/* A login has no display of its own, so it takes the machine's: $1 if that is there, or its first.
 */
static const char find_display[] =
    "if [ -z \"${DISPLAY+x}${WAYLAND_DISPLAY+x}\" ]; then\n"
    "  for ds_file in \"/tmp/.X11-unix/X$1\" /tmp/.X11-unix/X*; do\n"
    "    [ -S \"$ds_file\" ] && export DISPLAY=\":${ds_file##*X}\" && break\n"
    "  done\n"
    "  for ds_file in \"$XDG_RUNTIME_DIR\"/wayland-*; do\n"
    "    [ -S \"$ds_file\" ] && export WAYLAND_DISPLAY=\"${ds_file##*/}\" && break\n"
    "  done\n"
    "fi\n"
    "for ds_file in \"$XDG_RUNTIME_DIR\"/.mutter-Xwaylandauth.* "
    "\"$XDG_RUNTIME_DIR\"/gdm/Xauthority \\\n"
    "    \"$XDG_RUNTIME_DIR\"/xauth_*; do\n"
    "  [ -z \"$XAUTHORITY\" ] && [ -f \"$ds_file\" ] && export XAUTHORITY=\"$ds_file\"\n"
    "done\n";

/* As g_shell_quote(), but "~/" is the home folder there. */
static char *
quote_path(const char *path)
{
  if (!g_str_equal(path, "~") && !g_str_has_prefix(path, "~/"))
    return g_shell_quote(path);
  g_autofree char *rest = g_shell_quote(path + 1);
  return g_strconcat("\"$HOME\"", rest, NULL);
}

static gboolean
add_variable(GString *commands, const char *entry, GError **error)
{
  gsize length = strspn(entry, NAME_CHARACTERS);

  if (entry[length] != '=' || g_ascii_isdigit(*entry)) {
    g_autofree char *name = g_utf8_make_valid(entry, (gssize)strcspn(entry, "="));
    g_set_error(error, DS_ERROR, DS_ERROR_INVALID,
                _("A shell cannot set “%s”: a variable’s name has only letters, digits and “_”"),
                name);
    return FALSE;
  }
  g_autofree char *quoted = g_shell_quote(entry);
  g_string_append_printf(commands, "export %s\n", quoted);
  return TRUE;
}

/* The agent's settings follow the user, but not those that are about this machine. */
static gboolean
add_environment(GString *commands, const DsCommandLine *command, GError **error)
{
  static const char *const kept[] = {DS_ENV_REGISTRY, DS_ENV_TOKEN, DS_ENV_LISTEN, DS_ENV_LAUNCH,
                                     NULL};
  g_auto(GStrv) names = g_listenv();

  for (GStrv name = names; *name; name++) {
    if (!g_str_has_prefix(*name, "DRAWSCOPE_") || g_strv_contains(kept, *name))
      continue;
    g_autofree char *entry = g_strconcat(*name, "=", g_getenv(*name), NULL);
    add_variable(commands, entry, NULL);
  }
  for (const char *const *entry = command->environment; entry && *entry; entry++)
    if (!add_variable(commands, *entry, error))
      return FALSE;
  return TRUE;
}

/* The kernel's word is not enough: many boards run 32-bit programs on a 64-bit kernel. */
static const char *
name_architecture(const guint8 *header, gsize size, const char *kernel)
{
  if (size < offsetof(Elf32_Ehdr, e_version) || memcmp(header, ELFMAG, SELFMAG) != 0)
    return kernel;
  const guint8 *machine = header + offsetof(Elf32_Ehdr, e_machine);
  switch (machine[0] | machine[1] << 8) {
  case EM_X86_64:
    return "x86_64";
  case EM_386:
    return "i686";
  case EM_AARCH64:
    return "aarch64";
  case EM_ARM:
    return "armv7l";
  default:
    return kernel;
  }
}

/* Returns the path, on this machine, of the agent for the program. */
static char *
examine_program(DsScript *script, const char *where, const DsCommandLine *command,
                const char *setting, GError **error)
{
  g_autofree char *program = quote_path(command->argv[0]);
  g_autofree char *name = g_filename_display_name(command->argv[0]);
  g_autoptr(GString) answer =
      ds_script_run(script, error, "(%sset -- %s\n%s)", setting, program, examine);
  if (!answer)
    return NULL;

  g_auto(GStrv) lines = g_strsplit(answer->str, "\n", 3);
  if (g_strv_length(lines) < 3) {
    g_autofree char *folder = g_filename_display_name(command->folder ? command->folder : "~");
    g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND, _("The folder “%s” was not found at %s"),
                folder, where);
  } else if (g_str_equal(lines[0], "missing")) {
    g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND, _("“%s” was not found at %s"), name, where);
  } else if (g_str_equal(lines[0], "inert")) {
    g_set_error(error, DS_ERROR, DS_ERROR_INVALID, _("“%s” at %s is not an executable file"), name,
                where);
  } else if (g_str_equal(lines[0], "privileged")) {
    g_set_error(error, DS_ERROR, DS_ERROR_CANNOT_INSPECT,
                _("“%s” at %s is setuid or setgid, so it would not load the agent"), name, where);
  } else {
    gsize start = strlen(lines[0]) + strlen(lines[1]) + 2;
    g_autofree char *kernel = g_utf8_make_valid(lines[1], -1);
    return ds_find_agent_for(
        name_architecture((const guint8 *)answer->str + start, answer->len - start, kernel), error);
  }
  return NULL;
}

/* Under another name at first, so that a file with the final name is whole. */
static gboolean
upload(DsShellMachine *machine, GBytes *contents, const char *path, GCancellable *cancellable,
       GError **error)
{
  DsShell *shell = ds_shell_machine_get_shell(machine);
  DsShellInterface *iface = DS_SHELL_GET_IFACE(shell);
  g_autofree char *draft = g_strdup_printf("%s.%08x.part", path, g_random_int());
  g_autoptr(DsScript) script = NULL;
  g_autoptr(GError) cause = NULL;

  if (!iface->upload || !iface->upload(shell, contents, draft, cancellable, NULL)) {
    script = ds_shell_machine_open_script(machine, cancellable, error);
    if (!script)
      return FALSE;
    ds_script_upload(script, contents, draft, &cause);
    g_clear_pointer(&script, ds_script_free);
  }

  g_autofree char *from = g_shell_quote(draft), *to = g_shell_quote(path);
  script = ds_shell_machine_open_script(machine, cancellable, error);
  g_autoptr(GString) failed =
      script ? ds_script_run(script, error,
                             "[ $(wc -c <%s) = %zu ] && chmod 500 %s && mv -f %s %s || { rm -f %s; "
                             "echo failed; }",
                             from, g_bytes_get_size(contents), from, from, to, from)
             : NULL;
  if (failed && failed->len > 0) {
    g_autofree char *shown = g_filename_display_name(path);
    g_set_error(error, DS_ERROR, DS_ERROR_FAILED, _("Could not write the agent to “%s” at %s: %s"),
                shown, ds_machine_get_address(DS_MACHINE(machine))->text,
                g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_TIMED_OUT) ? _("the transfer stalled")
                                                                         : _("is its disk full?"));
  }
  return failed && failed->len == 0;
}

/* Returns the path there. It is named for its contents, so a running program's is never replaced.
 */
static char *
install_agent(DsShellMachine *machine, DsScript *taken, const char *agent,
              GCancellable *cancellable, GError **error)
{
  g_autoptr(DsScript) script = taken;
  g_autoptr(GMappedFile) file = g_mapped_file_new(agent, FALSE, error);
  g_autoptr(GString) folder = file ? ds_script_run(script, error, "%s", choose_folder) : NULL;
  if (!folder)
    return NULL;
  if (folder->len == 0) {
    g_set_error(error, DS_ERROR, DS_ERROR_FAILED,
                _("No folder at %s can hold the agent. Set %s there to one that allows execution, "
                  "with no space or colon in its path"),
                ds_machine_get_address(DS_MACHINE(machine))->text, DS_ENV_REGISTRY);
    return NULL;
  }

  g_autoptr(GBytes) contents = g_mapped_file_get_bytes(file);
  g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, contents);
  g_autofree char *path = g_strdup_printf("%s/libdrawscope-agent-%.16s.so", folder->str, digest);
  g_autofree char *quoted = g_shell_quote(path);
  g_autoptr(GString) found = ds_script_run(script, error, "[ $(wc -c <%s) = %zu ] && echo yes",
                                           quoted, g_bytes_get_size(contents));

  /* A server may allow only one session at a time. */
  g_clear_pointer(&script, ds_script_free);
  return found && (found->len > 0 || upload(machine, contents, path, cancellable, error))
             ? g_steal_pointer(&path)
             : NULL;
}

char *
ds_shell_prepare_launch(DsShellMachine *machine, const DsCommandLine *command,
                        GCancellable *cancellable, GError **error)
{
  const char *where = ds_machine_get_address(DS_MACHINE(machine))->text;
  g_autoptr(GString) commands = g_string_new(NULL);

  if (command->folder && *command->folder) {
    g_autofree char *folder = quote_path(command->folder);
    g_string_append_printf(commands, "cd -- %s >/dev/null || exit 127\n", folder);
  }
  if (!add_environment(commands, command, error))
    return NULL;

  g_autoptr(DsScript) script = ds_shell_machine_open_script(machine, cancellable, error);
  g_autofree char *agent =
      script ? examine_program(script, where, command, commands->str, error) : NULL;
  g_autofree char *installed =
      agent ? install_agent(machine, g_steal_pointer(&script), agent, cancellable, error) : NULL;
  if (!installed)
    return NULL;

  const char *display = g_getenv("DISPLAY");
  g_autofree char *preload = g_shell_quote(installed);
  g_string_append_printf(commands,
                         "set -- %u\n%sexport " DS_ENV_REGISTRY "=\"$ds_registry\" "
                         "LD_PRELOAD=\"${LD_PRELOAD:+$LD_PRELOAD:}\"%s\nexec",
                         display && *display == ':' ? (guint)g_ascii_strtoull(display + 1, NULL, 10)
                                                    : 0,
                         find_display, preload);
  for (guint i = 0; command->argv[i]; i++) {
    g_autofree char *word = i ? g_shell_quote(command->argv[i]) : quote_path(command->argv[i]);
    g_string_append_printf(commands, " %s", word);
  }
  return g_string_free(g_steal_pointer(&commands), FALSE);
}
