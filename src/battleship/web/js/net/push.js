// This browser's subscription to Web Push, and keeping the server's copy of it right.

/** @import { Session } from "./session.js" */
import { browserStorage } from "../storage.js";
import { Refusal } from "./connection.js";
import { ofKind } from "./protocol.js";

const WORKER = "nudges-worker.js";

// The Content-Security-Policy lets a script's address through only from a policy.
const policy = /** @type {any} */ (window).trustedTypes?.createPolicy("worker", {
  createScriptURL: () => WORKER,
});

export const wantsNudges = () => browserStorage.get("nudges") === true;

/** Why this browser cannot be nudged, or "". */
export function whyNoPush() {
  if (!isSecureContext) {
    return "Browsers allow nudges only from an https:// address, and this page is not at one. Ask whoever runs the server.";
  }
  if (!("PushManager" in window && "Notification" in window && "serviceWorker" in navigator)) {
    // Only Apple's phones and tablets have it.
    return "standalone" in navigator
      ? "On an iPhone or iPad, nudges need iOS 16.4, and the page on the home screen. Press Share, then Add to Home Screen, and sign in there with your recovery phrase or a sign-in link."
      : "This browser has no push notifications, or none in a private window.";
  }
  return Notification.permission === "denied"
    ? "Notifications from this site are blocked. Allow them in the browser's settings."
    : "";
}

/** @param {Session} session */
export const askAboutNudges = async (session) =>
  ofKind("NUDGES", await session.command("NUDGES"))[0];

/** Call it straight from a press, or Safari will not ask. @param {Session} session */
export async function turnOn(session) {
  if ((await Notification.requestPermission()) !== "granted") {
    throw new Refusal("push", "you have not allowed notifications");
  }
  await subscribe(session);
  browserStorage.set("nudges", true);
}

/** Once the browser has dropped it, the push service refuses it for every name. */
export async function dropSubscription() {
  browserStorage.set("nudges", false);
  const worker = await ownWorker();
  for (const shown of (await worker?.getNotifications()) ?? []) shown.close();
  await (await worker?.pushManager.getSubscription())?.unsubscribe();
}

/** @param {string} tag of a nudge that has done its job */
export async function closeNudge(tag) {
  for (const shown of (await (await ownWorker())?.getNotifications({ tag })) ?? []) shown.close();
}

async function ownWorker() {
  const worker = await navigator.serviceWorker?.getRegistration();
  return worker?.scope === new URL(".", location.href).href ? worker : undefined;
}

/** @param {Session} session */
export async function subscribe(session) {
  const { key } = await askAboutNudges(session);
  const { endpoint, keys } = await subscriptionFor(key).catch(() => {
    throw new Refusal("push", "this browser cannot reach its push service, or has it switched off");
  });
  await session.command(`NUDGES ON ${endpoint} ${keys?.p256dh} ${keys?.auth} ${location.hostname}`);
}

/** @param {string} key the server's */
async function subscriptionFor(key) {
  await navigator.serviceWorker.register(policy?.createScriptURL("") ?? WORKER);
  const { pushManager } = await navigator.serviceWorker.ready;
  // A server with a new database has a new key.
  if (key !== browserStorage.get("push-key")) {
    await (await pushManager.getSubscription())?.unsubscribe();
  }
  const made = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
  browserStorage.set("push-key", key);
  return made.toJSON();
}
