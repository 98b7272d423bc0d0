i18n.gettext('drawscope', preset: 'glib', args: ['--copyright-holder=The Drawscope authors'])
