"""Drawings as inline SVG. They take numbers and names, and know nothing of protocols."""
