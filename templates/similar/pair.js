// Lines up a passage in both hand-ins when its number is clicked.
document.querySelectorAll(".side button").forEach(button => button.onclick = () => {
  for (const start of document.querySelectorAll(`.side button[value="${button.value}"]`)) {
    start.closest(".side").scrollTop = start.parentElement.offsetTop - 40;
  }
});
