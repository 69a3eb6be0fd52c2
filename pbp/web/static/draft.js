// Saving narration as it is typed, and noticing when the draft is no longer the one on the page.

import { post } from "./desk.js";
import { keep, kept } from "./kept.js";
import { ask, watch } from "./live.js";

const PAUSE_MS = 700;

const verdict = document.querySelector("[data-watch]");
const form = document.getElementById("approve");
const saved = document.getElementById("saved");
const areas = [...document.querySelectorAll("textarea.narration")];
const keyOf = (area) => `${form.dataset.keepAs} ${area.name}`;
const onServer = (area) => form.elements[area.name.replace("say:", "was:")];
const unsaved = () => areas.filter((area) => area.value !== onServer(area).value);

// One request at a time, or an answer could bring back a revision that a later save has left behind.
let requests = Promise.resolve();
const inTurn = (request) => (requests = requests.then(request, request));

async function save() {
  const sent = unsaved().map((area) => [area, area.value]);
  if (!sent.length) return;
  const response = await post(form.dataset.save, new FormData(form)).catch(() => null);
  document.getElementById("offline").hidden = response !== null;
  if (!response?.ok) {
    saved.textContent = response?.status === 422 ? await response.text() : "";
    return;
  }
  for (const [area, text] of sent) {
    onServer(area).value = text;
    if (area.value === text) keep(keyOf(area), null);
  }
  const { revision } = await response.json();
  if (revision) form.elements.revision.value = verdict.dataset.revision = revision;
  else document.getElementById("stale").hidden = false;
  saved.textContent = saved.dataset.saved;
}

async function look() {
  if (!verdict.isConnected) return;
  await save();
  const response = await ask(verdict.dataset.watch);
  if (!response) return;
  const { revision, published } = await response.json();
  document.getElementById("stale").hidden = revision === verdict.dataset.revision;
  if (published && !form) verdict.replaceWith(document.getElementById("published").content);
}

function fit(area) {
  area.style.height = "auto";
  area.style.height = `${area.scrollHeight + 2}px`;
}

let pause;
for (const area of areas) {
  area.value = kept(keyOf(area)) ?? area.value;
  if (area.value === onServer(area).value) keep(keyOf(area), null);
  fit(area);
  area.addEventListener("change", () => inTurn(save));
  area.addEventListener("input", () => {
    keep(keyOf(area), area.value);
    fit(area);
    saved.textContent = "";
    clearTimeout(pause);
    pause = setTimeout(() => inTurn(save), PAUSE_MS);
  });
}
addEventListener("resize", () => areas.forEach(fit));

let approving = false;
addEventListener("pageshow", () => (approving = false));
form?.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (approving) return;
  approving = true;
  const { name, value } = event.submitter ?? {};
  if (name) form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  await inTurn(save);
  form.submit();
});

if (verdict) watch(() => approving || inTurn(look));
if (form) inTurn(save);
