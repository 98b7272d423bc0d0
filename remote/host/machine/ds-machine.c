#include "config.h"

#include "remote/host/machine/ds-machine.h"

#include <glib/gi18n-lib.h>

#include "model/ds-error.h"

typedef struct {
  DsAddress *address;
  DsConnectOptions options;
  char *ssh_config;
  DsSecret *token;
} DsMachinePrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(DsMachine, ds_machine, G_TYPE_OBJECT)

static void
ds_machine_finalize(GObject *object)
{
  DsMachinePrivate *priv = ds_machine_get_instance_private(DS_MACHINE(object));

  ds_address_free(priv->address);
  g_clear_object(&priv->options.prompter);
  g_free(priv->ssh_config);
  ds_secret_free(priv->token);
  G_OBJECT_CLASS(ds_machine_parent_class)->finalize(object);
}

static void
ds_machine_class_init(DsMachineClass *class)
{
  G_OBJECT_CLASS(class)->finalize = ds_machine_finalize;
}

static void
ds_machine_init(DsMachine *self)
{
}

gpointer
ds_machine_new(GType type, const DsAddress *address, const DsConnectOptions *options)
{
  DsMachine *self = g_object_new(type, NULL);
  DsMachinePrivate *priv = ds_machine_get_instance_private(self);

  priv->address = ds_address_copy(address);
  priv->options = *options;
  priv->options.ssh_config = priv->ssh_config = g_strdup(options->ssh_config);
  priv->options.token = priv->token = g_strdup(options->token);
  if (options->prompter)
    g_object_ref(options->prompter);
  return self;
}

const DsAddress *
ds_machine_get_address(DsMachine *self)
{
  return ((DsMachinePrivate *)ds_machine_get_instance_private(self))->address;
}

const DsConnectOptions *
ds_machine_get_options(DsMachine *self)
{
  return &((DsMachinePrivate *)ds_machine_get_instance_private(self))->options;
}

gboolean
ds_machine_can_launch(DsMachine *self)
{
  return DS_MACHINE_GET_CLASS(self)->launch != NULL;
}

void
ds_program_free(DsProgram *self)
{
  g_free(self->name);
  g_free(self->api);
  g_free(self->problem);
  g_free(self);
}

static int
compare_programs(gconstpointer a, gconstpointer b)
{
  int first = (*(DsProgram *const *)a)->pid, second = (*(DsProgram *const *)b)->pid;
  return (first > second) - (first < second);
}

GPtrArray *
ds_machine_list_programs(DsMachine *self, GCancellable *cancellable, GError **error)
{
  GPtrArray *programs = DS_MACHINE_GET_CLASS(self)->list_programs(self, cancellable, error);
  if (programs)
    g_ptr_array_sort(programs, compare_programs);
  return programs;
}

DsTarget *
ds_machine_attach(DsMachine *self, int pid, const DsTargetPlan *plan, DsRecorder *recorder,
                  GError **error)
{
  return DS_MACHINE_GET_CLASS(self)->attach(self, pid, plan, recorder, error);
}

gboolean
ds_command_line_check(const DsCommandLine *command, GError **error)
{
  if (!command->argv || !command->argv[0] || !*command->argv[0]) {
    g_set_error_literal(error, DS_ERROR, DS_ERROR_INVALID, _("No program was given"));
    return FALSE;
  }
  for (const char *const *entry = command->environment; entry && *entry; entry++) {
    if (**entry == '=' || !strchr(*entry, '=')) {
      g_set_error(error, DS_ERROR, DS_ERROR_INVALID, _("“%s” is not of the form NAME=VALUE"),
                  *entry);
      return FALSE;
    }
  }
  return TRUE;
}

DsTarget *
ds_machine_launch(DsMachine *self, const DsCommandLine *command, const DsTargetPlan *plan,
                  DsRecorder *recorder, GError **error)
{
  if (!ds_machine_can_launch(self)) {
    g_set_error(error, DS_ERROR, DS_ERROR_INVALID,
                _("Nothing can be launched through %s: start the program there with "
                  "“drawscope-cli run” and attach to it, or use ssh://"),
                ds_machine_get_address(self)->text);
    return NULL;
  }
  return ds_command_line_check(command, error)
             ? DS_MACHINE_GET_CLASS(self)->launch(self, command, plan, recorder, error)
             : NULL;
}
