// Waits for results in plain sight: says that they are late, or why they failed, and tries again.

import { announce, content, hits } from "./page.js";
import { ask, pause } from "./requests.js";

const PATIENCE_MS = 700;
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 10_000;

const notice = Object.assign(document.createElement("p"), { id: "delay", className: "notice" });
// When the first of the requests that are still unanswered will be late. Typing on does not put it off.
let lateness;
let message;
// The query of the hits on the page, if the awaited markup is to replace them.
let staleQuery;

function say(newMessage) {
  message = newMessage;
  const isStale = staleQuery !== undefined;
  const text = isStale && hits().length ? `${message} The hits below are for “${staleQuery}”.` : message;
  content.classList.toggle("stale", isStale);
  if (notice.isConnected && notice.textContent === text) return;
  notice.textContent = text;
  content.prepend(notice);
  announce(text);
}

export const isDelayed = () => notice.isConnected;

// Gives the markup, or null if the request was aborted or refused for good.
export async function fetchPatiently(url, signal, replacedQuery) {
  if (signal.aborted) return null;
  staleQuery = replacedQuery;
  if (isDelayed()) say(message);
  else lateness ??= setTimeout(say, PATIENCE_MS, "Waiting for the search server…");
  for (let wait = FIRST_RETRY_MS; !signal.aborted; wait = Math.min(2 * wait, LONGEST_RETRY_MS)) {
    const { text, failure, mayPass } = await ask(url, signal);
    if (signal.aborted) break;
    clearTimeout(lateness);
    lateness = undefined;
    if (!failure) {
      notice.remove();
      content.classList.remove("stale");
      return text;
    }
    say(mayPass ? `${failure} Trying again…` : failure);
    if (!mayPass) break;
    await pause(wait);
  }
  return null;
}
