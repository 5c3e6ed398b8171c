"""Routines that read or write the elements that indices or conditions pick."""

from .finding import *
from .putting import *
from .taking import *
