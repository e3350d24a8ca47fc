// Keeps pages live and adds conveniences. Every link and form works without it.
"use strict";

const root = document.documentElement;
root.classList.add("has-script");
document.cookie = `belay_zone=${encodeURIComponent(Intl.DateTimeFormat().resolvedOptions().timeZone)}; path=/; max-age=31536000; samesite=lax`;

function toast(message) {
  const note = Object.assign(document.createElement("p"), { className: "toast danger", textContent: message });
  document.getElementById("toast").replaceChildren(note);
}

// Live parts. A hidden tab holds no stream, since a browser has only six connections to a host.

const RECONNECT_MS = 2000;
const CONNECT_MS = 8000;
const SILENCE_MS = 35000; // the server speaks every 15 s
let stream, timer;

function refresh(topics) {
  for (const part of document.querySelectorAll("[data-live]")) {
    const concerned = !topics || topics.includes("people") || part.dataset.live.split(" ").some((t) => topics.includes(t));
    if (concerned && !part.closest("#centre:not(:popover-open)")) htmx.trigger(part, "refresh", {}, false);
  }
}

// A stale page says so, and decides nothing. What is being typed stays.
function setStale(isStale) {
  root.classList.toggle("is-offline", isStale);
  for (const button of document.querySelectorAll(isStale ? "form[method=post] button:enabled" : "[data-stale]")) {
    button.disabled = button.toggleAttribute("data-stale", isStale);
  }
}

addEventListener("submit", (event) => {
  if (!root.classList.contains("is-offline") || event.target.method !== "post") return;
  event.preventDefault();
  event.stopPropagation();
}, true);

function disconnect() {
  clearTimeout(timer);
  stream?.close();
}

function connect() {
  disconnect();
  if (document.hidden || !document.body.dataset.events) return;
  let wasReady = false;
  const expectNews = (within) => {
    clearTimeout(timer);
    timer = setTimeout(lose, within);
  };
  expectNews(CONNECT_MS);
  stream = new EventSource(document.body.dataset.events);
  stream.addEventListener("ready", () => {
    wasReady = true;
    expectNews(SILENCE_MS);
    setStale(false);
    refresh();
  });
  stream.addEventListener("alive", () => expectNews(SILENCE_MS));
  stream.addEventListener("changed", (event) => refresh(event.data.split(" ")));
  // The server also ends a stream when the person's rights change, so one break proves nothing.
  stream.addEventListener("error", () => (wasReady ? connect() : lose()));
}

function lose() {
  disconnect();
  setStale(true);
  timer = setTimeout(reconnect, RECONNECT_MS);
}

async function reconnect() {
  connect();
  // A session that has ended looks like a lost connection to an EventSource.
  const probe = await fetch("/notifications/latest", { redirect: "manual", signal: AbortSignal.timeout(CONNECT_MS) }).catch(() => null);
  if (probe?.type === "opaqueredirect") location.reload();
}

addEventListener("offline", () => stream && lose());
addEventListener("online", connect);
document.addEventListener("visibilitychange", connect);
addEventListener("pageshow", connect);
addEventListener("pagehide", disconnect);

// Forms that post in place.

// markField points out the field that a refusal names, and no other.
function markField(form, name) {
  for (const field of form.querySelectorAll("[name]")) field.ariaInvalid = field.name === name ? "true" : null;
  form.querySelector("[aria-invalid]")?.focus();
}

document.addEventListener("htmx:after:request", (event) => {
  const { response, sourceElement, hx } = event.detail.ctx;
  const isForm = sourceElement.matches("form");
  if (isForm) markField(sourceElement, response.headers.get("Belay-Field"));
  if (response.status >= 400 && !hx.retarget && !hx.refresh && !hx.redirect) {
    // Not Belay's answer: a proxy's error page must not replace ours.
    event.preventDefault();
    if (isForm) toast(`The server answered with error ${response.status}. Try again.`);
  } else if (isForm && response.status < 400) {
    sourceElement.reset();
    closeDetails(sourceElement.closest("details"));
  }
});

document.addEventListener("htmx:error", (event) => {
  if (event.detail.ctx?.sourceElement.matches("form")) toast("Belay could not be reached. What you typed is still here.");
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-filters] select")) target.form.requestSubmit();
  const limit = Number(target.dataset.maxBytes);
  const tooLarge = limit && [...target.files].find((file) => file.size > limit);
  if (tooLarge) {
    toast(`${tooLarge.name} is larger than ${limit / 2 ** 20} MB.`);
    target.value = "";
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.closest("textarea")?.form?.requestSubmit();
  if (event.key === "Escape") document.querySelector(".toast")?.remove();
});

// Filters that are not set stay out of the address.
document.addEventListener("formdata", ({ target, formData }) => {
  if (!target.matches("[data-filters]")) return;
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});

document.addEventListener("click", async ({ target }) => {
  target.closest(".toast")?.remove();
  if (target.matches("[data-copy]")) {
    const code = target.parentElement.querySelector("code");
    getSelection().selectAllChildren(code);
    if (!navigator.clipboard) return; // only secure pages have one; the text is selected
    await navigator.clipboard.writeText(code.textContent);
    target.textContent = "Copied";
  }
});

// Two kinds of click decide nothing: one that closes a panel or menu, and the second half
// of a double click, which would hit the request that moved up into this place.

let isDismissing = false;

document.addEventListener("pointerdown", ({ target }) => {
  isDismissing = document.querySelector(":popover-open, details.menu[open]")?.contains(target) === false;
});

document.addEventListener("click", (event) => {
  const isStray = event.detail > 1 || (event.detail === 1 && isDismissing);
  if (isStray && event.target.closest("[data-decision] button")) event.preventDefault();
});

// Countdowns run from what the server said was left, so a wrong clock here does not matter.

const deadlines = new WeakMap();

function duration(seconds) {
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.round(seconds / 60);
  return [minutes >= 60 && `${Math.floor(minutes / 60)} h`, minutes % 60 && `${minutes % 60} min`].filter(Boolean).join(" ");
}

setInterval(() => {
  for (const clock of document.querySelectorAll("[data-seconds-left]")) {
    const told = clock.dataset.secondsLeft;
    if (deadlines.get(clock)?.told !== told) deadlines.set(clock, { told, at: Date.now() + (told - 1) * 1000 });
    const left = Math.max(0, Math.round((deadlines.get(clock).at - Date.now()) / 1000));
    clock.textContent = duration(left);
  }
}, 1000);
