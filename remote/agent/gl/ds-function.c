#include "remote/agent/gl/ds-function.h"

#include <stdlib.h>
#include <string.h>

DsProc ds_real[DS_N_FUNCTIONS];

static int
compare_name(const void *name, const void *function)
{
  return strcmp(name, ((const DsFunction *)function)->name);
}

int
ds_function_find(const char *name)
{
  const DsFunction *found =
      bsearch(name, ds_functions, DS_N_FUNCTIONS, sizeof *found, compare_name);
  return found ? (int)(found - ds_functions) : -1;
}

const DsArg *
ds_call_arg(const DsCall *call, const char *name)
{
  for (unsigned i = 0; i < call->function->n_params; i++)
    if (strcmp(call->function->params[i].name, name) == 0)
      return &call->args[i];
  return NULL;
}

int64_t
ds_call_int(const DsCall *call, const char *name, int64_t fallback)
{
  const DsArg *arg = ds_call_arg(call, name);
  return arg ? arg->i : fallback;
}

const void *
ds_call_pointer(const DsCall *call, const char *name)
{
  const DsArg *arg = ds_call_arg(call, name);
  return arg ? arg->p : NULL;
}
