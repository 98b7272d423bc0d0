#include "config.h"

#include "views/compare/ds-compare-panel.h"

#include <glib/gi18n.h>

DsComparer *
ds_compare_panel_get_comparer(gpointer panel)
{
  return ds_comparer_get(ds_panel_get_selection(panel));
}

DsComparer *
ds_compare_panel_follow(DsPanel *panel)
{
  DsComparer *comparer = ds_compare_panel_get_comparer(panel);

  ds_panel_follow(panel, comparer, "changed");
  ds_comparer_wake(comparer);
  return comparer;
}

void
ds_compare_panel_show_absence(DsPanel *panel)
{
  DsComparer *comparer = ds_compare_panel_get_comparer(panel);

  if (ds_comparer_is_busy(comparer))
    ds_panel_show_loading(panel);
  else if (ds_comparer_get_error(comparer))
    ds_panel_show_failed(panel, _("Cannot Compare"), ds_comparer_get_error(comparer));
  else if (ds_comparer_get_comparison(comparer))
    ds_panel_show_empty(panel, _("No Events"), _("Neither capture has any."));
  else if (ds_comparer_get_chosen(comparer, DS_SIDE_A)->run ||
           ds_comparer_get_chosen(comparer, DS_SIDE_B)->run)
    ds_panel_show_empty(panel, _("Counters Only"),
                        _("A run with no capture can be compared in the Runs panel."));
  else
    ds_panel_show_empty(panel, _("Nothing to Compare"),
                        _("Capture another frame, or open another session to compare with."));
}

gboolean
ds_comparison_keep(DsComparison **kept, DsComparison *comparison)
{
  if (*kept == comparison)
    return FALSE;
  g_clear_pointer(kept, ds_comparison_unref);
  *kept = comparison ? ds_comparison_ref(comparison) : NULL;
  return TRUE;
}

gboolean
ds_comparer_row_is_folded(DsComparer *comparer, const DsComparisonRow *row)
{
  return row->match == DS_MATCH_CHANGED && !ds_comparer_row_differs(comparer, row);
}

const char *
ds_comparer_get_row_style(DsComparer *comparer, const DsComparisonRow *row)
{
  return ds_comparer_row_is_folded(comparer, row) ? "common" : ds_match_get_id(row->match);
}

const char *
ds_comparer_get_row_title(DsComparer *comparer, const DsComparisonRow *row)
{
  return ds_comparer_row_is_folded(comparer, row) ? _("Only common differences")
                                                  : ds_match_get_title(row->match);
}
