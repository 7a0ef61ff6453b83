// The page on which a hand-in is marked.
const marking = document.getElementById("marking");
if (marking) {
  let box = document.getElementById("comment"), isChanged = false;

  // The box under a line of the code. It is made if there is none.
  const boxUnder = row => {
    if (row.nextElementSibling?.matches("textarea")) return row.nextElementSibling;
    const file = row.parentElement.dataset.file, line = Number(row.firstElementChild.textContent);
    const made = Object.assign(document.createElement("textarea"), {
      className: "line-comment",
      name: "text:" + JSON.stringify({ kind: "line", file, line }),
      ariaLabel: `Comment on ${file}:${line}`,
      rows: 2,
    });
    row.after(made);
    return made;
  };

  marking.addEventListener("click", ({ target }) => {
    if (target.matches(".number")) boxUnder(target.parentElement).focus();
    if (target.matches("#reusable button")) {
      box.value = [box.value.trim(), target.textContent].filter(Boolean).join("\n");
      box.focus();
      isChanged = true;
    }
    if (target.closest("#full")) {
      for (const input of marking.querySelectorAll(".rubric")) input.value = input.max;
      isChanged = true;
    }
  });

  document.addEventListener("keydown", event => {
    const place = { r: ".rubric", c: "#comment" }[event.key], hasModifier = event.ctrlKey || event.metaKey;
    if (event.key === "Escape") event.target.blur();
    else if (event.key === "Enter" && hasModifier) marking.querySelector("[value=unmarked]").click();
    else if (place && !hasModifier && !isTyping(event.target)) {
      event.preventDefault();
      marking.querySelector(place)?.focus();
    }
  });

  marking.addEventListener("focusin", ({ target }) => { if (target.matches("textarea")) box = target; });
  marking.addEventListener("input", ({ target }) => { isChanged ||= Boolean(target.name); });
  marking.addEventListener("submit", () => { isChanged = false; });
  addEventListener("beforeunload", event => { if (isChanged) event.preventDefault(); });
}
