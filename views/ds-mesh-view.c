#include "config.h"

#include "views/ds-mesh-view.h"

#include <glib/gi18n.h>
#include <math.h>

#include "views/ds-inspector-util.h"

#define FIELD_OF_VIEW 30.0f
#define FITTING_DISTANCE 3.9f
#define DEGREES_PER_PIXEL 0.4f
#define KEY_STEP_PIXELS 20
#define PICK_RADIUS 16.0f

typedef struct {
  float yaw, pitch, distance, pan_x, pan_y;
} Camera;

struct _DsMeshView {
  AdwBin parent_instance;
  GtkGLArea *area;
  GtkWidget *controls;
  GtkLabel *bounds;
  GtkLabel *notice;

  DsMeshRenderer *renderer;
  DsMeshShape *shape;
  char *reason;
  char *gl_problem;
  gboolean shape_uploaded, row_uploaded;
  guint row;
  gboolean solid;

  Camera camera, drag_start;
  gboolean camera_moved;
};

G_DEFINE_FINAL_TYPE(DsMeshView, ds_mesh_view, ADW_TYPE_BIN)

enum {
  PROP_SOLID = 1,
};

static guint picked_signal;

static void
redraw(DsMeshView *self)
{
  gtk_gl_area_queue_render(self->area);
}

static void
update_notice(DsMeshView *self)
{
  const char *notice = self->gl_problem != NULL ? self->gl_problem : self->reason;

  ds_label_show_text(self->notice, notice);
  gtk_widget_set_visible(self->controls, notice == NULL);
  gtk_widget_set_visible(GTK_WIDGET(self->bounds), notice == NULL);
  /* A failed area paints a message of its own. */
  gtk_widget_set_opacity(GTK_WIDGET(self->area), notice == NULL ? 1 : 0);
  gtk_widget_set_focusable(GTK_WIDGET(self->area), notice == NULL);
}

static void
reset_camera(DsMeshView *self)
{
  gboolean flat = self->shape != NULL && self->shape->flat;

  self->camera = (Camera){flat ? 0 : -30, flat ? 0 : 22, FITTING_DISTANCE, 0, 0};
  self->camera_moved = FALSE;
  redraw(self);
}

static void
get_scene(DsMeshView *self, DsMeshScene *scene)
{
  GtkWidget *area = GTK_WIDGET(self->area);
  const Camera *camera = &self->camera;
  float aspect =
      (float)MAX(gtk_widget_get_width(area), 1) / (float)MAX(gtk_widget_get_height(area), 1);
  float distance = camera->distance / MIN(aspect, 1);

  graphene_matrix_init_identity(&scene->view);
  graphene_matrix_rotate_y(&scene->view, camera->yaw);
  graphene_matrix_rotate_x(&scene->view, camera->pitch);
  graphene_matrix_translate(&scene->view,
                            &GRAPHENE_POINT3D_INIT(camera->pan_x, camera->pan_y, -distance));
  graphene_matrix_init_perspective(&scene->projection, FIELD_OF_VIEW, aspect,
                                   MAX(distance - 1.1f, distance / 100), distance + 1.1f);
  scene->solid = self->solid;
  scene->dark = adw_style_manager_get_dark(adw_style_manager_get_default());
  scene->scale = gtk_widget_get_scale_factor(area);
}

/* Left to itself the area insists on desktop OpenGL. This takes whichever API GTK uses. */
static GdkGLContext *
create_context(GtkGLArea *area)
{
  GdkSurface *surface = gtk_native_get_surface(gtk_widget_get_native(GTK_WIDGET(area)));
  g_autoptr(GError) error = NULL;
  g_autoptr(GdkGLContext) context = gdk_surface_create_gl_context(surface, &error);

  if (context != NULL && gdk_gl_context_realize(context, &error))
    return g_steal_pointer(&context);
  gtk_gl_area_set_error(area, error);
  return NULL;
}

/* The area gets a new context whenever its panel moves. */
static void
on_realize(DsMeshView *self)
{
  g_autoptr(GError) error = NULL;

  gtk_gl_area_make_current(self->area);
  if (gtk_gl_area_get_error(self->area) != NULL)
    error = g_error_copy(gtk_gl_area_get_error(self->area));
  else
    self->renderer = ds_mesh_renderer_new(&error);

  g_clear_pointer(&self->gl_problem, g_free);
  if (error != NULL)
    self->gl_problem = g_strdup_printf(_("The preview needs OpenGL, which is not working on this "
                                         "computer. The table does not need it.\n(%s)"),
                                       error->message);
  self->shape_uploaded = self->row_uploaded = FALSE;
  update_notice(self);
  redraw(self);
}

static void
on_unrealize(DsMeshView *self)
{
  if (self->renderer == NULL)
    return;
  gtk_gl_area_make_current(self->area);
  g_clear_pointer(&self->renderer, ds_mesh_renderer_free);
}

static void
upload_row(DsMeshView *self)
{
  g_autoptr(GArray) faces = g_array_new(FALSE, FALSE, sizeof(DsMeshVertex));
  g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(DsMeshVertex));
  g_autoptr(GArray) point = g_array_new(FALSE, FALSE, sizeof(DsMeshVertex));

  if (self->row != GTK_INVALID_LIST_POSITION)
    ds_mesh_shape_trace_row(self->shape, self->row, faces, edges, point);
  ds_mesh_renderer_upload(self->renderer, DS_MESH_BATCH_PICKED_FACES, faces);
  ds_mesh_renderer_upload(self->renderer, DS_MESH_BATCH_PICKED_EDGES, edges);
  ds_mesh_renderer_upload(self->renderer, DS_MESH_BATCH_PICKED_POINT, point);
}

static gboolean
on_render(DsMeshView *self)
{
  DsMeshScene scene;

  if (self->renderer == NULL || self->shape == NULL)
    return TRUE;
  if (!self->shape_uploaded) {
    ds_mesh_renderer_upload(self->renderer, DS_MESH_BATCH_FACES, self->shape->faces);
    ds_mesh_renderer_upload(self->renderer, DS_MESH_BATCH_EDGES, self->shape->edges);
    ds_mesh_renderer_upload(self->renderer, DS_MESH_BATCH_POINTS, self->shape->points);
  }
  if (!self->row_uploaded)
    upload_row(self);
  self->shape_uploaded = self->row_uploaded = TRUE;
  get_scene(self, &scene);
  ds_mesh_renderer_draw(self->renderer, &scene);
  return TRUE;
}

static void
move_camera(DsMeshView *self, const Camera *from, float dx, float dy, gboolean pan)
{
  float height = (float)MAX(gtk_widget_get_height(GTK_WIDGET(self->area)), 1);
  float units_per_pixel = 2 * from->distance * tanf(FIELD_OF_VIEW * (float)G_PI / 360) / height;

  if (pan) {
    self->camera.pan_x = from->pan_x + dx * units_per_pixel;
    self->camera.pan_y = from->pan_y - dy * units_per_pixel;
  } else {
    self->camera.yaw = from->yaw + dx * DEGREES_PER_PIXEL;
    self->camera.pitch = CLAMP(from->pitch + dy * DEGREES_PER_PIXEL, -90, 90);
  }
  self->camera_moved = TRUE;
  redraw(self);
}

static gboolean
on_scroll(DsMeshView *self, double dx, double dy)
{
  self->camera.distance = CLAMP(self->camera.distance * powf(1.15f, (float)dy), 0.02f, 40);
  self->camera_moved = TRUE;
  redraw(self);
  return TRUE;
}

/* Takes the vertex nearest to the pointer; of those at almost one spot, the one in front. */
static void
pick(DsMeshView *self, float x, float y)
{
  float width = (float)gtk_widget_get_width(GTK_WIDGET(self->area));
  float height = (float)gtk_widget_get_height(GTK_WIDGET(self->area));
  float best_score = G_MAXFLOAT;
  guint best = GTK_INVALID_LIST_POSITION;
  graphene_matrix_t matrix;
  DsMeshScene scene;

  get_scene(self, &scene);
  graphene_matrix_multiply(&scene.view, &scene.projection, &matrix);
  for (guint i = 0; i < self->shape->mesh->n_indices; i++) {
    DsMeshVertex vertex = ds_mesh_shape_get_vertex(self->shape, self->shape->mesh->indices[i]);
    graphene_vec4_t point;
    float clip[4];

    graphene_vec4_init(&point, vertex.position[0], vertex.position[1], vertex.position[2], 1);
    graphene_matrix_transform_vec4(&matrix, &point, &point);
    graphene_vec4_to_float(&point, clip);
    if (clip[3] <= 0)
      continue;

    float away =
        hypotf((clip[0] / clip[3] + 1) * width / 2 - x, (1 - clip[1] / clip[3]) * height / 2 - y);
    float score = away + clip[3] * PICK_RADIUS / 2;

    if (away <= PICK_RADIUS && score < best_score) {
      best_score = score;
      best = self->shape->mesh->indices[i];
    }
  }
  g_signal_emit(self, picked_signal, 0, best);
}

static void
on_drag_begin(DsMeshView *self)
{
  self->drag_start = self->camera;
  gtk_widget_grab_focus(GTK_WIDGET(self->area));
}

static void
on_drag_update(DsMeshView *self, double dx, double dy, GtkGestureSingle *gesture)
{
  GdkModifierType state =
      gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(gesture));

  move_camera(self, &self->drag_start, (float)dx, (float)dy,
              gtk_gesture_single_get_current_button(gesture) != GDK_BUTTON_PRIMARY ||
                  (state & GDK_SHIFT_MASK) != 0);
}

static void
on_drag_end(DsMeshView *self, double dx, double dy, GtkGestureDrag *gesture)
{
  double x, y;

  if (self->shape != NULL && hypot(dx, dy) < 3 && gtk_gesture_drag_get_start_point(gesture, &x, &y))
    pick(self, (float)x, (float)y);
}

static gboolean
on_key_pressed(DsMeshView *self, guint key, guint code, GdkModifierType state)
{
  int dx = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
  int dy = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);

  if ((state & (GDK_CONTROL_MASK | GDK_ALT_MASK)) != 0)
    return FALSE;
  if (key == GDK_KEY_plus || key == GDK_KEY_equal || key == GDK_KEY_KP_Add)
    return on_scroll(self, 0, -1);
  if (key == GDK_KEY_minus || key == GDK_KEY_KP_Subtract)
    return on_scroll(self, 0, 1);
  if (dx == 0 && dy == 0)
    return FALSE;
  move_camera(self, &self->camera, (float)(dx * KEY_STEP_PIXELS), (float)(dy * KEY_STEP_PIXELS),
              (state & GDK_SHIFT_MASK) != 0);
  return TRUE;
}

static void
show_bounds(DsMeshView *self, const DsMesh *mesh)
{
  g_autoptr(GString) text = g_string_new(NULL);

  for (int axis = 0; axis < 3; axis++) {
    g_autofree char *minimum = ds_format_short_number(mesh->minimum[axis]);
    g_autofree char *maximum = ds_format_short_number(mesh->maximum[axis]);

    g_string_append_printf(text, "%s%c  %s … %s", axis > 0 ? "\n" : "", 'x' + axis, minimum,
                           maximum);
  }
  gtk_label_set_text(self->bounds, text->str);
}

void
ds_mesh_view_set_shape(DsMeshView *self, DsMeshShape *shape, const char *reason)
{
  g_clear_pointer(&self->shape, ds_mesh_shape_free);
  g_free(self->reason);
  self->shape = shape;
  self->reason = shape == NULL ? g_strdup(reason != NULL ? reason : "") : NULL;
  self->shape_uploaded = self->row_uploaded = FALSE;
  if (shape != NULL)
    show_bounds(self, shape->mesh);
  if (!self->camera_moved)
    reset_camera(self);
  update_notice(self);
  redraw(self);
}

void
ds_mesh_view_set_row(DsMeshView *self, guint row)
{
  self->row = row;
  self->row_uploaded = FALSE;
  redraw(self);
}

static void
ds_mesh_view_get_property(GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_boolean(value, DS_MESH_VIEW(object)->solid);
}

static void
ds_mesh_view_set_property(GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  DS_MESH_VIEW(object)->solid = g_value_get_boolean(value);
  redraw(DS_MESH_VIEW(object));
}

static void
ds_mesh_view_finalize(GObject *object)
{
  DsMeshView *self = DS_MESH_VIEW(object);

  g_clear_pointer(&self->shape, ds_mesh_shape_free);
  g_free(self->reason);
  g_free(self->gl_problem);
  G_OBJECT_CLASS(ds_mesh_view_parent_class)->finalize(object);
}

static void
ds_mesh_view_class_init(DsMeshViewClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  object_class->get_property = ds_mesh_view_get_property;
  object_class->set_property = ds_mesh_view_set_property;
  object_class->finalize = ds_mesh_view_finalize;
  g_object_class_install_property(
      object_class, PROP_SOLID,
      g_param_spec_boolean("solid", NULL, NULL, TRUE, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
  picked_signal = g_signal_new("picked", DS_TYPE_MESH_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 1, G_TYPE_UINT);

  gtk_widget_class_set_template_from_resource(widget_class, "/org/drawscope/views/ds-mesh-view.ui");
  gtk_widget_class_bind_template_child(widget_class, DsMeshView, area);
  gtk_widget_class_bind_template_child(widget_class, DsMeshView, bounds);
  gtk_widget_class_bind_template_child(widget_class, DsMeshView, controls);
  gtk_widget_class_bind_template_child(widget_class, DsMeshView, notice);
  gtk_widget_class_bind_template_callback(widget_class, create_context);
  gtk_widget_class_bind_template_callback(widget_class, on_drag_begin);
  gtk_widget_class_bind_template_callback(widget_class, on_drag_end);
  gtk_widget_class_bind_template_callback(widget_class, on_drag_update);
  gtk_widget_class_bind_template_callback(widget_class, on_key_pressed);
  gtk_widget_class_bind_template_callback(widget_class, on_realize);
  gtk_widget_class_bind_template_callback(widget_class, on_render);
  gtk_widget_class_bind_template_callback(widget_class, on_scroll);
  gtk_widget_class_bind_template_callback(widget_class, on_unrealize);
  gtk_widget_class_bind_template_callback(widget_class, reset_camera);
}

static void
ds_mesh_view_init(DsMeshView *self)
{
  self->solid = TRUE;
  self->row = GTK_INVALID_LIST_POSITION;
  gtk_widget_init_template(GTK_WIDGET(self));
  g_signal_connect_object(adw_style_manager_get_default(), "notify::dark", G_CALLBACK(redraw), self,
                          G_CONNECT_SWAPPED);
  reset_camera(self);
}
