// Adds results as you type, completions and keys to a page that is complete without them.

const input = document.getElementById("query");
const form = input.form;
const content = document.getElementById("content");
const dropdown = document.getElementById("completions");
const announcer = document.getElementById("announcer");
const root = form.getAttribute("action");
const isLive = "live" in input.dataset;
// Short enough to feel instant, and spares a CGI host a process for each key of a burst.
const TYPING_PAUSE_MS = 40;

// Returns a fetcher that gives null for any reply but the one to its latest request.
function latestOnly() {
  let current;
  return async (url) => {
    current?.abort();
    const mine = (current = new AbortController());
    if (!url) return null;
    try {
      const reply = await fetch(url, { signal: mine.signal });
      const text = await reply.text();
      return mine === current ? { status: reply.status, text } : null;
    } catch {
      return mine === current ? { status: 0, text: "" } : null;
    }
  };
}

const fetchResults = latestOnly();
const fetchCompletions = latestOnly();
const searchPart = (query) => (query ? `?${new URLSearchParams({ q: query })}` : "");
const isAnswer = (reply) => reply.status === 200 || reply.status === 400;

function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

function showFailure() {
  const notice = document.createElement("p");
  notice.className = "notice";
  notice.id = "failure";
  notice.textContent = announcer.textContent = "The search server is not answering.";
  document.getElementById("failure")?.remove();
  content.prepend(notice);
}

// Results

let pendingSearch;
let arrival = Promise.resolve();
// A burst of typing is one entry in the history. Anything else ends the burst.
let isTyping = false;

async function load(search) {
  const reply = await fetchResults(`${root}results${search}`);
  if (!reply) return;
  if (!isAnswer(reply)) return showFailure();
  content.replaceChildren(parse(reply.text));
  const site = document.querySelector("title").dataset.site;
  document.title = input.value.trim() ? `${input.value} – ${site}` : site;
  announcer.textContent = document.getElementById("outcome")?.textContent ?? "";
  scrollTo(0, 0);
}

function search(query, { typed = false } = {}) {
  const part = searchPart(query);
  if (part !== location.search) {
    history[typed && isTyping ? "replaceState" : "pushState"](null, "", root + part);
  }
  isTyping = typed;
  if (input.value !== query) input.value = query;
  clearTimeout(pendingSearch);
  fetchResults(null);
  arrival = new Promise((resolve) => {
    pendingSearch = setTimeout(() => resolve(load(part)), typed ? TYPING_PAUSE_MS : 0);
  });
}

async function loadMore(link) {
  const reply = await fetchResults(`${root}results${link.search}`);
  if (!reply) return;
  if (reply.status !== 200) return showFailure();
  const page = parse(reply.text);
  const hits = [...page.querySelectorAll(".hit")];
  const next = page.querySelector('[rel="next"]');
  document.getElementById("hits").append(...hits);
  link.replaceWith(...(next ? [next] : []));
  hits[0]?.querySelector(".name").focus();
}

// Completions

let pendingCompletion;

function showCompletions(completions) {
  const options = completions.map(({ word, query }, number) => {
    const option = document.createElement("li");
    option.id = `completion-${number}`;
    option.role = "option";
    option.textContent = word;
    option.dataset.query = query;
    return option;
  });
  dropdown.replaceChildren(...options);
  dropdown.hidden = !options.length;
  input.ariaExpanded = String(!dropdown.hidden);
  input.removeAttribute("aria-activedescendant");
}

function closeCompletions() {
  clearTimeout(pendingCompletion);
  fetchCompletions(null);
  showCompletions([]);
}

async function complete() {
  const reply = await fetchCompletions(`${root}api/complete${searchPart(input.value)}`);
  if (!reply || document.activeElement !== input) return;
  const found = reply.status === 200 ? JSON.parse(reply.text).completions : [];
  showCompletions(found.filter(({ query }) => query !== input.value).slice(0, 8));
}

// Returns false at either end of the list, where Tab should move on as usual.
function stepCompletion(step) {
  const options = [...dropdown.children];
  const chosen = options.findIndex((option) => option.ariaSelected === "true");
  const next = options[chosen + step];
  if (!next) return false;
  for (const option of options) option.ariaSelected = String(option === next);
  input.setAttribute("aria-activedescendant", next.id);
  input.value = next.dataset.query;
  if (isLive) search(input.value, { typed: true });
  return true;
}

// Hits

async function moveThroughHits(step) {
  closeCompletions();
  isTyping = false;
  await arrival;
  const hits = [...content.querySelectorAll(".hit")];
  const position = hits.indexOf(document.activeElement.closest(".hit")) + step;
  const more = content.querySelector('[rel="next"]');
  if (position < 0) input.focus();
  else if (hits[position]) hits[position].querySelector(".name").focus();
  else if (more) loadMore(more);
}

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
  announcer.textContent = `Copied ${button.dataset.copy}`;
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
    return stepCompletion(shiftKey ? -1 : 1);
  } else if ((key === "ArrowDown" || key === "ArrowUp") && isLive && input.value.trim()) {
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

// Wiring

document.documentElement.classList.add("scripted");
Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false" });
input.setAttribute("aria-controls", dropdown.id);
// `autofocus` waits for a frame, and would miss the first key of a quick typist.
if (isLive) input.focus({ preventScroll: true });
input.setSelectionRange(input.value.length, input.value.length);

input.addEventListener("input", () => {
  if (isLive) search(input.value, { typed: true });
  clearTimeout(pendingCompletion);
  fetchCompletions(null);
  pendingCompletion = setTimeout(complete, TYPING_PAUSE_MS);
});
input.addEventListener("blur", closeCompletions);

// On mousedown, because by the click the box has lost the focus and closed the list.
dropdown.addEventListener("mousedown", (event) => {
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
  else if (control.rel === "next") loadMore(control);
  else {
    search(new URLSearchParams(control.search).get("q"));
    // The link is about to go, and the focus with it. On a phone, this would raise the keyboard.
    if (matchMedia("(hover: hover)").matches) input.focus();
  }
});

addEventListener("popstate", () => {
  if (!isLive) return;
  const values = new URLSearchParams(location.search);
  input.value = ["hoogle", "q", "scope"].flatMap((name) => values.getAll(name)).join(" ");
  isTyping = false;
  clearTimeout(pendingSearch);
  closeCompletions();
  arrival = load(location.search);
});
