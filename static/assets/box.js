// Puts a search box with completions in place of the script element that loads it:
//   <script src="https://example.org/hayoo/assets/box.js" data-scope="+mypackage" async></script>
(() => {
  const script = document.currentScript;
  const root = new URL("..", script.src);
  const scope = script.dataset.scope ? `${script.dataset.scope} ` : "";
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

  const list = make("datalist", { id: `hayoo-${Math.random().toString(36).slice(2)}` });
  const label = script.dataset.label ?? "Search the API";
  const input = make("input", { type: "search", name: "q", placeholder: label, ariaLabel: label, autocomplete: "off" });
  const form = make("form", { action: root, role: "search", className: "hayoo-box" });
  input.setAttribute("list", list.id);
  form.append(input, list);
  if (scope) form.append(make("input", { type: "hidden", name: "scope", value: scope.trim() }));
  script.replaceWith(form);

  input.addEventListener("input", async () => {
    const typed = input.value;
    try {
      const reply = await fetch(new URL(`api/complete?${new URLSearchParams({ q: scope + typed })}`, root));
      const { completions = [] } = await reply.json();
      if (input.value !== typed) return;
      list.replaceChildren(...completions.map(({ query }) => make("option", { value: query.slice(scope.length) })));
    } catch {
      // This origin is not allowed to ask for completions. The box still searches.
    }
  });
})();
