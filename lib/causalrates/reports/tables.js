// Lets each table of the class "sortable" be sorted and filtered. Without scripts it stays as it was written.
const FEWEST_FILTERED = 8;
const byName = new Intl.Collator(undefined, { numeric: true }).compare;

function keyOf(cell) {
  const text = cell.dataset.value ?? cell.textContent.trim();
  if (!cell.classList.contains("number")) return text;
  return parseFloat(text.replace(/[,<>]/g, "").replace(/−/g, "-"));
}

function sortBy(table, heading) {
  const ascending = heading.getAttribute("aria-sort") !== "ascending";
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  const keyed = Array.from(table.tBodies[0].rows, (row) => [keyOf(row.cells[heading.cellIndex]), row]);
  keyed.sort(([a], [b]) => {
    if (Number.isNaN(a) || Number.isNaN(b)) return Number.isNaN(a) - Number.isNaN(b); // missing values last
    return (ascending ? 1 : -1) * (typeof a === "number" ? a - b : byName(a, b));
  });
  table.tBodies[0].append(...keyed.map(([, row]) => row));
}

function addFilter(table) {
  const rows = Array.from(table.tBodies[0].rows);
  const texts = rows.map((row) => Array.from(row.cells, (cell) => cell.textContent).join(" ").toLowerCase());
  const [bar, input, shown] = ["p", "input", "output"].map((tag) => document.createElement(tag));
  Object.assign(input, { type: "search", placeholder: "Filter the rows", ariaLabel: "Filter the rows" });
  input.addEventListener("input", () => {
    const words = input.value.toLowerCase().split(/\s+/);
    rows.forEach((row, index) => (row.hidden = !words.every((word) => texts[index].includes(word))));
    shown.value = input.value ? ` ${rows.filter((row) => !row.hidden).length} of ${rows.length}` : "";
  });
  bar.className = "filter small";
  bar.append(input, shown);
  (table.closest(".wide") ?? table).before(bar);
}

for (const table of document.querySelectorAll("table.sortable")) {
  if (!table.tHead || !table.tBodies.length || table.tBodies[0].rows.length < 2) continue;
  for (const heading of table.tHead.rows[0].cells) {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    button.addEventListener("click", () => sortBy(table, heading));
    heading.append(button);
  }
  if (table.tBodies[0].rows.length >= FEWEST_FILTERED) addFilter(table);
}
