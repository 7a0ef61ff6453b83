// Sorts the table of marks by the column whose heading is clicked.
function sortMarks(heading, order) {
  const body = document.querySelector("#marks tbody"), text = row => row.cells[heading.cellIndex].textContent;
  const number = row => Number.isNaN(parseFloat(text(row))) ? -1 : parseFloat(text(row));
  const isText = heading.classList.contains("text"), sign = order === "ascending" ? 1 : -1;
  const compare = (a, b) => isText ? text(a).localeCompare(text(b)) : number(a) - number(b);
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = order;
  body.append(...[...body.rows].sort((a, b) => sign * compare(a, b)));
}

document.addEventListener("click", event => {
  const heading = event.target.closest("#marks th");
  if (heading) sortMarks(heading, heading.ariaSort === "ascending" ? "descending" : "ascending");
});
