"""Stands in for the GPU's memory and driver, as a script uses them around its launches."""

from __future__ import annotations

from contextlib import nullcontext
from typing import Any, Iterator, NamedTuple

from .libraries import cuda, dispatcher, np

DRIVER_CALLS = """synchronize stream default_stream event get_current_device select_device list_devices gpus close
    detect is_available current_context pinned defer_cleanup profiling""".split()


class MemoryInfo(NamedTuple):
    free: int
    total: int


class Driver:
    """Each of the driver's objects: the card, a context, a stream or an event. It has the card's attributes.

    Any other name gives the same object again. That is no number, so no launch is shaped by a value that is not known.
    """

    def __init__(self, capability: int, memory: int, attributes: dict[str, int]) -> None:
        vars(self).update(attributes)
        self.id, self.compute_capability, self.memory = 0, divmod(capability, 10), memory

    def __getattr__(self, name: str) -> Driver:
        if name.startswith("_"):  # NumPy and Python look for their protocols by such names
            raise AttributeError(name)
        return self

    def __call__(self, *_: Any, **__: Any) -> Driver:
        return self

    __getitem__ = __enter__ = __call__

    def __exit__(self, *_: Any) -> None:
        pass

    def __iter__(self) -> Iterator[Driver]:
        yield self

    def __len__(self) -> int:
        return 1

    def get_memory_info(self) -> MemoryInfo:
        return MemoryInfo(self.memory, self.memory)

    def elapsed_time(self, *_: Any) -> float:
        return 1.0


class DeviceArray(np.ndarray):  # type: ignore[misc]
    is_unset = False  # nothing can have been stored in it since device_array made it

    def __getitem__(self, index: Any) -> Any:
        self.is_unset = False  # a slice may be stored to
        return super().__getitem__(index)

    def __setitem__(self, index: Any, value: Any) -> None:
        self.is_unset = False
        super().__setitem__(index, value)

    def copy_to_host(self, ary: Any = None, stream: Any = 0) -> Any:
        return np.asarray(self) if ary is None else ary

    def copy_to_device(self, ary: Any, stream: Any = 0) -> None:
        self.is_unset = False


def new_array(shape: Any, dtype: Any = float, *_: Any, **__: Any) -> Any:
    return np.zeros(shape, dtype).view(DeviceArray)


def device_array(shape: Any, dtype: Any = float, *_: Any, **__: Any) -> Any:
    array = new_array(shape, dtype)
    array.is_unset = True
    return array


def to_device(obj: Any, stream: Any = 0, copy: bool = True, to: Any = None) -> Any:
    array = np.asarray(obj).view(DeviceArray) if to is None else to
    array.is_unset = not copy
    return array


def mapped(*arrays: Any, **_: Any) -> nullcontext[Any]:
    return nullcontext(to_device(arrays[0]) if len(arrays) == 1 else list(map(to_device, arrays)))


def replace_gpu(driver: Driver) -> None:
    for name in DRIVER_CALLS:
        setattr(cuda, name, driver)
    dispatcher.get_current_device = driver
    cuda.event_elapsed_time = driver.elapsed_time
    for kind in ("device", "pinned", "mapped", "managed"):
        make = device_array if kind == "device" else new_array
        setattr(cuda, f"{kind}_array", make)
        setattr(cuda, f"{kind}_array_like", lambda like, *_, make=make, **__: make(like.shape, like.dtype))
    cuda.to_device, cuda.mapped = to_device, mapped
