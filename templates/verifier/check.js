// The checks of pbp/dice/verify.py that bare text allows.
const ROOT_LINK = 1000;
const DRAWS = 2 ** 32;
const finding = (code, values = {}) => ({ code, values });
const once = (items) => Array.from(new Map(items.map((item) => [JSON.stringify(item), item])).values());
const anyAt = (level, findings) => findings.some(({ code }) => LEVELS[code] === level);
const ofKind = (receipts, kind) => receipts.filter((receipt) => receipt.kind === kind);
const previousKey = (key) => hex(sha256(bytesOf(key)));

function groupedBy(items, field) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(item[field])) groups.set(item[field], []);
    groups.get(item[field]).push(item);
  }
  return groups;
}

// Returns a test of whether a key is a given link. It remembers proved keys, so a whole scene costs one walk.
function chainOf(anchor) {
  const proved = [anchor];
  return (key, link) => {
    if (link < 1 || link > ROOT_LINK) return false;
    if (link < proved.length) return proved[link] === key;
    const walked = [key];
    while (walked.length <= link - proved.length) walked.push(previousKey(walked[walked.length - 1]));
    if (previousKey(walked[walked.length - 1]) !== proved[proved.length - 1]) return false;
    proved.push(...walked.reverse());
    return true;
  };
}

function face(key, { scene, phase, cut }, { label, sides }, die) {
  for (let attempt = 0; ; attempt++) {
    const draw = parseInt(hex(hmac(key, ["pbp1", scene, phase, cut, label, die, attempt].join(" ")).slice(0, 4)), 16);
    const found = Math.floor(draw / Math.floor(DRAWS / sides)) + 1;
    if (found <= sides) return found;
  }
}

function wrongFaces(receipt, key) {
  const drawn = new Map();
  return receipt.rolls.flatMap((roll) => {
    const before = drawn.get(roll.label) || 0;
    drawn.set(roll.label, before + roll.faces.length);
    const shown = roll.faces.join(", ");
    const given = roll.faces.map((_, at) => face(key, receipt, roll, before + at + 1)).join(", ");
    return shown === given ? [] : [finding("wrong_face", { label: roll.label, shown, true: given })];
  });
}

function keysAndFaces(versions, holds) {
  // A preview that was posted by mistake is proved by the approved post that follows it.
  const known = versions.map((receipt) => receipt.key).find(Boolean);
  return versions.flatMap((receipt) => {
    const key = receipt.key || known;
    if (!key) return [finding("key_withheld")];
    const onChain = receipt.kind === "hidden" ? holds(key, ROOT_LINK) : receipt.phase < ROOT_LINK && holds(key, receipt.phase);
    return onChain ? wrongFaces(receipt, key) : [finding("off_chain")];
  });
}

function weakness(cut, previousCut) {
  if (cut === "none") return [finding("no_cut")];
  if (cut.startsWith("m")) return [finding("pasted_cut")];
  return cut === previousCut ? [finding("stale_cut")] : [];
}

function checkPhase(versions, holds, cutOf) {
  const { kind, phase, cut } = versions[0];
  const hidden = kind === "hidden";
  const findings = keysAndFaces(versions, holds);
  const cuts = once([cutOf(phase) || cut].concat(versions.map((receipt) => receipt.cut)));
  if (cuts.length > 1) findings.push(finding("two_cuts", { cuts: cuts.join(", ") }));
  for (const { replaces } of versions) {
    if (replaces !== null) findings.push(finding("reroll", { replaced: replaces }));
  }
  if (hidden) {
    if (!cutOf(phase)) findings.push(weakness(cut, null)[0] || finding("cut_unconfirmed", { cut }));
  } else {
    if (!anyAt("failure", findings) && once(versions.map(({ rolls }) => rolls)).length > 1) findings.push(finding("corrected"));
    findings.push(...weakness(cut, cutOf(phase - 1)));
  }
  const rolls = versions[versions.length - 1].rolls;
  return { phase, hidden, rolls, dice: rolls.flatMap(({ faces }) => faces).length, findings: once(findings) };
}

function gaps(open, hidden) {
  const highest = Math.max(0, ...[...open.keys(), ...hidden.keys()].filter((phase) => phase < ROOT_LINK));
  const runs = [];
  for (let phase = 1; phase < highest; phase++) {
    if (open.has(phase)) continue;
    const first = phase;
    while (phase + 1 < highest && !open.has(phase + 1)) phase++;
    runs.push(phase > first ? first + "–" + phase : first);
  }
  return runs.length ? [finding("gap", { phases: runs.join(", ") })] : [];
}

function checkClosing(closings, holds) {
  const keys = closings.map(({ key }) => key).filter(Boolean);
  if (!closings.length) return [finding("not_closed")];
  if (!keys.length) return [finding("key_withheld")];
  return keys.every((key) => holds(key, ROOT_LINK)) ? [] : [finding("wrong_root")];
}

function checkScene(scene, receipts) {
  const openings = ofKind(receipts, "open");
  if (!openings.length) return { scene, phases: [], findings: [finding("no_anchor")] };
  const holds = chainOf(openings[0].anchor);
  const [open, hidden] = ["roll", "hidden"].map((kind) => groupedBy(ofKind(receipts, kind), "phase"));
  const cutOf = (phase) => (open.has(phase) ? open.get(phase)[0].cut : null);
  const phases = [open, hidden].flatMap((byPhase) => (
    Array.from(byPhase).sort(([one], [other]) => one - other).map(([, versions]) => checkPhase(versions, holds, cutOf))
  ));
  const findings = [
    ...(groupedBy(openings, "anchor").size > 1 ? [finding("two_anchors")] : []),
    ...openings.filter(({ mode }) => mode !== "offline").map(({ mode }) => finding("unknown_mode", { mode })),
    ...gaps(open, hidden),
    ...checkClosing(ofKind(receipts, "close"), holds),
  ];
  return { scene, phases, findings: once(findings) };
}

function verify(sources) {
  const found = sources.map(bareText).flatMap(readReceipts);
  if (!found.length) return { scenes: [], findings: [finding("no_receipts")] };
  const byScene = groupedBy(found.filter(({ scene }) => scene), "scene");
  const broken = ofKind(found, "broken").map(({ beginning }) => finding("cut_short", { beginning }));
  return {
    scenes: Array.from(byScene, ([scene, receipts]) => checkScene(scene, receipts)),
    findings: once(broken).concat(finding("text_only")),
  };
}
