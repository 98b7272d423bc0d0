/* Starts two copies of a program and exits. It is also built static, as a program that no agent
 * can be loaded into. */
#include <unistd.h>

int
main(int argc, char **argv)
{
  for (int i = 0; i < 2 && argc > 1; i++) {
    if (fork() == 0) {
      execv(argv[1], argv + 1);
      _exit(127);
    }
  }
  return 0;
}
