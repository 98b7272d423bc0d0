#include "tests/programs/loading/scene.h"
#include "tests/programs/loading/say.h"

static void
attach(GLuint program, GLenum stage, const char *source)
{
  GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 1, &source, NULL);
  glCompileShader(shader);
  glAttachShader(program, shader);
}

int
scene_draw(void (*swap)(void *window), void *window)
{
  static const float quad[] = {-1, -1, 1, -1, -1, 1, 1, 1};
  GLuint program = glCreateProgram();
  attach(program, GL_VERTEX_SHADER,
         "#version 100\nattribute vec4 position; void main() { gl_Position = position; }\n");
  attach(program, GL_FRAGMENT_SHADER,
         "#version 100\nuniform lowp vec4 tint; void main() { gl_FragColor = tint; }\n");
  glBindAttribLocation(program, 0, "position");
  glLinkProgram(program);
  glUseProgram(program);
  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, quad);
  glEnableVertexAttribArray(0);
  GLint tint = glGetUniformLocation(program, "tint");

  for (int frame = 0; frame < 2; frame++) {
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    for (int cell = 0; cell < 3; cell++) {
      glViewport(16 * cell, HEIGHT - 16, 16, 16);
      glUniform4f(tint, cell == 0, cell == 1, cell == 2, 1);
      glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
    swap(window);
  }

  unsigned char row[WIDTH][4];
  glReadPixels(0, HEIGHT - 8, WIDTH, 1, GL_RGBA, GL_UNSIGNED_BYTE, row);
  say("pixels %d %d %d", row[8][0], row[24][1], row[40][2]);
  return glGetError() == GL_NO_ERROR ? 0 : 3;
}
