/* Draws the frames that a file describes, a command with its numbers on each line:
 *
 *   set N         use the first or the second of two equal sets of objects, whose GL names, texture
 *                 units and places in their buffer all differ
 *   camera X      move everything sideways
 *   clear GREY
 *   draw SHADER MESH TEXTURE X Y TINT BLEND
 *   target N      draw to the window (0), or to one of two textures
 *   show N        fill the target with one of those textures
 *   upload TEXTURE GREY
 *   present */
#include "tests/programs/harness/harness.h"

#define N_SHADERS 5
#define N_MESHES 8
#define N_TEXTURES 7
#define MESH_FLOATS 12

typedef struct {
  GLuint programs[N_SHADERS], copier, textures[N_TEXTURES], vertex_array, targets[3], images[3];
  int unit, first_vertex;
} Set;

/* The last shader reads no texture and no tint. */
static void
make_programs(Set *set)
{
  for (int i = 0; i < N_SHADERS; i++) {
    char fragment[256];
    snprintf(fragment, sizeof fragment,
             "uniform sampler2D picture;\nuniform float tint;\nOUT(vec4)\nvoid main() {\n"
             "  color = texture(picture, vec2(0.5)) * tint;\n  color.b = 0.%d;\n}\n",
             2 * i + 1);
    set->programs[i] = program_new(
        "in vec4 position; uniform vec2 place; uniform float camera;\n"
        "void main() { gl_Position = vec4(position.xy + place + vec2(camera, 0.0), 0.0, 1.0); }\n",
        i < N_SHADERS - 1 ? fragment : "OUT(vec4) void main() { color = vec4(1.0); }\n");
    glUniform1i(glGetUniformLocation(set->programs[i], "picture"), set->unit);
  }
  set->copier =
      program_new("void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? "
                  "3 : -1, 0, 1); }\n",
                  "uniform sampler2D picture; OUT(vec4)\n"
                  "void main() { color = texelFetch(picture, ivec2(gl_FragCoord.xy), 0); }\n");
  glUniform1i(uniform("picture"), set->unit);
}

/* An even mesh is a triangle, and an odd one a rectangle. */
static void
make_meshes(Set *set)
{
  float vertices[(N_MESHES + 1) * MESH_FLOATS] = {0};

  for (int i = 0; i < N_MESHES; i++) {
    const float side = 0.2f + 0.02f * (float)i;
    const float mesh[MESH_FLOATS] = {0, 0, side, 0, 0, side, side, 0, side, side, 0, side};
    memcpy(&vertices[2 * set->first_vertex + i * MESH_FLOATS], mesh, sizeof mesh);
  }
  glBindVertexArray(set->vertex_array = make(VERTEX_ARRAY));
  buffer_new(GL_ARRAY_BUFFER, sizeof vertices, vertices);
  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
  glEnableVertexAttribArray(0);
}

static Set
make_set(int number)
{
  Set set = {.unit = number, .first_vertex = 3 * number};

  make_programs(&set);
  make_meshes(&set);
  for (int i = 0; i < N_TEXTURES; i++) {
    const int texture = number ? N_TEXTURES - 1 - i : i;
    set.textures[texture] = solid_texture(texture);
  }
  for (int i = 1; i < COUNT(set.targets); i++) {
    set.images[i] = texture_new(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, WIDTH, HEIGHT);
    set.targets[i] = framebuffer_new();
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, set.images[i], 0);
    glClear(GL_COLOR_BUFFER_BIT);
  }
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  return set;
}

static void
draw(const Set *set, float camera, const float *numbers)
{
  const GLuint program = set->programs[(int)numbers[0]];
  const int mesh = (int)numbers[1];

  glUseProgram(program);
  glBindTexture(GL_TEXTURE_2D, set->textures[(int)numbers[2]]);
  glUniform1f(uniform("camera"), camera);
  glUniform2f(uniform("place"), numbers[3], numbers[4]);
  glUniform1f(glGetUniformLocation(program, "tint"), numbers[5]);
  (numbers[6] > 0 ? glEnable : glDisable)(GL_BLEND);
  glDrawArrays(GL_TRIANGLES, set->first_vertex + mesh * MESH_FLOATS / 2, mesh % 2 ? 6 : 3);
}

CASE(scripted)
{
  const Set sets[2] = {make_set(0), make_set(1)}, *set = sets;
  FILE *script = fopen(options.argument, "r");
  float camera = 0;

  require(script);
  options.no_final_present = true;
  glBlendFunc(GL_ONE, GL_ONE);
  present();
  for (char line[256]; fgets(line, sizeof line, script);) {
    char *rest = line + strcspn(line, " \n");
    float numbers[7];

    *rest++ = '\0';
    for (int i = 0; i < COUNT(numbers); i++)
      numbers[i] = strtof(rest, &rest);
    const int index = (int)numbers[0];
    glActiveTexture(GL_TEXTURE0 + set->unit);
    glBindVertexArray(set->vertex_array);

    if (strcmp(line, "set") == 0) {
      set = &sets[index];
    } else if (strcmp(line, "camera") == 0) {
      camera = numbers[0];
    } else if (strcmp(line, "clear") == 0) {
      glClearColor(numbers[0], numbers[0], numbers[0], 1);
      glClear(GL_COLOR_BUFFER_BIT);
    } else if (strcmp(line, "draw") == 0) {
      draw(set, camera, numbers);
    } else if (strcmp(line, "target") == 0) {
      glBindFramebuffer(GL_FRAMEBUFFER, set->targets[index]);
    } else if (strcmp(line, "show") == 0) {
      glUseProgram(set->copier);
      glBindTexture(GL_TEXTURE_2D, set->images[index]);
      glDisable(GL_BLEND);
      glDrawArrays(GL_TRIANGLES, 0, 3);
    } else if (strcmp(line, "upload") == 0) {
      glBindTexture(GL_TEXTURE_2D, set->textures[index]);
      glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_FLOAT,
                      (float[]){numbers[1], numbers[1], numbers[1], 1});
    } else {
      require(strcmp(line, "present") == 0);
      present();
    }
  }
  fclose(script);
}
