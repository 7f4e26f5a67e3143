// Asks the server, and says why when it gives no answer.

const TIMEOUT_MS = 15_000;
// A CGI relay or a proxy gives these for a server that is down.
const GATEWAY_STATUSES = [502, 503, 504];
const DOWN = "The search server is not answering.";

export const searchPart = (query) => (query ? `?${new URLSearchParams({ q: query })}` : "");

const passing = (failure) => ({ failure, mayPass: true });
const lasting = (failure) => ({ failure, mayPass: false });

async function read(reply) {
  const { status, type, headers } = reply;
  // A 400 is the page that explains a mistake in the query.
  if (status === 200 || status === 400) return { status, text: await reply.text() };
  if (headers.has("Hayoo-Error")) return passing(headers.get("Hayoo-Error"));
  if (GATEWAY_STATUSES.includes(status)) return passing(DOWN);
  if (status >= 500) return passing(`The search server failed with error ${status}. Its log says why.`);
  if (status === 429) return passing("The server has had too many requests.");
  if (status === 401 || type === "opaqueredirect") return lasting("You need to sign in. Reload the page to do so.");
  if (status === 414) return lasting("The query is too long for the web server.");
  return lasting(`The server refused the search with error ${status}.`);
}

// Gives `{ status, text }`, or `{ failure, mayPass }`. The caller checks whether it has aborted.
export async function ask(url, signal) {
  const request = new AbortController();
  const abort = () => request.abort();
  const timer = setTimeout(abort, TIMEOUT_MS);
  signal.addEventListener("abort", abort);
  try {
    // Only a sign-in proxy redirects these requests, and its form is no answer.
    return await read(await fetch(url, { signal: request.signal, redirect: "manual" }));
  } catch {
    if (request.signal.aborted) return passing(`The search server did not answer in ${TIMEOUT_MS / 1000} seconds.`);
    return passing(navigator.onLine ? DOWN : `${DOWN} This device is offline.`);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
  }
}

// Returns a function that gives a new signal each time, and aborts the one before.
export function latestOnly() {
  let current;
  return () => {
    current?.abort();
    current = new AbortController();
    return current.signal;
  };
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
// Short enough to feel instant, and spares a CGI host a process for each key of a burst.
export const TYPING_PAUSE_MS = 40;
