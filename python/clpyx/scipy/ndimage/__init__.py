"""Filters, morphology, interpolation and measurements of images with any number of axes."""
