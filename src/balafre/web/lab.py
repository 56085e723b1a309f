"""The lab page. Every route in `ROUTES` is for the GM alone."""

from litestar.types import ControllerRouterHandler

ROUTES: list[ControllerRouterHandler] = []
