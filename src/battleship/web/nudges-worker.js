// The service worker: it shows a nudge, and opens its game. It caches nothing.

self.addEventListener("install", () => self.skipWaiting());

// Safari ends a subscription whose messages are not shown, so the server decides what is sent.
self.addEventListener("push", (event) => {
  const { title, body, link, tag } = event.data.json();
  // A second nudge about a game must sound. A second challenge from one player need not.
  const options = { body, tag, renotify: link !== "#/", icon: "icons/192.png", data: link };
  event.waitUntil(self.registration.showNotification(title, options));
});

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openPage(event.notification.data));
});

async function openPage(link) {
  const { scope } = self.registration;
  const tabs = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  const tab = tabs.find(({ url }) => new URL(".", url).href === scope);
  if (!tab) return self.clients.openWindow(scope + link);
  tab.postMessage(link);
  return tab.focus();
}
