// The form and the report. What was pasted only ever enters the page as text.
function element(tag, className, content, level) {
  const made = document.createElement(tag);
  if (className) made.className = "pbpv-" + className;
  if (level) made.dataset.level = level;
  made.append(...[content].flat());
  return made;
}

const worstOf = (findings) => ["failure", "warning"].find((level) => anyAt(level, findings)) || "good";

function showFinding({ code, values }, say) {
  const line = element("p", "finding", say(code, values), LEVELS[code]);
  line.dataset.code = code;
  return line;
}

function showPhase({ phase, hidden, rolls, dice, findings }, say) {
  const level = worstOf(findings);
  const outcome = element("span", "", level === "failure" ? say("phase_failed") : say("phase_passed", { dice }));
  const lines = rolls.map(({ label, sides, faces }) => `${label}  d${sides}: ${faces.join(", ")}`);
  const card = element("details", "phase", [
    element("summary", "", [say(hidden ? "hidden_phase" : "phase", { phase }), outcome]),
    ...findings.map((found) => showFinding(found, say)),
    element("div", "rolls", lines.join("\n")),
  ], level);
  card.open = level !== "good";
  return card;
}

function showReport(root, report, say) {
  const phases = report.scenes.flatMap((scene) => scene.phases);
  const level = worstOf([report, ...report.scenes, ...phases].flatMap(({ findings }) => findings));
  const dice = phases.reduce((sum, phase) => sum + phase.dice, 0);
  const verdict = root.querySelector(".pbpv-verdict");
  verdict.dataset.level = level;
  verdict.textContent = say({ good: "passed", warning: "passed_with_warnings", failure: "failed" }[level], { dice });
  root.querySelector(".pbpv-report").replaceChildren(
    ...report.findings.map((found) => showFinding(found, say)),
    ...report.scenes.map((scene) => element("div", "", [
      element("h2", "scene", say("scene", scene)),
      ...scene.findings.map((found) => showFinding(found, say)),
      ...scene.phases.map((phase) => showPhase(phase, say)),
    ])),
  );
}

// Receipts are ASCII, so only UTF-16 needs telling from the other encodings.
async function fileText(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return new TextDecoder({ fffe: "utf-16le", feff: "utf-16be" }[hex([...bytes.slice(0, 2)])] || "utf-8").decode(bytes);
}

function start(root, language) {
  const [text, files] = ["textarea", "input"].map((tag) => root.querySelector(tag));
  const say = (name, values) => WORDING[language][name].replace(/\{(\w+)\}/g, (_, gap) => values[gap]);
  const switches = Object.keys(WORDING).length > 1 ? document.querySelectorAll("[data-language]") : [];
  let report = null;

  function check(sources) {
    report = verify(sources);
    showReport(root, report, say);
    root.querySelector(".pbpv-verdict").scrollIntoView({ block: "nearest" });
  }

  // A verdict must not stand beside a text that it was not given for.
  function forget() {
    report = null;
    for (const shown of root.querySelectorAll(".pbpv-verdict, .pbpv-report")) shown.replaceChildren();
  }

  async function checkFiles() {
    const sources = await Promise.all(Array.from(files.files, fileText)).catch(() => alert(say("unreadable")));
    files.value = "";
    if (sources) check(sources);
  }

  function speak(chosen) {
    language = document.documentElement.lang = chosen;
    for (const button of switches) button.hidden = button.dataset.language === chosen;
    for (const worded of document.querySelectorAll("[data-words]")) worded.textContent = say(worded.dataset.words);
    if (report) showReport(root, report, say);
  }

  const actions = {
    check: () => check([text.value]),
    open: () => files.click(),
    "check-page": () => check([document.body.outerHTML]),
  };
  for (const button of root.querySelectorAll("[data-do]")) button.addEventListener("click", actions[button.dataset.do]);
  text.addEventListener("input", forget);
  files.addEventListener("change", checkFiles);
  for (const button of switches) button.addEventListener("click", () => speak(button.dataset.language));
  if (switches.length) speak(language);
}
