/* pausing-host TARGET PID SESSION: attaches as the workbench does, and keeps the program from
 * drawing until it is killed. */
#include "db/ds-database.h"
#include "model/conditions/ds-time-control.h"
#include "remote/host/machine/ds-machine.h"

int
main(int argc, char **argv)
{
  g_autoptr(GError) error = NULL;

  g_assert_cmpint(argc, ==, 4);
  g_autoptr(DsAddress) address = ds_address_parse(argv[1], &error);
  g_assert_no_error(error);
  g_autoptr(DsMachine) machine =
      ds_machine_connect(address, &(DsConnectOptions){.timeout = 3}, NULL, &error);
  g_assert_no_error(error);
  g_autoptr(DsDatabase) session = ds_database_create(argv[3], &error);
  g_assert_no_error(error);

  g_autoptr(GPtrArray) controls = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  g_ptr_array_add(controls, ds_time_command_pause(TRUE));
  g_ptr_array_add(controls, ds_time_command_suspend(TRUE));
  g_autoptr(DsTarget) target =
      ds_machine_attach(machine, (int)g_ascii_strtoll(argv[2], NULL, 10),
                        &(DsTargetPlan){.controls = controls}, DS_RECORDER(session), &error);
  g_assert_no_error(error);
  while (ds_target_get_state(target) != DS_TARGET_ENDED)
    g_main_context_iteration(NULL, TRUE);
  return 1;
}
