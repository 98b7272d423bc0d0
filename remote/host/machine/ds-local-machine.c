/* This machine, as a DsMachine. */
#include "remote/host/machine/ds-transports.h"

#include "remote/host/ds-local.h"

#define DS_TYPE_LOCAL_MACHINE (ds_local_machine_get_type())
G_DECLARE_FINAL_TYPE(DsLocalMachine, ds_local_machine, DS, LOCAL_MACHINE, DsMachine)

struct _DsLocalMachine {
  DsMachine parent;
};

G_DEFINE_FINAL_TYPE(DsLocalMachine, ds_local_machine, DS_TYPE_MACHINE)

static GPtrArray *
list_programs(DsMachine *self, GCancellable *cancellable, GError **error)
{
  return ds_local_list_programs(cancellable, error);
}

static DsTarget *
attach(DsMachine *self, int pid, const DsTargetPlan *plan, DsRecorder *recorder, GError **error)
{
  return ds_local_attach(pid, plan, recorder, error);
}

static DsTarget *
launch(DsMachine *self, const DsCommandLine *command, const DsTargetPlan *plan,
       DsRecorder *recorder, GError **error)
{
  return ds_local_launch(command, plan, recorder, error);
}

static void
ds_local_machine_class_init(DsLocalMachineClass *class)
{
  DsMachineClass *machine_class = DS_MACHINE_CLASS(class);

  machine_class->list_programs = list_programs;
  machine_class->attach = attach;
  machine_class->launch = launch;
}

static void
ds_local_machine_init(DsLocalMachine *self)
{
}

DsMachine *
ds_local_connect(const DsAddress *address, const DsConnectOptions *options,
                 GCancellable *cancellable, GError **error)
{
  return ds_machine_new(DS_TYPE_LOCAL_MACHINE, address, options);
}
