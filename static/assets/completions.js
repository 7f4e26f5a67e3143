// The row of completions under the box.

import { input, root } from "./page.js";
import { TYPING_PAUSE_MS, ask, latestOnly, pause, searchPart } from "./requests.js";

const MOST_COMPLETIONS = 8;
export const completionList = document.getElementById("completions");
const supersede = latestOnly();

function show(completions) {
  const options = completions.map(({ word, query }, number) => {
    const option = document.createElement("li");
    option.id = `completion-${number}`;
    option.role = "option";
    option.textContent = word;
    option.dataset.query = query;
    return option;
  });
  completionList.replaceChildren(...options);
  completionList.hidden = !options.length;
  // Tab must not choose one that did not fit in the row.
  const end = completionList.getBoundingClientRect().bottom;
  for (const option of options.filter((each) => each.getBoundingClientRect().top >= end)) option.remove();
  input.ariaExpanded = String(!completionList.hidden);
  input.removeAttribute("aria-activedescendant");
}

export function closeCompletions() {
  supersede();
  show([]);
}

export async function complete() {
  const signal = supersede();
  await pause(TYPING_PAUSE_MS);
  if (signal.aborted) return;
  const reply = await ask(`${root}api/complete${searchPart(input.value)}`, signal);
  if (signal.aborted || document.activeElement !== input) return;
  const found = reply.status === 200 ? JSON.parse(reply.text).completions : [];
  show(found.filter(({ query }) => query !== input.value).slice(0, MOST_COMPLETIONS));
}

// Returns false at either end of the list, where Tab should move on as usual.
export function stepCompletion(step) {
  const options = [...completionList.children];
  const chosen = options.findIndex((option) => option.ariaSelected === "true");
  const next = options[chosen + step];
  if (!next) return false;
  for (const option of options) option.ariaSelected = String(option === next);
  input.setAttribute("aria-activedescendant", next.id);
  input.value = next.dataset.query;
  return true;
}
