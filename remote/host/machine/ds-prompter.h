/* Putting a question to the user while connecting: a host's fingerprint, a passphrase, a password.
 */
#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

#define DS_TYPE_PROMPTER (ds_prompter_get_type())
G_DECLARE_INTERFACE(DsPrompter, ds_prompter, DS, PROMPTER, GObject)

typedef enum {
  DS_QUESTION_TRUST,  /* yes or no, to an unknown host key; any string is yes */
  DS_QUESTION_SECRET, /* text that is hidden as it is typed */
  DS_QUESTION_TEXT,
} DsQuestionKind;

/* The strings are UTF-8, and may come from the server: they are neither markup nor safe on a
 * terminal. */
typedef struct {
  DsQuestionKind kind;
  const char *target;  /* the address that is being connected to */
  const char *details; /* lines to show first, such as the fingerprint; may be NULL */
  const char *prompt;  /* one line, such as "Password for pi@board:" */
} DsQuestion;

struct _DsPrompterInterface {
  GTypeInterface parent;

  /* Blocks until there is an answer; NULL if the user declines, or once `cancellable` is cancelled.
   * It is called in the thread that connects, and in others when a lost link is restored. */
  char *(*ask)(DsPrompter *self, const DsQuestion *question, GCancellable *cancellable);
};

/* With a NULL `self`, there is nobody to ask and the answer is NULL. */
char *ds_prompter_ask(DsPrompter *self, const DsQuestion *question, GCancellable *cancellable);

/* An answer, which is wiped as it is freed. */
typedef char DsSecret;
void ds_secret_free(DsSecret *secret);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsSecret, ds_secret_free)

G_END_DECLS
