// A part of a page that has `data-every` fetches itself again, after so many seconds.
async function refresh() {
  const live = document.getElementById("live");
  if (!live?.dataset.every) return;
  const started = performance.now();
  try {
    if (!document.hidden && getSelection().isCollapsed) await fetchAgain(live);
  } catch {
    // The server may be restarting.
  }
  // A page that is slow to draw is asked for less often.
  setTimeout(refresh, Math.max(1000 * live.dataset.every, 5 * (performance.now() - started)));
}

let lastFetched = document.getElementById("live")?.outerHTML;

async function fetchAgain(live) {
  const response = await fetch(location.href, { headers: { "X-Refresh": "yes" } });
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("live");
  if (response.status === 401) delete live.dataset.every;
  if (!response.ok || !fresh || fresh.outerHTML === lastFetched) return;
  lastFetched = fresh.outerHTML;

  // What the reader has opened, sorted or scrolled to stays so.
  const title = details => details.firstElementChild.textContent.replace(/^[^:]*:|\d+/g, "");
  const open = new Set([...live.querySelectorAll("details[open]")].map(title));
  const sorted = live.querySelector("#marks [aria-sort]"), left = live.querySelector(".scroll")?.scrollLeft;
  for (const details of fresh.querySelectorAll("details")) details.open = open.has(title(details));
  live.replaceWith(fresh);

  const heading = sorted && fresh.querySelectorAll("#marks th")[sorted.cellIndex];
  if (heading) sortMarks(heading, sorted.ariaSort);
  if (left) fresh.querySelector(".scroll")?.scrollTo(left, 0);
}

setTimeout(refresh, 1000 * (document.getElementById("live")?.dataset.every ?? 0));

// A form may ask first, and refuses files that the server would refuse for their size.
document.addEventListener("submit", event => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("change", ({ target }) => {
  const most = target.form?.dataset.most;
  if (!most || !target.files) return;
  const bytes = [...target.files].reduce((sum, file) => sum + file.size, 0);
  target.setCustomValidity(bytes > most ? `That is over the limit of ${+(most / 2 ** 20).toFixed(2)} MiB.` : "");
  target.reportValidity();
});

document.addEventListener("input", ({ target }) => {
  if (!target.dataset.filters) return;
  for (const entry of document.querySelectorAll(target.dataset.filters)) {
    entry.hidden = !entry.textContent.toLowerCase().includes(target.value.toLowerCase());
  }
});

// A key clicks the button that has it as `data-key`, unless text is being typed.
function isTyping(element) {
  return element.matches("textarea, select, input:not([type=number], [type=checkbox], [type=file])");
}

document.addEventListener("keydown", event => {
  if (isTyping(event.target) || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const button = [...document.querySelectorAll("[data-key]")].find(it => it.dataset.key === event.key);
  if (!button) return;
  event.preventDefault();
  button.click();
});
