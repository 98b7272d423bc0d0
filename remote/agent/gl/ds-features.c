#include "remote/agent/gl/ds-features.h"

#include "remote/agent/gl/ds-function.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  USED,
  OPTIONAL
};

static const struct {
  int gl, es, need;
  const char *extensions;
} features[] = {
#define FEATURE_ROW(name, ...) {__VA_ARGS__},
    DS_FEATURES(FEATURE_ROW)};

static const struct {
  const char *name;
  size_t offset;
  DsFeature feature;
} functions[] = {
#define FUNCTION_ROW(name, feature) {"gl" #name, offsetof(DsGl, name), DS_HAS_##feature},
    DS_OWN_FUNCTIONS(FUNCTION_ROW)};

static char *
list_extensions(const DsGl *gl)
{
  DsBuffer list = {0};
  GLint count = 1;
  bool indexed = gl->version >= 30 && gl->GetStringi;

  if (indexed)
    gl->GetIntegerv(GL_NUM_EXTENSIONS, &count);
  for (GLint i = 0; i < count; i++) {
    const GLubyte *name =
        indexed ? gl->GetStringi(GL_EXTENSIONS, (GLuint)i) : gl->GetString(GL_EXTENSIONS);
    if (name) {
      ds_buffer_append(&list, name, strlen((const char *)name));
      ds_buffer_append(&list, " ", 1);
    }
  }
  ds_buffer_append(&list, "", 1);
  if (list.failed)
    ds_buffer_clear(&list);
  return (char *)list.data;
}

/* The first of the `wanted` names that is listed, as a pointer into `wanted`. */
static const char *
find_extension(const char *extensions, const char *wanted)
{
  while (*wanted) {
    char name[96];
    int length = (int)strcspn(wanted, " ");
    snprintf(name, sizeof name, "GL_%.*s ", length, wanted);
    if (strstr(extensions, name))
      return wanted;
    wanted += length + (wanted[length] == ' ');
  }
  return NULL;
}

static bool
is_compatibility(const DsGl *gl, const char *extensions)
{
  GLint profile = 0;
  if (gl->es || gl->version <= 31)
    return !gl->es && (gl->version <= 30 || find_extension(extensions, "ARB_compatibility"));
  gl->GetIntegerv(GL_CONTEXT_PROFILE_MASK, &profile);
  return !(profile & GL_CONTEXT_CORE_PROFILE_BIT);
}

static bool
is_forward_compatible(const DsGl *gl)
{
  GLint flags = 0;
  if (!gl->es && gl->version >= 30)
    gl->GetIntegerv(GL_CONTEXT_FLAGS, &flags);
  return flags & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT;
}

/* An extension's functions end in its vendor's name, unless the registry has no such function. */
static DsProc
resolve_from(const DsGl *gl, DsProc (*resolve)(const char *), const char *name,
             const char *extension)
{
  char suffixed[96];
  if (!extension || (!gl->es && ds_starts_with(extension, "KHR")))
    return resolve(name);
  snprintf(suffixed, sizeof suffixed, "%s%.*s", name, (int)strcspn(extension, "_"), extension);
  return resolve(ds_function_find(suffixed) >= 0 ? suffixed : name);
}

char *
ds_gl_examine(DsGl *gl, DsProc (*resolve)(const char *name))
{
  const char *sources[DS_N_FEATURES] = {0};

  gl->GetString = (DsProc_GetString)resolve("glGetString");
  gl->GetStringi = (DsProc_GetStringi)resolve("glGetStringi");
  gl->GetIntegerv = (DsProc_GetIntegerv)resolve("glGetIntegerv");
  const char *text =
      gl->GetString && gl->GetIntegerv ? (const char *)gl->GetString(GL_VERSION) : NULL;
  if (!text)
    return NULL;

  gl->es = ds_starts_with(text, "OpenGL ES");
  text += strcspn(text, "0123456789");
  gl->version = ds_parse_digits(&text) * 10;
  if (*text++ == '.')
    gl->version += ds_parse_digits(&text);

  char *extensions = list_extensions(gl);
  if (!extensions)
    return NULL;

  const char *plain = getenv(DS_ENV_NO_EXTENSIONS);
  bool core_only = plain && *plain && strcmp(plain, "0") != 0;
  for (size_t i = 0; i < DS_N_FEATURES; i++) {
    int since = gl->es ? features[i].es : features[i].gl;
    gl->has[i] = since && gl->version >= since;
    if (!gl->has[i] && !(core_only && features[i].need == OPTIONAL)) {
      sources[i] = find_extension(extensions, features[i].extensions);
      gl->has[i] = sources[i] != NULL;
    }
  }
  gl->has[DS_HAS_COMPATIBILITY] = is_compatibility(gl, extensions) && !is_forward_compatible(gl);
  gl->has[DS_HAS_FIXED_FUNCTION] = gl->has[DS_HAS_COMPATIBILITY] || (gl->es && gl->version < 20);
  /* The desktop extension of this name is an older, unrelated one. */
  if (!gl->es && sources[DS_HAS_PIPELINES] && ds_starts_with(sources[DS_HAS_PIPELINES], "EXT"))
    gl->has[DS_HAS_PIPELINES] = false;

  for (size_t i = 0; i < DS_COUNT_OF(functions); i++) {
    DsProc proc = resolve_from(gl, resolve, functions[i].name, sources[functions[i].feature]);
    memcpy((char *)gl + functions[i].offset, (void *)&proc, sizeof proc);
  }
  return extensions;
}
