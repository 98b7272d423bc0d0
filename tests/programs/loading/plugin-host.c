/* Has no GL dependency of its own: plugin-host PLUGIN local|now|deepbind|reload */
#include <dlfcn.h>
#include <string.h>

int
main(int argc, char **argv)
{
  if (argc != 3)
    return 2;
  int flags = RTLD_LOCAL | (strcmp(argv[2], "now") == 0 ? RTLD_NOW : RTLD_LAZY) |
              (strcmp(argv[2], "deepbind") == 0 ? RTLD_DEEPBIND : 0);
  void *plugin = dlopen(argv[1], flags);
  if (plugin && strcmp(argv[2], "reload") == 0) {
    dlclose(plugin);
    plugin = dlopen(argv[1], flags);
  }
  int (*draw)(void) = plugin ? (int (*)(void))dlsym(plugin, "scene_on_egl") : NULL;
  return draw ? draw() : 2;
}
