"use strict";
const search = document.getElementById("search");
const kind = document.getElementById("kind");
const disputes = [...document.querySelectorAll(".dispute")].map((element) => ({
  element,
  title: element.querySelector("summary").firstChild.textContent.toLowerCase(),
  rows: [...element.querySelectorAll("tr[data-kind]")].map((row) => ({
    row,
    text: [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase(),
  })),
}));

function filter() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  let shown = 0;
  let opened = 0;
  for (const { element, title, rows } of disputes) {
    let matches = 0;
    for (const { row, text } of rows) {
      const isKind = !kind.value || row.dataset.kind === kind.value;
      row.hidden = !(isKind && words.every((word) => text.includes(word) || title.includes(word)));
      matches += row.hidden ? 0 : 1;
    }
    element.hidden = matches === 0;
    if (matches && (words.length || kind.value) && opened++ < 20) element.open = true;
    shown += matches;
  }
  document.getElementById("shown").value = `${shown} shown`;
}

function openAll() {
  for (const element of document.querySelectorAll("details")) element.open = true;
}

search.addEventListener("input", filter);
kind.addEventListener("change", filter);
document.getElementById("open-all").addEventListener("click", openAll);
filter();
