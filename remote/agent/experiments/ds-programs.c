/* What the experiments need to know of a linked program, asked once for each link. */
#include "remote/agent/capture/ds-capture.h"
#include "remote/agent/experiments/ds-experiments-private.h"
#include "remote/agent/state/ds-reflection.h"
#include "remote/agent/track/ds-track.h"
#include "remote/agent/util/ds-map.h"

#include <stdlib.h>
#include <string.h>

#define MAX_KNOWN_PROGRAMS 8192

static const char *const versions[] = {"fixed", "100",   "110",   "120",   "130", "140",
                                       "150",   "300es", "310es", "320es", "330", "400",
                                       "410",   "420",   "430",   "440",   "450", "460"};

static atomic_uint versions_in_use;
static DsMap known; /* by serial */

const char *
ds_glsl_label(int version)
{
  return versions[version];
}

int
ds_glsl_in_use(int position)
{
  for (int i = 0; i < (int)DS_COUNT_OF(versions); i++)
    if (versions_in_use >> i & 1 && position-- == 0)
      return i;
  return DS_NO_VERSION;
}

static int
find_number(int number)
{
  for (int i = 1; i < (int)DS_COUNT_OF(versions); i++)
    if (ds_parse_digits(&(const char *){versions[i]}) == number)
      return i;
  return DS_NO_VERSION;
}

int
ds_glsl_find(const char *argument)
{
  if (!*argument)
    return DS_ANY_VERSION;
  if (argument[0] == '@')
    return ds_glsl_in_use(argument[1] - '1');
  return strcmp(argument, "fixed") == 0 ? DS_FIXED_FUNCTION
                                        : find_number(ds_parse_digits(&argument));
}

void
ds_glsl_note_fixed_function(void)
{
  versions_in_use |= 1U << DS_FIXED_FUNCTION;
}

const char *
ds_glsl_version_line(const char *source)
{
  for (const char *end;;) {
    source += strspn(source, " \t\r\n");
    if (ds_starts_with(source, "//"))
      source += strcspn(source, "\n");
    else if (ds_starts_with(source, "/*") && (end = strstr(source + 2, "*/")))
      source = end + 2;
    else
      break;
  }
  if (*source++ != '#')
    return NULL;
  source += strspn(source, " \t");
  if (!ds_starts_with(source, "version"))
    return NULL;
  source += strlen("version");
  return source + strspn(source, " \t");
}

/* That of the fragment shader, or with none, of the first that has source. */
static int
version_of(const DsObject *program)
{
  const char *source = NULL;
  DsShaderPiece piece;
  for (size_t at = 0; ds_next_piece(&program->program.pieces, &at, &piece);)
    if (*piece.source && (!source || piece.type == GL_FRAGMENT_SHADER))
      source = piece.source;
  if (!source)
    return DS_NO_VERSION;
  const char *number = ds_glsl_version_line(source);
  return find_number(number ? ds_parse_digits(&number) : GL.es ? 100 : 110);
}

void
ds_experiments_note_link(GLuint program)
{
  const DsObject *object = ds_object_find(DS_OBJECT_PROGRAM, program);
  int version = object ? version_of(object) : DS_NO_VERSION;
  if (version >= 0)
    versions_in_use |= 1U << version;
}

static void
add_samplers(DsProgramFacts *facts, const DsVariable *uniform)
{
  if (strcmp(uniform->type.base, "sampler") != 0 || !uniform->locations ||
      !(uniform->stages & 1U << DS_STAGE_FRAGMENT))
    return;
  bool gives_color = uniform->type.name[0] == 's' && !strstr(uniform->type.name, "Shadow");
  for (int i = 0; i < uniform->count && facts->n_samplers < DS_MAX_SAMPLERS; i++)
    if (uniform->locations[i] >= 0)
      facts->samplers[facts->n_samplers++] =
          (DsSampler){uniform->locations[i], uniform->type.target, gives_color};
}

const DsProgramFacts *
ds_program_facts(const DsObject *program)
{
  if (known.count > MAX_KNOWN_PROGRAMS)
    ds_map_clear(&known, free);
  DsProgramFacts *facts = ds_map_get_or_add(&known, program->serial, sizeof *facts);
  if (!facts || facts->link == program->program.link + 1)
    return facts;

  const DsReflection *reflection = ds_reflect(program->name);
  if (!reflection)
    return NULL;
  *facts = (DsProgramFacts){
      .link = program->program.link + 1,
      .version = version_of(program),
      .has_fragment = reflection->stages & 1U << DS_STAGE_FRAGMENT,
      .has_geometry = reflection->stages & 1U << DS_STAGE_GEOMETRY,
  };
  for (int i = 0; i < reflection->n_uniforms; i++)
    add_samplers(facts, &reflection->uniforms[i]);
  if (!ds_is_capturing())
    ds_reflections_clear();
  return facts;
}
