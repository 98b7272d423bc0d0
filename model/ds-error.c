#include "model/ds-error.h"

GQuark
ds_error_quark(void)
{
  return g_quark_from_static_string("ds-error-quark");
}
