"""From text to a GiNZA parse: the one way that `load()`, the command line and the build handle text."""
