// From a document to its receipts, as pbp/game/audit.py, pbp/dice/quotes.py and pbp/dice/receipts.py do it.
const QUOTE_TAG = /\[(\/?)quote\b[^\]\n]{0,300}\]|<(\/?)blockquote\b[^<>]{0,1000}>/gi;
const MARKUP = /<\/?(?!br\b)[a-z][^<>]{0,1000}>|\[\/?(?!br\])[a-z]+(?:=[^\]\n]{0,300})?\]|\\(?=-)/gi;
const QUOTES = "blockquote, .quote, .quotecontent, .quotemain, .quote_container, .bbcode_quote";
const BOXES = "[class*=spoil], .code-box";
const withoutQuotedLines = (text) => text.replace(/^[ \t]*>(?!!).*/gm, "");

function outsideQuotes(text) {
  const levels = [[]];
  let at = 0;
  for (const tag of text.matchAll(QUOTE_TAG)) {
    levels[levels.length - 1].push(text.slice(at, tag.index));
    at = tag.index + tag[0].length;
    if (!(tag[1] || tag[2])) levels.push([]);
    else if (levels.length > 1) levels.pop();
  }
  return withoutQuotedLines(levels.flat().concat(text.slice(at)).join("\n").replace(MARKUP, ""));
}

function pageText(html) {
  const body = new DOMParser().parseFromString(html, "text/html").body;
  for (const unseen of body.querySelectorAll("script, style, textarea, .pbp-verifier")) unseen.remove();
  for (const quote of body.querySelectorAll(QUOTES)) {
    // Some boards hold a spoiler, a code sample or the whole post in a blockquote.
    if (!quote.matches(".postcontent") && !quote.parentElement.matches(BOXES)) quote.replaceWith("\n");
  }
  for (const block of body.querySelectorAll("br, p, div, pre")) {
    block.before("\n");
    block.after("\n");
  }
  return withoutQuotedLines(body.textContent);
}

function stringsIn(value) {
  if (typeof value === "string") return [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(stringsIn) : [];
}

function bareText(source) {
  if (source.trimStart().startsWith("<")) return pageText(source);
  try {
    return stringsIn(JSON.parse(source)).map(outsideQuotes).join("\n");
  } catch (notJson) {
    return outsideQuotes(source);
  }
}

// These match text with no white space at all, so it does not matter where lines were broken or joined.
const HEADING = "pbp1(open|roll|hidden|close)";
const SCENE = "scene(?<scene>(?:(?!" + HEADING + "scene)[a-z0-9]){1,200}?)";
const KEY = "key(?<key>[0-9a-f]{64}|withheld)";
const FIELD = [
  "cut(?<cut>none|m[0-9]{1,20}|p[0-9a-f]{1,200}(?:t[0-9]{12})?)",
  KEY,
  "replaces(?<replaces>[0-9]{1,9})",
  "(?<label>r[0-9]{1,9}-[a-z0-9]{1,200}-[a-z0-9]{1,200}-[0-9]{1,9})"
    + "d(?<sides>[1-9][0-9]{0,8})is(?<faces>[0-9]{1,9}(?:,[0-9]{1,9})*)",
].join("|");
const ROLLS = new RegExp(SCENE + "phase(?<phase>[0-9]{1,9})(?<body>(?:" + FIELD + ")+)end", "y");
const BODIES = {
  open: new RegExp(SCENE + "mode(?<mode>(?:(?!mode)[a-z]){1,20}?)anchor(?<anchor>[0-9a-f]{64})end", "y"),
  close: new RegExp(SCENE + KEY + "end", "y"),
  roll: ROLLS,
  hidden: ROLLS,
};
const NAMED = new RegExp("^" + SCENE + "(?:phase(?<phase>[0-9]+)|mode|key)");
const BEGINNING_SHOWN = 48;
const keyOf = (written) => (written === "withheld" ? null : written);

function squeeze(text) {
  return text.toLowerCase().replace(/<br\s*\/?>|\[br\]/g, "\n").replace(/[^\S\n]+|&nbsp;|[\x85\p{Cf}]/gu, "")
    .replace(/[‐‑–—−]/g, "-").replace(/×/g, "x");
}

function readReceipts(text) {
  const lines = squeeze(text).split("\n");
  const joined = lines.join("");
  let length = 0;
  const lineEnds = new Set([0].concat(lines.map((line) => (length += line.length))));
  const found = [];
  for (const heading of joined.matchAll(new RegExp(HEADING, "g"))) {
    const kind = heading[1], at = heading.index + heading[0].length;
    const receipt = parse(kind, joined, at);
    if (receipt) {
      found.push(receipt);
    } else if (joined.startsWith("scene", at) || (lineEnds.has(heading.index) && lineEnds.has(at))) {
      found.push({ kind: "broken", beginning: beginning(kind, joined.slice(at, at + BEGINNING_SHOWN)) });
    }
  }
  return found;
}

function beginning(kind, rest) {
  const { scene, phase } = (NAMED.exec(rest) || { groups: {} }).groups;
  return ["pbp1", kind, scene && "scene " + scene, phase && "phase " + phase].filter(Boolean).join(" ");
}

function parse(kind, joined, at) {
  BODIES[kind].lastIndex = at;
  const match = BODIES[kind].exec(joined);
  if (!match) return null;
  const { scene, mode, anchor, key, phase, body } = match.groups;
  if (kind === "open") return { kind, scene, mode, anchor };
  if (kind === "close") return { kind, scene, key: keyOf(key) };
  const fields = Array.from(body.matchAll(new RegExp(FIELD, "g")), (field) => field.groups);
  const [cuts, keys, replaced] = ["cut", "key", "replaces"].map((name) => fields.map((field) => field[name]).filter(Boolean));
  if (cuts.length !== 1 || keys.length !== 1 || replaced.length > 1) return null;
  const rolls = fields.filter((field) => field.label).map(({ label, sides, faces }) => (
    { label, sides: Number(sides), faces: faces.split(",").map(Number) }
  ));
  const replaces = replaced.length ? Number(replaced[0]) : null;
  return { kind, scene, phase: Number(phase), cut: cuts[0], key: keyOf(keys[0]), rolls, replaces };
}
