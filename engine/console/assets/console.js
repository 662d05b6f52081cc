// Comforts only: every page works without this file.
"use strict";

const refreshEvery = 2000;

// patch changes only what differs, so that focus and scrolling stay. A row that is another one now is replaced whole.
function patch(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  if (shown.nodeType !== Node.ELEMENT_NODE || shown.nodeName !== fresh.nodeName || shown.id !== fresh.id) {
    shown.replaceWith(fresh);
    return;
  }
  for (const name of shown.getAttributeNames()) if (!fresh.hasAttribute(name)) shown.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  const before = [...shown.childNodes], after = [...fresh.childNodes];
  after.forEach((node, i) => (before[i] ? patch(before[i], node) : shown.append(node)));
  before.slice(after.length).forEach((node) => node.remove());
}

function offerSelectAll(page) {
  for (const box of page.querySelectorAll("[data-select-all]")) box.hidden = false;
}

// A list must not move under someone who is choosing from it, or copying from it.
function inUse(part) {
  const selection = getSelection();
  return part.querySelector("input:checked") || (!selection.isCollapsed && selection.containsNode(part, true));
}

async function refresh() {
  // A page with nothing live of its own takes the banners and the menu's count from the cheapest one.
  const address = document.querySelector("main [data-live]:not(#banners)") ? location.href : "/nodes";
  const response = await fetch(address, { headers: { "Waybill-Refresh": "1" }, signal: AbortSignal.timeout(15000) });
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!fresh.getElementById("banners")) throw new Error("signed out");
  if (response.status === 404) return location.reload();
  offerSelectAll(fresh);
  for (const part of document.querySelectorAll("[data-live]")) {
    const next = fresh.getElementById(part.id);
    if (next && !inUse(part)) patch(part, next);
  }
}

async function keepFresh() {
  if (!document.hidden) {
    document.getElementById("offline").hidden = await refresh().then(() => true, () => false);
  }
  setTimeout(keepFresh, refreshEvery);
}

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, textarea, select")) return;
  event.preventDefault();
  document.getElementById("search")?.focus();
});

document.addEventListener("click", (event) => {
  if (event.target.matches("[data-select-all]")) {
    for (const box of document.querySelectorAll("input[form=chosen]")) box.checked = event.target.checked;
  } else if (event.target.matches("[data-back]") && history.length > 1) {
    event.preventDefault();
    history.back();
  }
});

// A double click must not send a file twice.
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (event.target.submitted) event.preventDefault();
  event.target.submitted = true;
});

addEventListener("pageshow", () => {
  for (const form of document.forms) form.submitted = false;
});

offerSelectAll(document);
if (document.getElementById("banners")) setTimeout(keepFresh, refreshEvery);
