"""The one place that has the version. Reading it from the installed metadata is slow."""

VERSION = "0.3.0"
