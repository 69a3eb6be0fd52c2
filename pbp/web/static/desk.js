// What every page does: shortcuts, questions before a button, and one send for a double click.

export function post(address, body) {
  const headers = { "X-CSRF-Token": document.querySelector("meta[name=csrf]").content };
  return fetch(address, { method: "POST", headers, body });
}

const SECOND_CLICK_MS = 1500;
const sentAt = new WeakMap();

document.addEventListener("submit", (event) => {
  const form = event.target;
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  const again = event.timeStamp - (sentAt.get(form) ?? -Infinity) < SECOND_CLICK_MS;
  if (again || (question && !confirm(question))) event.preventDefault();
  if (!event.defaultPrevented) sentAt.set(form, event.timeStamp);
});

// By the key's place, not its letter, so that shortcuts work in a Russian layout.
document.addEventListener("keydown", (event) => {
  if (event.altKey || event.repeat) return;
  if (event.ctrlKey || event.metaKey) {
    if (event.key !== "Enter") return;
    event.preventDefault();
    if (event.target.form) event.target.form.requestSubmit();
    else document.getElementById("main-action")?.click();
    return;
  }
  if (event.target.closest("input, textarea, select")) return;
  const key = event.code.replace(/^(Key|Digit)/, "").toLowerCase();
  const target = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (!target) return;
  event.preventDefault();
  target.focus();
  target.click();
});
