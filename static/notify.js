// The notification centre's panel, the service worker, and this device's push subscription.
"use strict";

navigator.serviceWorker?.register("/worker.js").catch(() => {}); // it is tried again on the next page
root.classList.toggle("can-push", "serviceWorker" in navigator && "PushManager" in window);

document.getElementById("centre")?.addEventListener("toggle", ({ newState }) => {
  if (newState === "open") htmx.trigger("#latest", "refresh", {}, false);
});

// A device is told nothing once its session has ended. When the same person signs
// in here again, the subscription is handed to the new session.
const SUBSCRIBER = "belay-subscriber";
const { viewer } = document.body.dataset;

async function save(subscription) {
  const { endpoint, keys } = subscription.toJSON();
  const body = new URLSearchParams({ endpoint, ...keys });
  const response = await fetch("/account/notifications/devices", { method: "POST", body, redirect: "error" });
  if (!response.ok) throw new Error(await response.text());
  localStorage.setItem(SUBSCRIBER, viewer);
}

async function handOver() {
  const before = localStorage.getItem(SUBSCRIBER);
  if (before === viewer || before?.split(" ")[0] !== viewer.split(" ")[0]) return;
  const subscription = await (await navigator.serviceWorker.ready).pushManager.getSubscription();
  if (subscription) await save(subscription);
}

if (viewer) handOver().catch(() => {}); // as above

document.addEventListener("submit", ({ target, submitter }) => {
  if (!target.closest("[data-this-device]") || target.action.endsWith("/test")) return;
  if (submitter.value === "on") localStorage.setItem(SUBSCRIBER, viewer);
  else localStorage.removeItem(SUBSCRIBER);
}, true);

async function subscribe(applicationServerKey) {
  if ((await Notification.requestPermission()) !== "granted") {
    throw new Error("This browser blocks notifications from Belay. Allow them in its site settings, then try again.");
  }
  const { pushManager } = await navigator.serviceWorker.ready;
  // One that was made for another server's key would stand in the way.
  await (await pushManager.getSubscription())?.unsubscribe();
  await save(await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey }));
}

document.addEventListener("click", ({ target }) => {
  if (target.dataset.pushKey) subscribe(target.dataset.pushKey).catch((error) => toast(error.message));
});

// The time zones to choose from are the browser's own.
if (document.querySelector("[list=zones]")) {
  const zones = Object.assign(document.createElement("datalist"), { id: "zones" });
  zones.append(...Intl.supportedValuesOf("timeZone").map((zone) => new Option(zone)));
  document.body.append(zones);
}
