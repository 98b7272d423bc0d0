/* Fixed function, immediate mode, display lists and assembly programs. */
#include "tests/programs/harness/harness.h"

static void
immediate_quad(int cell)
{
  select_cell(cell);
  glBegin(GL_TRIANGLE_STRIP);
  glColor4fv(color_of(cell));
  for (int i = 0; i < 4; i++)
    glVertex2fv(&quad_vertices[2 * i]);
  glEnd();
}

/* GL 1.x and GLES 1.1: a matrix and a colour, a texture, then a light. */
CASE(fixed_function)
{
  static const float halved[] = {0, 0, 1, 0, 0, 1, 1, 1};
  solid_texture(1);
  glEnableClientState(GL_VERTEX_ARRAY);
  glVertexPointer(2, GL_FLOAT, 0, halved);
  glMatrixMode(GL_PROJECTION);
  glScalef(2, 2, 1);
  glMatrixMode(GL_MODELVIEW);
  glTranslatef(-0.5f, -0.5f, 0);
  next_frame();

  glColor4f(1, 0, 0, 1);
  glEnable(GL_ALPHA_TEST);
  glAlphaFunc(GL_GREATER, 0.25f);
  draw_cell(0);

  glEnable(GL_TEXTURE_2D);
  glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_REPLACE);
  draw_cell(1);
  glDisable(GL_TEXTURE_2D);

  glEnable(GL_LIGHTING);
  glEnable(GL_LIGHT0);
  glLightfv(GL_LIGHT0, GL_DIFFUSE, color_of(2));
  glMaterialfv(GL_FRONT_AND_BACK, GL_AMBIENT, (float[]){0, 0, 0, 1});
  glMaterialfv(GL_FRONT_AND_BACK, GL_DIFFUSE, color_of(6));
  draw_cell(2);
}

/* A luminance of 0.2, which GLES cannot attach to a framebuffer; then an upload that fails. */
CASE(luminance_upload)
{
  next_frame();
  texture_new(GL_TEXTURE_2D);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE, 1, 1, 0, GL_LUMINANCE, GL_UNSIGNED_BYTE, "3");
  if (argument_is("refused")) {
    texture_new(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE, 4, 4, 0, GL_LUMINANCE, GL_INT, NULL);
  }
}

CASE(immediate_mode)
{
  next_frame();
  immediate_quad(0);

  select_cell(1);
  glBegin(GL_QUADS);
  glColor3ub(0, 255, 0);
  glVertex2i(-1, -1);
  glVertex3d(1, -1, 0);
  glMaterialf(GL_FRONT, GL_SHININESS, 3);
  glVertex2s(1, 1);
  glVertex4f(-1, 1, 0, 1);
  glEnd();

  select_cell(2);
  glEnableClientState(GL_VERTEX_ARRAY);
  glVertexPointer(2, GL_FLOAT, 0, quad_vertices);
  glColor4fv(color_of(2));
  glBegin(GL_TRIANGLE_STRIP);
  for (int i = 0; i < 4; i++)
    glArrayElement(i);
  glEnd();

  select_cell(3);
  glColor4fv(color_of(3));
  glRectf(-1, -1, 1, 1);
}

/* Lists made before the frame, across its start and inside it are all called again afterwards,
 * when anything of the agent's that was compiled into them would show. */
CASE(display_lists)
{
  GLuint lists = glGenLists(5);
  glNewList(lists, GL_COMPILE);
  immediate_quad(0);
  glEndList();
  glNewList(lists + 1, GL_COMPILE);
  present();
  immediate_quad(1);
  glEndList();
  clear();

  glEnableClientState(GL_VERTEX_ARRAY);
  glVertexPointer(2, GL_FLOAT, 0, quad_vertices);
  glNewList(lists + 2, GL_COMPILE);
  glColor4fv(color_of(2));
  draw_cell(2);
  glEndList();
  glNewList(lists + 3, GL_COMPILE);
  glClear(GL_COLOR_BUFFER_BIT);
  glEndList();

  glCallList(lists);
  glCallList(lists + 1);
  glListBase(lists);
  glCallLists(1, GL_UNSIGNED_BYTE, (GLubyte[]){2});
  glNewList(lists + 4, GL_COMPILE_AND_EXECUTE);
  immediate_quad(3);
  glEndList();
  present();

  glCallList(lists + 3);
  solid_texture(6);
  glReadBuffer(GL_BACK);
  glPixelTransferf(GL_ALPHA_SCALE, 0.5f);
  glCallLists(4, GL_UNSIGNED_BYTE, (GLubyte[]){0, 1, 2, 4});
}

/* A query around a list counts its samples, and a list can hold a query of its own. */
CASE(query_in_list)
{
  GLuint list = glGenLists(1), query = make(QUERY), samples = 0;
  glNewList(list, GL_COMPILE);
  glBeginQuery(GL_SAMPLES_PASSED, query);
  immediate_quad(0);
  glEndQuery(GL_SAMPLES_PASSED);
  glEndList();
  next_frame();
  glCallList(list);
  glGetQueryObjectuiv(query, GL_QUERY_RESULT, &samples);
  report("query %u", samples);
}

/* A list may open a primitive that the program goes on to finish. */
CASE(begin_in_list)
{
  GLuint list = glGenLists(1);
  glNewList(list, GL_COMPILE);
  glBegin(GL_TRIANGLE_STRIP);
  glEndList();
  GLuint corners = glGenLists(1);
  glNewList(corners, GL_COMPILE);
  for (int i = 0; i < 4; i++)
    glVertex2fv(&quad_vertices[2 * i]);
  glEndList();
  next_frame();
  select_cell(0);
  glColor4fv(color_of(0));
  glBegin(GL_TRIANGLE_STRIP);
  glCallList(corners);
  glEnd();
  select_cell(1);
  glColor4fv(color_of(1));
  glCallList(list);
  glCallList(corners);
  glEnd();
}

CASE(pixel_rectangles)
{
  uint8_t pixels[CELL * CELL][4], bits[CELL][4];
  for (int i = 0; i < COUNT(pixels); i++)
    color_bytes(0, pixels[i]);
  memset(bits, 0xff, sizeof bits);
  next_frame();
  glWindowPos2i(0, HEIGHT - CELL);
  glDrawPixels(CELL, CELL, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
  glColor4fv(color_of(1));
  glWindowPos2i(CELL, HEIGHT - CELL);
  glBitmap(CELL, CELL, 0, 0, 0, 0, &bits[0][0]);
}

static void
load_assembly(GLenum target, const char *text)
{
  GLuint program;
  glGenProgramsARB(1, &program);
  glBindProgramARB(target, program);
  glProgramStringARB(target, GL_PROGRAM_FORMAT_ASCII_ARB, strlen(text), text);
  glEnable(target);
}

CASE(assembly_programs)
{
  load_assembly(GL_VERTEX_PROGRAM_ARB, "!!ARBvp1.0\nMOV result.position, vertex.position;\nEND\n");
  load_assembly(GL_FRAGMENT_PROGRAM_ARB,
                "!!ARBfp1.0\nMUL result.color, program.local[0], program.env[1];\nEND\n");
  glProgramEnvParameter4fARB(GL_FRAGMENT_PROGRAM_ARB, 1, 2, 3, 4, 5);
  glEnableClientState(GL_VERTEX_ARRAY);
  glVertexPointer(2, GL_FLOAT, 0, quad_vertices);
  solid_texture(2);
  next_frame();
  for (int cell = 0; cell < 2; cell++) {
    glProgramLocalParameter4fvARB(GL_FRAGMENT_PROGRAM_ARB, 0, color_of(cell));
    draw_cell(cell);
  }
  /* A fragment program samples a texture without its target being enabled. */
  load_assembly(GL_FRAGMENT_PROGRAM_ARB,
                "!!ARBfp1.0\nTEX result.color, fragment.texcoord[0], texture[0], 2D;\nEND\n");
  draw_cell(2);
}
