// The service worker. It keeps only the offline page and what that needs, never a page with data.
// The server puts KEPT, their addresses with the page's first, in front of this file.

const CACHE = KEPT.join(" ");

addEventListener("install", (event) => {
  skipWaiting();
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(KEPT)));
});

addEventListener("activate", (event) => {
  const dropOld = async () => {
    for (const name of await caches.keys()) if (name !== CACHE) await caches.delete(name);
  };
  event.waitUntil(dropOld().then(() => clients.claim()));
});

async function pageOrOffline(request) {
  const response = await fetch(request).catch(() => null);
  // Belay itself never answers with these, but a proxy does while Belay is away.
  const isAway = !response || response.status === 502 || response.status === 504;
  return (isAway && (await caches.match(KEPT[0]))) || response || Response.error();
}

addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET") return;
  if (request.mode === "navigate") {
    event.respondWith(pageOrOffline(request));
  } else if (KEPT.includes(request.url.slice(origin.length))) {
    event.respondWith(caches.match(request).then((kept) => kept ?? fetch(request)));
  }
});

addEventListener("push", (event) => {
  const { title, body, path, tag } = event.data.json();
  event.waitUntil(registration.showNotification(title, { body, tag, data: path, icon: "/static/icon-192.png" }));
});

// A window that shows another page is left alone, since someone may be typing in it.
async function show(path) {
  const windows = await clients.matchAll({ type: "window" });
  const open = windows.find((window) => window.url === origin + path);
  return open ? open.focus() : clients.openWindow(path);
}

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(show(event.notification.data));
});
