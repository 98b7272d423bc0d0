#include "config.h"

#include "remote/host/ds-executable.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <link.h>
#include <sys/xattr.h>

#include "model/ds-error.h"
#include "remote/host/ds-paths.h"
#include "remote/wire/ds-registry.h"

/* The loader splits LD_PRELOAD at these, expands '$', and has no way to quote any of them. */
#define UNSAFE_IN_PRELOAD " :$"

typedef ElfW(Ehdr) ElfHeader;
typedef ElfW(Phdr) ElfSegment;

static char *
search_path(const char *program, const char *folder, char **environment)
{
  const char *list = g_environ_getenv(environment, "PATH");
  g_auto(GStrv) entries = g_strsplit(list ? list : "/bin:/usr/bin", ":", -1);

  for (char **entry = entries; *entry; entry++) {
    g_autofree char *base = g_canonicalize_filename(*entry, folder);
    g_autofree char *path = g_build_filename(base, program, NULL);
    if (g_access(path, X_OK) == 0 && g_file_test(path, G_FILE_TEST_IS_REGULAR))
      return g_steal_pointer(&path);
  }
  return NULL;
}

static char *
locate(const char *program, const char *name, const char *folder, char **environment,
       GError **error)
{
  g_autofree char *path =
      g_path_is_absolute(program) ? g_strdup(program) : g_build_filename(folder, program, NULL);

  if (!strchr(program, '/')) {
    char *found = search_path(program, folder, environment);
    if (!found && g_file_test(path, G_FILE_TEST_IS_REGULAR))
      g_set_error(
          error, DS_ERROR, DS_ERROR_NOT_FOUND,
          _("The program “%s” was not found in PATH; write “./%s” for the one in this folder"),
          name, name);
    else if (!found)
      g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND, _("The program “%s” was not found in PATH"),
                  name);
    return found;
  }

  if (g_access(path, F_OK) != 0)
    g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND, _("The program “%s” was not found: %s"), name,
                g_strerror(errno));
  else if (g_file_test(path, G_FILE_TEST_IS_DIR))
    g_set_error(error, DS_ERROR, DS_ERROR_INVALID, _("“%s” is a folder, not a program"), name);
  else if (g_access(path, X_OK) != 0 || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
    g_set_error(error, DS_ERROR, DS_ERROR_INVALID,
                _("“%s” is not executable: it lacks the permission to be run"), name);
  else
    return g_steal_pointer(&path);
  return NULL;
}

static gboolean
gains_privileges(const char *path)
{
  GStatBuf status;
  if (g_stat(path, &status) != 0)
    return FALSE;
  return ((status.st_mode & S_ISUID) && status.st_uid != getuid()) ||
         ((status.st_mode & S_ISGID) && (status.st_mode & S_IXGRP) && status.st_gid != getgid()) ||
         (getuid() != 0 && getxattr(path, "security.capability", NULL, 0) > 0);
}

static gboolean
is_static(int fd, const ElfHeader *header)
{
  ElfSegment segment;
  for (guint i = 0; i < header->e_phnum; i++)
    if (pread(fd, &segment, sizeof segment, (off_t)(header->e_phoff + i * sizeof segment)) !=
            sizeof segment ||
        segment.p_type == PT_INTERP)
      return FALSE;
  return TRUE;
}

static const char *
architecture_name(const ElfHeader *header)
{
  static const struct {
    guint machine;
    const char *name;
  } names[] = {{EM_386, "x86"},         {EM_X86_64, "x86-64"}, {EM_ARM, "ARM"},
               {EM_AARCH64, "AArch64"}, {EM_RISCV, "RISC-V"},  {EM_PPC64, "PowerPC"}};

  for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
    if (names[i].machine == header->e_machine)
      return names[i].name;
  return _("another architecture");
}

static int
word_size(const ElfHeader *header)
{
  return header->e_ident[EI_CLASS] == ELFCLASS32 ? 32 : 64;
}

static void
check_elf(int fd, const ElfHeader *header, const char *path, const char *name, GError **error)
{
  /* The linker defines this at the header of this executable, which matches the agent. */
  extern const ElfHeader own __asm__("__ehdr_start");
  g_autofree char *base = g_path_get_basename(path);
  gboolean is_loader = g_str_has_prefix(base, "ld-") || g_str_equal(base, "ld.so");

  if (word_size(header) != word_size(&own) || header->e_machine != own.e_machine)
    g_set_error(error, DS_ERROR, DS_ERROR_CANNOT_INSPECT,
                _("“%s” is a %d-bit program for %s, and the agent is %d-bit, for %s: the "
                  "architectures must match"),
                name, word_size(header), architecture_name(header), word_size(&own),
                architecture_name(&own));
  else if (gains_privileges(path))
    g_set_error(error, DS_ERROR, DS_ERROR_CANNOT_INSPECT,
                _("“%s” is set-uid or set-gid, or has capabilities, so the system will not load "
                  "the agent into it; record a plain copy"),
                name);
  else if (!is_loader && is_static(fd, header))
    g_set_error(error, DS_ERROR, DS_ERROR_CANNOT_INSPECT,
                _("“%s” is statically linked, so the agent cannot be loaded into it; if it only "
                  "starts another program, put “env” before it"),
                name);
}

static void
check_script(char *start, const char *name, GError **error)
{
  char *interpreter = g_strchug(start + strlen("#!"));
  interpreter[strcspn(interpreter, " \t\n")] = '\0';
  if (g_path_is_absolute(interpreter) && g_access(interpreter, X_OK) != 0) {
    g_autofree char *shown = g_filename_display_name(interpreter);
    g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND,
                _("“%s” needs the interpreter “%s”, which was not found"), name, shown);
  }
}

gboolean
ds_executable_check(const char *program, const char *folder, char **environment, GError **error)
{
  g_autofree char *name = g_filename_display_name(program);
  g_autofree char *base = g_canonicalize_filename(folder ? folder : ".", NULL);
  GError *cause = NULL;
  union {
    ElfHeader elf;
    char text[256];
  } start = {.text = ""};

  if (folder && !g_file_test(base, G_FILE_TEST_IS_DIR)) {
    g_autofree char *shown = g_filename_display_name(folder);
    g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND, _("The folder “%s” was not found"), shown);
    return FALSE;
  }
  g_autofree char *path = locate(program, name, base, environment, error);
  if (!path)
    return FALSE;

  /* A program that may be run but not read gets the benefit of the doubt. */
  int fd = g_open(path, O_RDONLY | O_CLOEXEC, 0);
  if (fd < 0)
    return TRUE;
  gssize length = read(fd, start.text, sizeof start.text - 1);
  if (length >= (gssize)sizeof(Elf32_Ehdr) && g_str_has_prefix(start.text, ELFMAG))
    check_elf(fd, &start.elf, path, name, &cause);
  else if (g_str_has_prefix(start.text, "#!"))
    check_script(start.text, name, &cause);
  close(fd);

  if (cause)
    g_propagate_error(error, cause);
  return cause == NULL;
}

char *
ds_registry_dup_folder(GError **error)
{
  char folder[DS_REGISTRY_PATH_SIZE];
  if (ds_registry_folder(folder))
    return g_canonicalize_filename(folder, NULL);

  int cause = errno;
  g_autofree char *name = g_filename_display_name(folder);
  g_set_error(error, DS_ERROR, DS_ERROR_FAILED,
              _("Cannot use “%s”, which must be a folder that only you can write to: %s. Set %s to "
                "another"),
              name, g_strerror(cause), DS_ENV_REGISTRY);
  return NULL;
}

/* A link to the agent from a private folder whose path the loader can take. */
static char *
link_to_agent(const char *agent, const char *registry, GError **error)
{
  g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, agent, -1);
  g_autofree char *name = g_strdup_printf("libdrawscope-agent-%.16s.so", digest);
  const char *folders[] = {registry, g_get_user_runtime_dir()};

  for (gsize i = 0; i < G_N_ELEMENTS(folders); i++) {
    g_autofree char *link = g_build_filename(folders[i], name, NULL);
    if (!strpbrk(link, UNSAFE_IN_PRELOAD) && (symlink(agent, link) == 0 || errno == EEXIST))
      return g_steal_pointer(&link);
  }
  g_autofree char *shown = g_filename_display_name(agent);
  g_set_error(error, DS_ERROR, DS_ERROR_FAILED,
              _("Cannot preload “%s”, as its path has a space or a colon. Set %s to a folder that "
                "has neither"),
              shown, DS_ENV_REGISTRY);
  return NULL;
}

gboolean
ds_environment_add_agent(GStrv *environment, GError **error)
{
  const char *token = g_environ_getenv(*environment, DS_ENV_TOKEN);
  if (token && (strlen(token) >= DS_WIRE_TOKEN_SIZE || strchr(token, '\n'))) {
    g_set_error(error, DS_ERROR, DS_ERROR_INVALID,
                _("The token in %s must be one line of at most %d bytes"), DS_ENV_TOKEN,
                DS_WIRE_TOKEN_SIZE - 1);
    return FALSE;
  }

  g_autofree char *registry = ds_registry_dup_folder(error);
  g_autofree char *agent = registry ? ds_path_find(DS_PATH_AGENT, error) : NULL;
  if (!agent)
    return FALSE;
  g_autofree char *entry =
      strpbrk(agent, UNSAFE_IN_PRELOAD) ? link_to_agent(agent, registry, error) : g_strdup(agent);
  if (!entry)
    return FALSE;

  const char *own = g_environ_getenv(*environment, "LD_PRELOAD");
  g_autofree char *preload = own && *own ? g_strjoin(":", own, entry, NULL) : g_strdup(entry);
  *environment = g_environ_setenv(*environment, "LD_PRELOAD", preload, TRUE);
  *environment = g_environ_setenv(*environment, DS_ENV_REGISTRY, registry, TRUE);
  return TRUE;
}
