"""The settings of a running session: `spark.conf`."""

from __future__ import annotations

from pyspark._larder.channel import Channel
from pyspark._larder.checks import NO_VALUE, require, setting_text
from pyspark._larder.lacking import lacks


@lacks("isModifiable")
class RuntimeConfig:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    def set(self, key: str, value: str | int | bool) -> None:
        self._channel.call("conf_set", key=key, value=setting_text(value))

    def get(self, key: str, default: str | None = NO_VALUE) -> str | None:
        require(key, str, "NOT_STR", "key")
        if default is not NO_VALUE and default is not None:
            require(default, str, "NOT_STR", "default")
        value = self._channel.call("conf_get", key=key, optional=default is not NO_VALUE)["value"]
        return default if value is None and default is not NO_VALUE else value

    @property
    def getAll(self) -> dict[str, str]:
        return dict(self._channel.call("conf_all")["values"])

    def unset(self, key: str) -> None:
        self._channel.call("conf_unset", key=key)
