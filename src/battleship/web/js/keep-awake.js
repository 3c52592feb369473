export const canKeepAwake = "wakeLock" in navigator;

/**
 * Keep the display on, where the browser allows it, which is only over HTTPS or on this machine.
 * @param {AbortSignal} signal
 */
export function keepAwake(signal) {
  if (!("wakeLock" in navigator)) return;
  async function request() {
    const lock = await navigator.wakeLock.request().catch(() => null);
    if (signal.aborted) lock?.release();
    else signal.addEventListener("abort", () => lock?.release());
  }
  // The lock is lost whenever the tab is hidden.
  document.addEventListener("visibilitychange", () => document.hidden || request(), { signal });
  request();
}
