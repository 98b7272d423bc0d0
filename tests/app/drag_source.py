"""A small window from which the file named on the command line can be dragged."""

import sys

import gi

gi.require_version("Gdk", "4.0")
gi.require_version("Gtk", "4.0")
from gi.repository import Gdk, Gio, GLib, Gtk  # noqa: E402

uris = GLib.Bytes(Gio.File.new_for_path(sys.argv[1]).get_uri().encode() + b"\r\n")
source = Gtk.DragSource(content=Gdk.ContentProvider.new_for_bytes("text/uri-list", uris))
window = Gtk.Window(title="Not Drawscope", default_width=200, default_height=200)
window.add_controller(source)
window.present()
GLib.MainLoop().run()
