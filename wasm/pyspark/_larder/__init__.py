"""The parts of the package that PySpark has no counterpart for. None of this is public API."""
