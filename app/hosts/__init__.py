"""Where the widget runs: a file, a folder, a server, or a Panel app."""
