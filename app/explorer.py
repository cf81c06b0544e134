"""The widget for notebooks and Panel apps."""

from .hosts.explorer import Explorer

__all__ = ["Explorer"]
