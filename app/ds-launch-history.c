#include "app/ds-launch-history.h"

#include "app/ds-application.h"

/* A variable with a telling name, or with a password in a URL. */
#define SECRET                                                                                     \
  "^[^=]*(TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|COOKIE|(?<!HUD_)KEY=)"                          \
  "|^([^=]*_)?(PASS|PWD|AUTH)[_=]"                                                                 \
  "|://[^/@]*:[^/@]*@"

/* With NULL `texts`, the entry is removed. */
static void
store(const char *address, GVariant *texts)
{
  g_autoptr(GVariant) old = g_settings_get_value(ds_settings(), "launches");
  g_autoptr(GVariantDict) launches = g_variant_dict_new(old);

  if (texts != NULL)
    g_variant_dict_insert_value(launches, address, texts);
  else
    g_variant_dict_remove(launches, address);
  g_settings_set_value(ds_settings(), "launches", g_variant_dict_end(launches));
}

static char *
without_secrets(const char *environment)
{
  g_auto(GStrv) variables = NULL;
  GString *kept = g_string_new(NULL);

  g_shell_parse_argv(environment, NULL, &variables, NULL);
  for (GStrv variable = variables; variable != NULL && *variable != NULL; variable++) {
    gboolean is_plain = strpbrk(*variable, " \t\n'\"\\#") == NULL;
    g_autofree char *word = is_plain ? g_strdup(*variable) : g_shell_quote(*variable);

    if (!g_regex_match_simple(SECRET, *variable, G_REGEX_CASELESS, 0))
      g_string_append_printf(kept, "%s%s", kept->len > 0 ? " " : "", word);
  }
  return g_string_free(kept, FALSE);
}

GStrv
ds_launch_history_dup(const char *address)
{
  g_autoptr(GVariant) launches = g_settings_get_value(ds_settings(), "launches");
  g_auto(GStrv) texts = NULL;

  if (g_variant_lookup(launches, address, "^as", &texts) &&
      g_strv_length(texts) == DS_N_LAUNCH_TEXTS)
    return g_steal_pointer(&texts);
  return g_strdupv((char *[DS_N_LAUNCH_TEXTS + 1]){"", "", "", ""});
}

void
ds_launch_history_add(const char *address, const char *const texts[DS_N_LAUNCH_TEXTS])
{
  g_autofree char *environment = without_secrets(texts[DS_LAUNCH_ENVIRONMENT]);
  const char *kept[DS_N_LAUNCH_TEXTS];

  for (DsLaunchText i = 0; i < DS_N_LAUNCH_TEXTS; i++)
    kept[i] = i == DS_LAUNCH_ENVIRONMENT ? environment : texts[i];
  store(address, g_variant_new_strv(kept, DS_N_LAUNCH_TEXTS));
}

void
ds_launch_history_forget(const char *address)
{
  store(address, NULL);
}
