/* A card that states one finding: a title, the reasons for it, and links to what it is about. */
#pragma once

#include <gtk/gtk.h>

#include "model/ds-capture.h"
#include "views/ds-text-link.h"

G_BEGIN_DECLS

#define DS_TYPE_FINDING (ds_finding_get_type())
G_DECLARE_FINAL_TYPE(DsFinding, ds_finding, DS, FINDING, GtkBox)

/* `badge` is a word such as "Warning", and `badge_class` the style class that colours it.
 * `remedy` may be NULL. */
GtkWidget *ds_finding_new(const char *title, const char *badge, const char *badge_class,
                          const char *text, const char *remedy);

void ds_finding_add_link(DsFinding *self, const char *text, const DsLinkTarget *target);

/* Such as "Event 12: Glass globe". */
char *ds_finding_name_event(DsCapture *capture, guint event);

/* A start-aligned label of plain text that wraps. */
GtkWidget *ds_paragraph_new(const char *text, const char *css_class);

G_END_DECLS
