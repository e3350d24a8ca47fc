// find returns the visible control that a person would take for these words: a
// "button" (or link) by its text, or a "field" by its label. Exact words win.
function find(kind, words) {
  const selector = kind === "field" ? "input, textarea, select" : "a, button, summary, label";
  const nameOf = (element) =>
    (element.ariaLabel || (kind === "field" ? element.labels?.[0] : element)?.innerText || "").trim();
  const visible = [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility() && !e.disabled);
  const element = visible.find((e) => nameOf(e) === words) ?? visible.find((e) => nameOf(e).includes(words));
  if (!element || document.readyState !== "complete") {
    throw new Error(`no ${kind} "${words}" at ${location} among: ${visible.map(nameOf).join(" | ")}`);
  }
  return {
    element,
    middle() {
      element.scrollIntoView({ block: "center", behavior: "instant" });
      const box = element.getClientRects()[0];
      const middle = [box.x + box.width / 2, box.y + box.height / 2];
      if (!element.contains(document.elementFromPoint(...middle))) throw new Error(`"${words}" is covered`);
      return middle;
    },
  };
}
