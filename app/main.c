#include "config.h"

#include <glib/gi18n.h>
#include <locale.h>
#include <malloc.h>

#include "app/ds-application.h"
#include "remote/host/ds-paths.h"

#ifdef __GLIBC__
#define TRIM_SECONDS 15

static gboolean
trim_heaps(gpointer unused)
{
  malloc_trim(0);
  return G_SOURCE_CONTINUE;
}
#endif

static void
tune_malloc(void)
{
#ifdef __GLIBC__
  /* Left to itself, glibc raises this to the size of an image, and each thread's heap then keeps
   * the memory of those that it has freed. */
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  /* Work passes from thread to thread, and each heap would grow to fit the largest job. */
  mallopt(M_ARENA_MAX, 2);
  /* Freeing gives back only the end of a heap. */
  g_timeout_add_seconds(TRIM_SECONDS, trim_heaps, NULL);
#endif
}

int
main(int argc, char **argv)
{
  g_autofree char *locale_folder = ds_path_find(DS_PATH_LOCALE, NULL);
  g_autoptr(DsApplication) application = NULL;

  tune_malloc();
  setlocale(LC_ALL, "");
  if (locale_folder != NULL)
    bindtextdomain(GETTEXT_PACKAGE, locale_folder);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  textdomain(GETTEXT_PACKAGE);
  g_set_prgname("drawscope");
  g_set_application_name(_("Drawscope"));

  application = ds_application_new();
  return g_application_run(G_APPLICATION(application), argc, argv);
}
