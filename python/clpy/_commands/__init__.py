"""The commands of `python -m clpy` that look after the devices and the cache."""
