/* Included before every source file when the agent is built for Android. */
#pragma once

/* Bionic will not dlopen() a library that has initial-exec thread-local variables. */
#define tls_model(model) tls_model("global-dynamic")

/* The NDK's compiler is Clang, which lacks this attribute of the generated wrappers. */
#define noclone noinline

/* ds-layer.c defines it. */
extern char *program_invocation_short_name;
