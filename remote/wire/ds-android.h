/* What the host and the layer agree on, where Android has no environment and no registry. */
#pragma once

#define DS_ANDROID_LAYER "libdrawscope-layer.so"

/* Beside the layer: lines of NAME=VALUE, which stand in for the agent's environment. */
#define DS_ANDROID_ENVIRONMENT "drawscope-layer.env"

/* The layer listens on the abstract socket of this name, followed by a port number. */
#define DS_ANDROID_SOCKET "drawscope-"

/* No secret: the layer admits a peer by its user id. */
#define DS_ANDROID_TOKEN "adb"
