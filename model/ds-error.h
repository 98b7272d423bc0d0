/* The errors of the host side. Each message is one translated line that names the cause. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

#define DS_ERROR (ds_error_quark())
GQuark ds_error_quark(void);

typedef enum {
  DS_ERROR_FAILED,
  DS_ERROR_INVALID,     /* an argument that makes no sense */
  DS_ERROR_NOT_FOUND,   /* no such file, program, capture, event or image */
  DS_ERROR_UNAVAILABLE, /* it exists, but was not recorded */
  DS_ERROR_EXISTS,
  DS_ERROR_NOT_A_SESSION,
  DS_ERROR_TOO_NEW,
  DS_ERROR_DAMAGED, /* a file or a stream is malformed */
  DS_ERROR_BUSY,
  DS_ERROR_REFUSED,        /* by an agent: a wrong token or version, or inspection is forbidden */
  DS_ERROR_CANNOT_INSPECT, /* the agent cannot be loaded into the program */
  DS_ERROR_NO_GRAPHICS,    /* the program never made a context current */
  DS_ERROR_NO_FRAME,       /* the program never reached a frame that was asked for */
  DS_ERROR_PROGRAM_FAILED, /* it crashed, or exited with a status other than 0 */
  DS_ERROR_INCOMPLETE,     /* a capture that was asked for was cut short */
} DsError;

G_END_DECLS
