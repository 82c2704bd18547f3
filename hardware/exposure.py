"""A fixed exposure that lamps on the mains cannot put stripes in."""

from math import ceil, floor

LONGEST_US = 100_000

_STEADY_US = 50_000  # short enough for a koan that is being turned, and a whole number of flickers on any mains


def flicker_safe(light_us: float, gains: tuple[float, float], mains_hz: int | None) -> tuple[int, float]:
    """An exposure time in microseconds and a gain within `gains` whose product is as near `light_us` as can be.

    The time is a whole number of flickers, unless the scene is too bright for even one. With the mains unknown it
    suits both 50 and 60 Hz if the scene allows, and otherwise 50 Hz.
    """
    least_gain, most_gain = gains
    longest_us = light_us / least_gain
    time_us = longest_us
    for period_us in [1e6 / (2 * mains_hz)] if mains_hz else [_STEADY_US, 10_000]:
        if longest_us >= period_us:
            wanted = max(round(_STEADY_US / period_us), ceil(light_us / most_gain / period_us))
            time_us = period_us * min(wanted, floor(longest_us / period_us), round(LONGEST_US / period_us))
            break
    return max(1, round(time_us)), min(max(light_us / max(1, time_us), least_gain), most_gain)
