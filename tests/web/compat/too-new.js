// What check.js must find. It is never run.

AbortSignal.any([]);
Map.groupBy([1], Number);
document.createElement("div").togglePopover();
/(?<=a)b/.test("ab");
new Set().union(new Set());
document.querySelector(":popover-open");
matchMedia("(width < 1px)");
