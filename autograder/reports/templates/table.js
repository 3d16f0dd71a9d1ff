// Sorts and filters the students' table. Without this script the table is whole, in the order of grades.csv.
const table = document.querySelector(".grades"), body = table.tBodies[0], rows = [...body.rows];
const search = document.querySelector("#search"), view = document.querySelector("#view");
const headings = [...table.tHead.rows[0].cells];
const foldText = text => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
// Kept in the history entry, so that Back and reloading restore it.
const state = {search: "", view: "", column: -1, sign: 1, ...history.state};
const saveState = () => history.replaceState(state, "");

function filterRows() {
  const words = foldText(state.search).split(/\s+/);
  for (const row of rows) {
    const names = foldText(row.dataset.names), tags = row.dataset.tags.split(",");
    row.hidden = !words.every(word => names.includes(word)) || (view.value && !tags.includes(view.value));
  }
  document.querySelector("#count").value = `${rows.filter(row => !row.hidden).length} of ${rows.length}`;
}

function sortRows() {
  const heading = headings[state.column], isNumeric = !heading.classList.contains("text");
  for (const other of headings) other.ariaSort = null;
  heading.ariaSort = state.sign > 0 ? "ascending" : "descending";
  const keyed = rows.map(row => [row.cells[state.column].textContent.trim(), row]);
  const parseNumber = text => Number(text.match(/[\d.]+/)?.[0] ?? -1);
  const compareText = new Intl.Collator([], {numeric: true}).compare;
  const compare = isNumeric ? (a, b) => parseNumber(a) - parseNumber(b) : compareText;
  body.replaceChildren(...keyed.sort(([a], [b]) => state.sign * compare(a, b)).map(([, row]) => row));
}

function moveFocus(event) {
  const step = {ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1]}[event.key];
  const cell = event.target.closest("td, th");
  if (!step || !cell || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const visibleRows = [...table.rows].filter(row => !row.hidden);
  focusCell(visibleRows[visibleRows.indexOf(cell.parentNode) + step[0]]?.cells[cell.cellIndex + step[1]]);
}

function focusCell(cell) {
  if (!cell) return;
  const control = cell.querySelector("a, button");
  if (!control) cell.tabIndex = -1;
  (control ?? cell).focus();
}

for (const [column, heading] of headings.entries()) {
  heading.addEventListener("click", () => {
    Object.assign(state, {column, sign: heading.ariaSort === "ascending" ? -1 : 1});
    saveState();
    sortRows();
  });
}
for (const control of [search, view]) {
  control.value = state[control.id];
  control.addEventListener("input", () => {
    state[control.id] = control.value;
    saveState();
    filterRows();
  });
}
search.addEventListener("keydown", event => {
  if (event.key !== "ArrowDown") return;
  event.preventDefault();
  focusCell([...body.rows].find(row => !row.hidden)?.cells[0]);
});
table.addEventListener("keydown", moveFocus);
addEventListener("hashchange", saveState);
document.querySelector(".controls").hidden = false;
view.selectedIndex = Math.max(view.selectedIndex, 0);  // nobody may have the stored tag any more
if (headings[state.column]) sortRows();
filterRows();
