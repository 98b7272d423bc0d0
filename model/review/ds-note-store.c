#include "model/review/ds-note-store.h"

G_DEFINE_INTERFACE(DsNoteStore, ds_note_store, G_TYPE_OBJECT)

static void
ds_note_store_default_init(DsNoteStoreInterface *iface)
{
}

DsNoteRecord *
ds_note_record_new(const char *kind, const char *author, const char *text, gint64 after)
{
  DsNoteRecord *self = g_new(DsNoteRecord, 1);

  *self = (DsNoteRecord){
      .id = g_uuid_string_random(),
      .created = MAX(g_get_real_time(), MIN(after, G_MAXINT64 - 1) + 1),
      .kind = g_strdup(kind),
      .author = author ? g_utf8_make_valid(author, -1) : NULL,
      .text = g_utf8_make_valid(text, -1),
  };
  return self;
}

void
ds_note_record_free(DsNoteRecord *self)
{
  char *texts[] = {self->id,     self->kind, self->author,  self->text,
                   self->parent, self->run,  self->capture, self->anchor};

  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
    g_free(texts[i]);
  g_free(self);
}

GPtrArray *
ds_note_store_read(DsNoteStore *self, GError **error)
{
  return DS_NOTE_STORE_GET_IFACE(self)->read(self, error);
}

gboolean
ds_note_store_append(DsNoteStore *self, const DsNoteRecord *record, GError **error)
{
  return DS_NOTE_STORE_GET_IFACE(self)->append(self, record, error);
}
