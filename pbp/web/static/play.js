// The pages that run games: parts that update themselves, pasting in, copying out, and the order's lists.

import { keep, kept } from "./kept.js";
import { ask, watch } from "./live.js";

const COPIED_MS = 2000;
const QUOTES = /<(blockquote|s|del|strike)\b|class="[^"]*quote/i;

const live = new Map([...document.querySelectorAll("[data-live]")].map((part) => [part, part.innerHTML]));

const layout = (page) => [...page.querySelectorAll("[data-live]")].map((part) => part.id).join();
const isTypedIn = () =>
  [...document.querySelectorAll("input[type=text], textarea")].some((field) => field.value !== field.defaultValue);

async function update() {
  const address = document.querySelector("link[rel=canonical]").href;
  const response = await ask(address);
  if (!response) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  // A scene has begun or ended, and the page has other parts now.
  if (layout(page) !== layout(document) && !isTypedIn()) return location.replace(address);
  document.title = page.title;
  for (const [part, shown] of live) {
    const fresh = page.getElementById(part.id);
    if (fresh && fresh.innerHTML !== shown && !part.querySelector("details[open]")) replace(part, fresh);
  }
}

function replace(part, fresh) {
  const controls = () => [...part.querySelectorAll("a, button")];
  const focused = part.contains(document.activeElement) && document.activeElement;
  live.set(part, fresh.innerHTML);
  part.replaceChildren(...fresh.childNodes);
  if (focused) controls().find((control) => control.isEqualNode(focused))?.focus({ preventScroll: true });
}

if (live.size && document.querySelector("link[rel=canonical]")) watch(update);

for (const area of document.querySelectorAll("[data-keep]")) {
  const key = area.dataset.keep;
  area.value = kept(key) ?? area.value;
  area.addEventListener("input", () => keep(key, area.value));
  area.form.addEventListener("submit", () => keep(key, null));
  area.form.querySelector("[data-discard]")?.addEventListener("click", () => keep(key, null));
}

// Plain text cannot tell a quote from the author's own words, so the clipboard's HTML is sent beside it.
for (const area of document.querySelectorAll("[data-rich]")) {
  let pasted = "";
  area.addEventListener("paste", (event) => {
    const html = event.clipboardData.getData("text/html").replace(/ style="[^"]*"/g, "");
    const replacesAll = area.selectionEnd - area.selectionStart === area.value.length;
    const isSource = /<(html|head|body|div)\b/i.test(event.clipboardData.getData("text/plain"));
    pasted = replacesAll && !isSource && (area.dataset.rich === "always" || QUOTES.test(html)) ? html : "";
  });
  area.addEventListener("input", () => {
    area.form.elements.rich.value = pasted;
    pasted = "";
  });
}

// The older way to copy, as the newer one is not offered over plain HTTP, which is how a phone often comes.
for (const button of document.querySelectorAll("[data-copy]")) {
  const label = button.textContent;
  button.addEventListener("click", () => {
    const part = button.closest("[data-copyable]");
    const shown = part.querySelector(".posted");
    const fill = (event) => {
      const rich = button.dataset.copy === "rich";
      event.clipboardData.setData("text/plain", rich ? shown.innerText : part.querySelector("textarea").value);
      if (rich) event.clipboardData.setData("text/html", shown.innerHTML);
      event.preventDefault();
    };
    getSelection().selectAllChildren(shown);
    document.addEventListener("copy", fill);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", fill);
    getSelection().removeAllRanges();
    if (!copied) return void (part.querySelector(".fold").open = true);
    button.textContent = `✓ ${button.dataset.done}`;
    setTimeout(() => (button.textContent = label), COPIED_MS);
  });
}

// Each action shows its own fields, and one empty row follows the last that is filled.
const steps = [...document.querySelectorAll("[data-step]")];

function showSteps() {
  const actions = steps.map((step) => step.querySelector("select").value);
  steps.forEach((step, place) => {
    step.hidden = place > actions.findLastIndex(Boolean) + 1;
    for (const field of step.querySelectorAll("[data-for]")) {
      field.hidden = !field.dataset.for.split(" ").includes(actions[place]);
    }
  });
}

for (const step of steps) step.addEventListener("change", showSteps);
showSteps();
