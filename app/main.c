#include "config.h"

#include <glib/gi18n.h>
#include <locale.h>
#include <malloc.h>

#include "app/ds-application.h"
#include "remote/host/ds-paths.h"

int
main(int argc, char **argv)
{
  g_autofree char *locale_folder = ds_path_find(DS_PATH_LOCALE, NULL);
  g_autoptr(DsApplication) application = NULL;

#ifdef M_MMAP_THRESHOLD
  /* Left to itself, glibc raises this to the size of an image, and each thread's heap then keeps
   * the memory of those that it has freed. */
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
#endif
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
