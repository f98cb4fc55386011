"""Whole analyses that join several layers. Import each from its own module."""
