// Keeps the hits in step with the address, and the reader's place among them in the history.

import { fetchPatiently, isDelayed } from "./delays.js";
import { announce, content, hits, input, moreLink, root } from "./page.js";
import { TYPING_PAUSE_MS, latestOnly, pause, searchPart } from "./requests.js";

const supersede = latestOnly();
// The search part of the address that was last asked for.
let wanted = location.search;
let shownQuery = input.defaultValue;
// The page is whole, and is the one that the address names.
let isSettled = true;
let arrival = Promise.resolve();
// A burst of typing is one entry in the history. Anything else ends the burst.
let isTyping = false;

function queryOf(search) {
  const values = new URLSearchParams(search);
  return ["hoogle", "q", "scope"].flatMap((name) => values.getAll(name)).join(" ");
}

async function fetchPart(search, signal, staleQuery) {
  const html = await fetchPatiently(`${root}results${search}`, signal, staleQuery);
  return html === null ? null : Object.assign(document.createElement("template"), { innerHTML: html }).content;
}

const announceOutcome = () => announce(document.getElementById("outcome")?.textContent ?? "");

async function replaceHits(signal) {
  const part = await fetchPart(wanted, signal, shownQuery);
  if (!part) return false;
  content.replaceChildren(part);
  shownQuery = queryOf(wanted);
  const site = document.querySelector("title").dataset.site;
  document.title = shownQuery.trim() ? `${shownQuery} – ${site}` : site;
  announceOutcome();
  scrollTo(0, 0);
  return true;
}

async function appendHits(signal) {
  const link = moreLink();
  const part = await fetchPart(link.search, signal);
  if (!part) return false;
  const added = part.querySelectorAll(".hit");
  document.getElementById("hits").append(...added);
  link.replaceWith(...part.querySelectorAll('[rel="next"]'));
  // A type search knows more of its total with each page.
  if (added.length) document.getElementById("outcome")?.replaceWith(part.getElementById("outcome"));
  announceOutcome();
  return true;
}

// `chosen` is an element in the hit that the reader is on.
export function rememberPlace(chosen = document.activeElement) {
  if (!isSettled) return;
  const shown = hits();
  const place = {
    count: shown.length,
    chosen: shown.indexOf(chosen.closest(".hit")),
    opened: shown.flatMap((hit, position) => (hit.querySelector("details[open]") ? [position] : [])),
    top: scrollY,
  };
  if (JSON.stringify(place) !== JSON.stringify(history.state)) history.replaceState(place, "");
}

async function restorePlace(place, signal) {
  if (!place) return true;
  while (hits().length < place.count && moreLink()) {
    if (!(await appendHits(signal))) return false;
  }
  const shown = hits();
  for (const position of place.opened) shown[position]?.querySelector("details").setAttribute("open", "");
  shown[place.chosen]?.querySelector(".name").focus({ preventScroll: true });
  scrollTo(0, place.top);
  return true;
}

// Runs `change` in place of any other. It tells whether it got to its end.
function settle(change) {
  const signal = supersede();
  wanted = location.search;
  isSettled = false;
  arrival = change(signal).then((isDone) => {
    if (!signal.aborted) isSettled = isDone;
  });
}

export function search(query, { typed = false } = {}) {
  const part = searchPart(query);
  history[part === location.search || (typed && isTyping) ? "replaceState" : "pushState"](null, "", root + part);
  isTyping = typed;
  if (input.value !== query) input.value = query;
  settle(async (signal) => {
    if (typed) await pause(TYPING_PAUSE_MS);
    return replaceHits(signal);
  });
}

// For a page that the server has rendered, which has only the first hits.
export function resume() {
  settle((signal) => restorePlace(history.state, signal));
}

export function followHistory() {
  // A link within the page changes only the fragment.
  if (location.search === wanted) return rememberPlace();
  const place = history.state;
  input.value = queryOf(location.search);
  isTyping = false;
  settle(async (signal) => (await replaceHits(signal)) && restorePlace(place, signal));
}

export async function loadMore() {
  if (!isSettled) return;
  const count = hits().length;
  if (!(await appendHits(supersede()))) return;
  hits()[count]?.querySelector(".name").focus();
  rememberPlace();
}

export async function moveThroughHits(step) {
  isTyping = false;
  // Hits that are about to come are worth the wait. In an outage, the old ones are all there is.
  const awaited = arrival;
  if (!isDelayed()) await awaited;
  if (awaited !== arrival) return;
  const shown = hits();
  const position = shown.indexOf(document.activeElement.closest(".hit")) + step;
  if (position < 0) input.focus();
  else if (shown[position]) shown[position].querySelector(".name").focus();
  else if (moreLink()) loadMore();
}
