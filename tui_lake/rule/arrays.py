"""The kinds of array, for type checkers. At run time they are only names, which spares NumPy."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Floats = NDArray[np.float64]
    Flags = NDArray[np.bool_]
    Indices = NDArray[np.uint32]
    Counts = NDArray[np.int64]
    Bits = NDArray[np.uint64]
else:
    Floats = Flags = Indices = Counts = Bits = Any
