"""The classes by which packages tell that `fuse` is tracing them. Here it never is."""


class _FusionVarArray:
    pass


class _FusionVarScalar:
    pass
