from contextlib import AbstractContextManager, nullcontext


def changing(*_: object) -> AbstractContextManager[None]:
    return nullcontext()
