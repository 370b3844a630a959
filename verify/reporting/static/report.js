// Search and filter a list, light up the arrows of a box, and unfold a page for print. The pages are whole without this.
"use strict";

const form = document.querySelector("form.search");
if (form) {
  const [input, select, output] = ["input", "select", "output"].map((tag) => form.querySelector(tag));
  const plain = (text) => text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ");
  const rows = [...document.querySelectorAll("[data-states]")].map((element) => ({
    element,
    states: element.dataset.states.split(" "),
    text: plain(`${element.textContent} ${element.dataset.words ?? ""}`),
  }));
  const update = () => {
    // A number belongs to the word before it, as in "lemma 9".
    const terms = plain(input.value).match(/\S+( \d+\b)?/g) ?? [];
    for (const { element, states, text } of rows) {
      const wanted = !select?.value || states.includes(select.value);
      element.hidden = !(wanted && terms.every((term) => text.includes(term)));
    }
    for (const group of document.querySelectorAll("[data-group]")) {
      group.hidden = !group.querySelector("[data-states]:not([hidden])");
    }
    output.value = `${rows.filter((row) => !row.element.hidden).length} of ${rows.length}`;
  };
  form.addEventListener("input", update);
  form.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("pageshow", update);
  form.hidden = false;
}

for (const kind of ["mouseover", "focusin"]) {
  addEventListener(kind, ({ target }) => {
    const name = target.closest?.("a")?.querySelector("[data-node]")?.dataset.node;
    for (const edge of document.querySelectorAll("[data-from]")) {
      edge.classList.toggle("lit", edge.dataset.from === name || edge.dataset.to === name);
    }
  });
}

let unfolded = [];
addEventListener("beforeprint", () => {
  unfolded = [...document.querySelectorAll("details:not([open]):not(.source)")];
  unfolded.forEach((details) => (details.open = true));
});
addEventListener("afterprint", () => unfolded.forEach((details) => (details.open = false)));
