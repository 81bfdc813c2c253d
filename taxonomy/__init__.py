"""Readers of official and home-made occupation taxonomies."""
