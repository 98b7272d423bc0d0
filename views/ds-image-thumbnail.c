#include "views/ds-image-thumbnail.h"

#include <math.h>

#include "model/ds-thumbnail.h"
#include "model/ds-worker.h"
#include "views/ds-bitmap-view.h"
#include "views/ds-paint.h"

#define CACHE_LIMIT 1024
/* Gathers the rows of a list, and leaves the processors to the main image while a key is held. */
#define START_DELAY_MS 120

typedef struct {
  gboolean of_change;
  /* The event whose change is shown, or the last that could have altered the image. */
  guint event;
  guint64 resource;
  DsAspect aspect;
  guint level, layer;
  int sample;
  guint width, height;
} Key;

typedef struct {
  Key key;
  DsImageRef image;
  DsImageReader *reader;
} Request;

typedef struct {
  GdkTexture *texture;
  char *failure;
} Picture;

/* Serves all the thumbnails of one capture, one at a time. Main thread only. */
typedef struct {
  guint users;
  DsImageReader *reader;
  DsWorker *worker;
  GHashTable *cache; /* Key to Picture */
  GPtrArray *waiting;
  guint start_source;
} Loader;

struct _DsImageThumbnail {
  GtkWidget parent_instance;

  Loader *loader;
  Key key;
  DsImageRef image;
  gboolean current; /* false while `texture` is absent, or of an earlier moment */
  gboolean failed;
  GdkTexture *texture;
};

G_DEFINE_FINAL_TYPE(DsImageThumbnail, ds_image_thumbnail, GTK_TYPE_WIDGET)
static G_DEFINE_QUARK(ds_thumbnail_loader, loader)

static guint
key_hash(gconstpointer key)
{
  return ((const Key *)key)->event * 257 + (guint)((const Key *)key)->resource;
}

static gboolean
key_equal(gconstpointer first, gconstpointer second)
{
  const Key *a = first, *b = second;

  return a->of_change == b->of_change && a->event == b->event && a->resource == b->resource &&
         a->aspect == b->aspect && a->level == b->level && a->layer == b->layer &&
         a->sample == b->sample && a->width == b->width && a->height == b->height;
}

static void
picture_free(gpointer data)
{
  Picture *picture = data;

  g_clear_object(&picture->texture);
  g_free(picture->failure);
  g_free(picture);
}

static void
request_free(gpointer data)
{
  ds_image_reader_unref(((Request *)data)->reader);
  g_free(data);
}

static gpointer
load_in_thread(gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;
  const Key *key = &request->key;
  g_autoptr(DsBitmap) bitmap =
      key->of_change
          ? ds_thumbnail_of_change(request->reader, key->event, key->width, key->height, error)
          : ds_thumbnail_of_image(request->reader, &request->image, key->width, key->height, error);

  return bitmap ? ds_bitmap_to_texture(bitmap) : NULL;
}

static gboolean
take_from_cache(DsImageThumbnail *self)
{
  const Picture *picture = g_hash_table_lookup(self->loader->cache, &self->key);

  if (!picture)
    return FALSE;
  g_set_object(&self->texture, picture->texture);
  self->current = TRUE;
  self->failed = picture->texture == NULL && !self->key.of_change;
  gtk_widget_set_tooltip_text(GTK_WIDGET(self), picture->failure);
  gtk_widget_queue_draw(GTK_WIDGET(self));
  return TRUE;
}

/* Images go first; changes go in the order of their events, which is the cheapest. */
static gboolean
start_next(gpointer data)
{
  Loader *loader = data;
  DsImageThumbnail *next = NULL;

  loader->start_source = 0;
  for (guint i = 0; i < loader->waiting->len; i++) {
    DsImageThumbnail *other = loader->waiting->pdata[i];

    if (!next ||
        (next->key.of_change && (!other->key.of_change || other->key.event < next->key.event)))
      next = other;
  }
  if (next) {
    Request request = {next->key, next->image, ds_image_reader_ref(loader->reader)};

    ds_worker_submit(loader->worker, g_memdup2(&request, sizeof request));
  }
  return G_SOURCE_REMOVE;
}

static void
on_loaded(gpointer owner, gpointer data, gpointer result, const GError *error)
{
  Loader *loader = owner;
  const Request *request = data;
  Picture *picture = g_new0(Picture, 1);
  gboolean wanted = FALSE;

  g_set_object(&picture->texture, result);
  picture->failure = error ? g_utf8_make_valid(error->message, -1) : NULL;
  if (g_hash_table_size(loader->cache) >= CACHE_LIMIT)
    g_hash_table_remove_all(loader->cache);
  g_hash_table_insert(loader->cache, g_memdup2(&request->key, sizeof(Key)), picture);

  for (guint i = loader->waiting->len; i-- > 0;) {
    DsImageThumbnail *waiter = loader->waiting->pdata[i];

    if (take_from_cache(waiter)) {
      g_ptr_array_remove_index(loader->waiting, i);
      wanted = TRUE;
    } else if (result && !request->key.of_change && !waiter->key.of_change &&
               waiter->image.resource == request->image.resource &&
               waiter->image.aspect == request->image.aspect && waiter->texture &&
               waiter->key.width == request->key.width) {
      /* It has moved on since it asked, but this is nearer than what it shows. */
      g_set_object(&waiter->texture, result);
      gtk_widget_queue_draw(GTK_WIDGET(waiter));
      g_ptr_array_add(loader->waiting, g_ptr_array_remove_index(loader->waiting, i));
    }
  }
  if (loader->start_source == 0)
    loader->start_source = g_timeout_add(wanted ? 0 : START_DELAY_MS, start_next, loader);
}

static Loader *
loader_acquire(DsCapture *capture)
{
  Loader *loader = g_object_get_qdata(G_OBJECT(capture), loader_quark());

  if (!loader) {
    loader = g_new0(Loader, 1);
    loader->reader = ds_image_reader_new(capture);
    loader->worker = ds_worker_new(load_in_thread, on_loaded, loader, request_free, g_object_unref);
    loader->cache = g_hash_table_new_full(key_hash, key_equal, g_free, picture_free);
    loader->waiting = g_ptr_array_new();
    g_object_set_qdata(G_OBJECT(capture), loader_quark(), loader);
  }
  loader->users++;
  return loader;
}

static void
loader_release(Loader *loader)
{
  if (--loader->users > 0)
    return;
  g_object_set_qdata(G_OBJECT(ds_image_reader_get_capture(loader->reader)), loader_quark(), NULL);
  g_clear_handle_id(&loader->start_source, g_source_remove);
  ds_worker_free(loader->worker);
  g_hash_table_unref(loader->cache);
  g_ptr_array_unref(loader->waiting);
  ds_image_reader_unref(loader->reader);
  g_free(loader);
}

static void
stop_waiting(DsImageThumbnail *self)
{
  if (self->loader)
    g_ptr_array_remove(self->loader->waiting, self);
}

static void
start_waiting(DsImageThumbnail *self)
{
  Loader *loader = self->loader;

  if (!g_ptr_array_find(loader->waiting, self, NULL))
    g_ptr_array_add(loader->waiting, self);
  if (loader->start_source == 0 && !ds_worker_is_busy(loader->worker))
    loader->start_source = g_timeout_add(START_DELAY_MS, start_next, loader);
}

static void
snapshot_cross(GtkWidget *widget, GtkSnapshot *snapshot, float width, float height)
{
  GdkRGBA color = ds_paint_foreground(widget, 0.35F);

  gtk_snapshot_save(snapshot);
  gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT(width / 2, height / 2));
  gtk_snapshot_rotate(snapshot, 45);
  gtk_snapshot_append_color(snapshot, &color, &GRAPHENE_RECT_INIT(-8, -1, 16, 2));
  gtk_snapshot_append_color(snapshot, &color, &GRAPHENE_RECT_INIT(-1, -8, 2, 16));
  gtk_snapshot_restore(snapshot);
}

static void
ds_image_thumbnail_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  DsImageThumbnail *self = DS_IMAGE_THUMBNAIL(widget);
  float width = gtk_widget_get_width(widget), height = gtk_widget_get_height(widget);

  if (self->loader && !self->current)
    start_waiting(self);
  if (self->failed)
    snapshot_cross(widget, snapshot, width, height);
  if (!self->texture)
    return;

  float across = gdk_texture_get_width(self->texture), down = gdk_texture_get_height(self->texture);
  float zoom = MIN(width / across, height / down);

  across = MAX(roundf(across * zoom), 3);
  down = MAX(roundf(down * zoom), 3);
  gtk_snapshot_append_texture(
      snapshot, self->texture,
      &GRAPHENE_RECT_INIT(floorf((width - across) / 2), floorf((height - down) / 2), across, down));
}

static void
ds_image_thumbnail_unmap(GtkWidget *widget)
{
  stop_waiting(DS_IMAGE_THUMBNAIL(widget));
  GTK_WIDGET_CLASS(ds_image_thumbnail_parent_class)->unmap(widget);
}

static void
ds_image_thumbnail_dispose(GObject *object)
{
  ds_image_thumbnail_clear(DS_IMAGE_THUMBNAIL(object));
  G_OBJECT_CLASS(ds_image_thumbnail_parent_class)->dispose(object);
}

static void
ds_image_thumbnail_class_init(DsImageThumbnailClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_image_thumbnail_dispose;
  widget_class->snapshot = ds_image_thumbnail_snapshot;
  widget_class->unmap = ds_image_thumbnail_unmap;
  gtk_widget_class_set_css_name(widget_class, "thumbnail");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void
ds_image_thumbnail_init(DsImageThumbnail *self)
{
  g_object_set(self, "halign", GTK_ALIGN_CENTER, "valign", GTK_ALIGN_CENTER, NULL);
}

GtkWidget *
ds_image_thumbnail_new(int width, int height)
{
  return g_object_new(DS_TYPE_IMAGE_THUMBNAIL, "width-request", width, "height-request", height,
                      NULL);
}

static void
drop_picture(DsImageThumbnail *self)
{
  g_clear_object(&self->texture);
  self->failed = FALSE;
  if (gtk_widget_get_has_tooltip(GTK_WIDGET(self)))
    gtk_widget_set_tooltip_text(GTK_WIDGET(self), NULL);
}

/* With `same_subject`, the old picture stays until the new one is ready. */
static void
show_key(DsImageThumbnail *self, DsCapture *capture, Key key, gboolean same_subject)
{
  GtkWidget *widget = GTK_WIDGET(self);
  int width, height;

  gtk_widget_get_size_request(widget, &width, &height);
  key.width = MAX(width, 1) * gtk_widget_get_scale_factor(widget);
  key.height = MAX(height, 1) * gtk_widget_get_scale_factor(widget);
  if (!self->loader || ds_image_reader_get_capture(self->loader->reader) != capture) {
    ds_image_thumbnail_clear(self);
    self->loader = loader_acquire(capture);
  } else if (key_equal(&key, &self->key)) {
    return;
  }

  self->key = key;
  self->current = FALSE;
  if (take_from_cache(self)) {
    stop_waiting(self);
  } else if (same_subject && gtk_widget_get_mapped(widget)) {
    start_waiting(self);
  } else {
    stop_waiting(self);
    drop_picture(self);
    gtk_widget_queue_draw(widget);
  }
}

/* Before any write: 0 until the first use, when the image is recorded, and then G_MAXUINT. */
static guint
find_last_write(DsCapture *capture, const DsImageRef *image)
{
  const DsResource *resource = ds_capture_lookup_resource(capture, image->resource);

  if (!resource || resource->n_uses == 0 || image->event < resource->uses[0].event)
    return 0;
  for (guint i = ds_resource_find_use(resource, image->event + !!image->after); i-- > 0;)
    if (resource->uses[i].written)
      return resource->uses[i].event;
  return G_MAXUINT;
}

void
ds_image_thumbnail_set_image(DsImageThumbnail *self, DsCapture *capture, const DsImageRef *image)
{
  gboolean same_subject = !self->key.of_change && image->resource == self->image.resource &&
                          image->aspect == self->image.aspect;
  Key key = {.event = find_last_write(capture, image),
             .resource = image->resource,
             .aspect = image->aspect,
             .level = image->level,
             .layer = image->layer,
             .sample = image->sample};

  self->image = *image;
  show_key(self, capture, key, same_subject);
}

void
ds_image_thumbnail_set_change(DsImageThumbnail *self, DsCapture *capture, guint event)
{
  show_key(self, capture, (Key){.of_change = TRUE, .event = event}, FALSE);
}

void
ds_image_thumbnail_clear(DsImageThumbnail *self)
{
  if (!self->loader)
    return;
  stop_waiting(self);
  g_clear_pointer(&self->loader, loader_release);
  drop_picture(self);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}
