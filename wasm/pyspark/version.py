"""The Spark release whose behaviour Larder reproduces."""

__version__ = "4.1.2"
