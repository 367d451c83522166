"""A user's own Gymnasium environment, as settings hold it."""

import pickle
from secrets import token_hex
from typing import Any, Self
from weakref import WeakValueDictionary

_by_key: "WeakValueDictionary[str, Instance]" = WeakValueDictionary()


class Instance:
    """One handing over of an environment. It may be changed before the next, so they differ."""

    def __init__(self, env: Any, key: str = "") -> None:
        self.env, self.key = env, key or token_hex(8)
        _by_key[self.key] = self

    @staticmethod
    def find(key: str) -> "Instance | None":
        """Plain settings name one by its key, which holds in this process and in its forks."""
        return _by_key.get(key)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> Any:
        import cloudpickle  # Gymnasium's wrappers are often given lambdas.

        try:
            return _unpickled, (self.key, cloudpickle.dumps(self.env))
        except Exception:  # It holds a lock or a socket, say. The rest of a run is still of use.
            return Instance.find, (self.key,)


def _unpickled(key: str, env: bytes) -> Instance:
    return Instance.find(key) or Instance(pickle.loads(env), key)
