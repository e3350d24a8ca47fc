// Keeps a person's place: when a menu closes, when a part of the page goes, and when a filter or tab loads a new page.
"use strict";

// Menus close on Escape, and when a click or the focus goes elsewhere.

function closeDetails(details) {
  if (details?.contains(document.activeElement)) details.querySelector("summary").focus();
  details?.removeAttribute("open");
}

const openMenus = () => document.querySelectorAll("details.menu[open]");

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  for (const menu of openMenus()) {
    event.preventDefault(); // the phone's sidebar around it stays open
    closeDetails(menu);
  }
});

function closeOtherMenus({ target }) {
  for (const menu of openMenus()) if (!menu.contains(target)) menu.open = false;
}

document.addEventListener("click", closeOtherMenus);
document.addEventListener("keyup", (event) => event.key === "Tab" && closeOtherMenus(event));

// When what has the focus goes, such as a decided request, the nearest part that stays takes it.
// That is never a button, so a second press of Enter decides nothing.

let held;

function partsAround(element) {
  const parts = [];
  for (let part = element; part?.closest("main"); part = part.parentElement) {
    if (part.id) parts.push(part, part.nextElementSibling, part.previousElementSibling);
  }
  return parts.filter((part) => part?.id && !part.matches("button"));
}

document.addEventListener("htmx:before:swap", () => {
  const element = document.activeElement;
  if (element !== document.body) held = { element, parts: partsAround(element), wasSent: element.form?.matches(".htmx-request") };
});

document.addEventListener("htmx:after:swap", () => {
  if (!held || document.activeElement !== document.body) return;
  const { element, parts, wasSent } = held;
  const heir = parts.find((part) => part.isConnected);
  held = null;
  // A morph takes away the tabindex that an earlier heir was given.
  if (!heir || (element.isConnected && element !== heir)) return;
  if (heir.tabIndex < 0) heir.tabIndex = -1;
  heir.focus({ preventScroll: true });
  if (wasSent && heir.matches("article")) heir.scrollIntoView({ block: "nearest" });
});

// A filter or a tab loads a page that looks like this one, which opens at the same place.

const PLACE = "belay-place";

function rememberPlace(path, selector) {
  sessionStorage.setItem(PLACE, JSON.stringify({ path, selector, top: scrollY }));
}

document.addEventListener("submit", ({ target }) => {
  if (target.matches("[data-filters]")) rememberPlace(location.pathname, `[data-filters] [name="${document.activeElement.name}"]`);
});

document.addEventListener("click", ({ target }) => {
  const tab = target.closest("[data-keeps-place] a");
  if (tab) rememberPlace(tab.pathname, "[data-keeps-place] [aria-current]");
});

const place = JSON.parse(sessionStorage.getItem(PLACE));
sessionStorage.removeItem(PLACE);
if (place?.path === location.pathname) {
  scrollTo({ top: place.top });
  const control = document.querySelector(place.selector);
  (control?.closest("details")?.querySelector("summary") ?? control)?.focus({ preventScroll: true });
  if (control?.selectionStart === 0) control.setSelectionRange(control.value.length, control.value.length);
}
