"""The errors that rtfront raises on purpose. Each message names the cause and the cure."""


class Error(Exception):
    """The root of every error that rtfront raises on purpose."""


class InputError(Error, ValueError):
    """Samples, a setting or a file's contents can't be used."""


class ModelError(Error):
    """A model file can't be loaded, or doesn't fit this version."""


class DeviceError(Error):
    """A microphone can't be found or opened."""


class WireError(Error):
    """A socket can't be bound, reached or trusted."""
