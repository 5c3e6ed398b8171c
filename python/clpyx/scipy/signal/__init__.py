"""Convolutions, local filters and windows."""
