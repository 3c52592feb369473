"""Touches that Playwright cannot make, or would wait before making."""

import time


async def middle(locator):
    box = await locator.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


async def _slide(tab, *fingers):
    """Each finger is its start and its end.

    The touches carry their own times, so that the speed is the same on any machine.
    """
    await tab.settle()
    screen, began = await tab.page.context.new_cdp_session(tab.page), time.time()
    steps = [
        [{axis: a[axis] + (b[axis] - a[axis]) * n / 4 for axis in "xy"} for a, b in fingers]
        for n in range(5)
    ]
    touches = [("Start", steps[0]), *(("Move", points) for points in steps[1:]), ("End", [])]
    for n, (kind, points) in enumerate(touches):
        await screen.send(
            "Input.dispatchTouchEvent",
            {"type": f"touch{kind}", "touchPoints": points, "timestamp": began + n / 100},
        )


async def flick(tab, start, end):
    """Drag a finger, and lift it while it still moves."""
    await _slide(tab, (start, end))


async def spread(tab, centre, factor):
    """A pinch, outwards."""

    def beside(distance):
        return centre | {"x": centre["x"] + distance}

    await _slide(tab, *((beside(gap), beside(gap * factor)) for gap in (-20, 20)))
