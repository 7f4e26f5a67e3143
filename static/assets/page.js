// The parts of the page that every theme has.

export const input = document.getElementById("query");
export const content = document.getElementById("content");
export const root = input.form.getAttribute("action");
export const isLive = "live" in input.dataset;

export const hits = () => [...content.querySelectorAll(".hit")];
export const moreLink = () => content.querySelector('[rel="next"]');

export function announce(text) {
  document.getElementById("announcer").textContent = text;
}
