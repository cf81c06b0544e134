"""For those who work on the project. Not installed."""
