"""Stored tables and models: their folder, and the kinds of array that they hold."""
