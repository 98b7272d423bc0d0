#include "remote/host/machine/ds-prompter.h"

G_DEFINE_INTERFACE(DsPrompter, ds_prompter, G_TYPE_OBJECT)

static void
ds_prompter_default_init(DsPrompterInterface *iface)
{
}

char *
ds_prompter_ask(DsPrompter *self, const DsQuestion *question, GCancellable *cancellable)
{
  if (!self || g_cancellable_is_cancelled(cancellable))
    return NULL;

  g_autofree char *details =
      question->details && *question->details ? g_utf8_make_valid(question->details, -1) : NULL;
  g_autofree char *prompt = g_strstrip(g_utf8_make_valid(question->prompt, -1));
  return DS_PROMPTER_GET_IFACE(self)->ask(
      self, &(DsQuestion){question->kind, question->target, details, prompt}, cancellable);
}

void
ds_secret_free(DsSecret *secret)
{
  if (secret)
    explicit_bzero(secret, strlen(secret));
  g_free(secret);
}
