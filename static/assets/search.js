// Adds results as you type, completions and keys to a page that is complete without them.
// The server adds a cache key to each import that is written on one line, as these are.

import { closeCompletions, complete, completionList, stepCompletion } from "./completions.js";
import { announce, content, input, isLive } from "./page.js";
import { followHistory, loadMore, moveThroughHits, rememberPlace, resume, search } from "./results.js";
// Named here, so that the browser fetches all the modules side by side.
import {} from "./delays.js";
import {} from "./requests.js";

const SCROLL_PAUSE_MS = 150;
const form = input.form;

async function copyImport(button) {
  try {
    await navigator.clipboard.writeText(button.dataset.copy);
  } catch {
    // The Clipboard API is missing over plain HTTP, which is common on an intranet.
    const write = (event) => {
      event.clipboardData.setData("text/plain", button.dataset.copy);
      event.preventDefault();
    };
    document.addEventListener("copy", write, { once: true });
    if (!document.execCommand("copy")) return document.removeEventListener("copy", write);
  }
  button.textContent = "Copied";
  announce(`Copied ${button.dataset.copy}`);
  setTimeout(() => (button.textContent = "Copy import"), 1500);
}

// Returns true if the key was ours.
function handleKey({ key, shiftKey, target }) {
  const inBox = target === input;
  const hit = target.closest(".hit");
  if (key === "Escape") {
    closeCompletions();
    input.focus();
    input.value = "";
    if (isLive) search("");
  } else if (key === "/" && !inBox) {
    input.focus();
    input.select();
  } else if (key === "Tab" && inBox) {
    if (!stepCompletion(shiftKey ? -1 : 1)) return false;
    if (isLive) search(input.value, { typed: true });
  } else if ((key === "ArrowDown" || key === "ArrowUp") && isLive && input.value.trim()) {
    closeCompletions();
    moveThroughHits(key === "ArrowDown" ? 1 : -1);
  } else if ((key === "ArrowRight" || key === "ArrowLeft") && hit) {
    hit.querySelector("details").open = key === "ArrowRight";
  } else if (key === "c" && hit?.querySelector(".copy")) {
    copyImport(hit.querySelector(".copy"));
  } else {
    if (hit && (key === "Backspace" || /^\S$/.test(key))) input.focus();
    return false;
  }
  return true;
}

function handleTyping() {
  if (isLive) search(input.value, { typed: true });
  complete();
}

// Wiring

document.documentElement.classList.add("scripted");
Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false" });
input.setAttribute("aria-controls", completionList.id);
// `autofocus` waits for a frame, and would miss the first key of a quick typist.
if (isLive) input.focus({ preventScroll: true });
input.setSelectionRange(input.value.length, input.value.length);

input.addEventListener("input", handleTyping);
input.addEventListener("blur", closeCompletions);

// On mousedown, because by the click the box has lost the focus and closed the list.
completionList.addEventListener("mousedown", (event) => {
  event.preventDefault();
  const query = event.target.dataset.query;
  if (query === undefined) return;
  input.value = query;
  form.requestSubmit();
});

form.addEventListener("submit", (event) => {
  closeCompletions();
  if (!isLive) return;
  event.preventDefault();
  search(input.value);
});

document.addEventListener("keydown", (event) => {
  const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing);
  if (isPlain && handleKey(event)) event.preventDefault();
});

content.addEventListener("click", (event) => {
  const control = event.target.closest('.copy, [data-query], [rel="next"]');
  if (!control || !isLive || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (control.matches(".copy")) copyImport(control);
  else if (control.rel === "next") loadMore();
  else {
    search(new URLSearchParams(control.search).get("q"));
    // The link is about to go, and the focus with it. On a phone, this would raise the keyboard.
    if (matchMedia("(hover: hover)").matches) input.focus();
  }
});

if (isLive) {
  addEventListener("popstate", () => {
    closeCompletions();
    followHistory();
  });
  // Safari limits how often the history may be written, so not for each step of a key that is held.
  addEventListener("keyup", () => rememberPlace());
  addEventListener("click", ({ target }) => rememberPlace(target));
  let scrolling;
  addEventListener("scroll", () => {
    clearTimeout(scrolling);
    scrolling = setTimeout(rememberPlace, SCROLL_PAUSE_MS);
  });
  // A quick typist may have started before this script arrived.
  if (input.value === input.defaultValue) resume();
  else handleTyping();
}
