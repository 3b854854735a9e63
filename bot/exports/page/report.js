"use strict";
// Everything from the campaign reaches the page as a text node. Only a page of turns is drawn at a time.
const PAGE = 20;
const TYPING_PAUSE = 150; // milliseconds

const byId = (id) => document.getElementById(id);
const [{ words }, ...records] = JSON.parse(byId("records").textContent);
byId("records").remove();
const texts = records.filter((record) => "text" in record).map((record) => record.text);
const entries = arrange(records);
let pattern = null;
let shown = entries;
let first = 0;
let reading = true; // only the story is shown, until the reader searches or asks for the rest

function say(key, blanks = {}) {
  return words[key].replace(/\{(\w+)\}/g, (_, name) => blanks[name]);
}

// Each turn with its calls and its fellow tellings. A call that made no turn goes where it happened.
function arrange(records) {
  const turns = new Map();
  const tellings = new Map();
  for (const turn of records.filter((record) => "id" in record)) {
    if (!tellings.has(turn.original)) tellings.set(turn.original, []);
    const fellows = tellings.get(turn.original);
    fellows.push(turn);
    turns.set(turn.id, Object.assign(turn, { calls: [], strays: [], fellows, order: turns.size }));
  }
  let [latest] = turns.values();
  for (const call of records.filter((record) => "call" in record)) {
    const turn = turns.get(call.turn);
    if (turn) {
      turn.calls.push(call);
      if (turn.order > latest.order) latest = turn;
    } else {
      const blank = { lines: [], choices: [], verdicts: [], audit: [], state: [], fellows: [] };
      latest.strays.push({ ...blank, title: words.stray, number: latest.number, selected: true, calls: [call] });
    }
  }
  return [...turns.values()].flatMap((turn) => [turn, ...turn.strays]);
}

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function marked(text) {
  if (!pattern) return [text];
  return text.split(pattern).map((piece, n) => (n % 2 ? element("mark", "", piece) : piece));
}

const found = (text) => pattern !== null && pattern.test(text);

// A fold whose contents are made when it is first opened.
function fold(label, open, contents) {
  const details = element("details", "", element("summary", "", ...marked(label)));
  const fill = () => details.children.length === 1 && details.append(...contents());
  details.addEventListener("toggle", fill);
  details.open = open;
  if (open) fill();
  return details;
}

function quoted(label, text, open) {
  return fold(label, open || found(text), () => [element("pre", "", ...marked(text))]);
}

function listed(heading, lines) {
  if (!lines.length) return [];
  const items = lines.map((line) => element("li", "", ...marked(line)));
  return [element("h3", "", heading), element("ul", "", ...items)];
}

// The prompt's sections in order, where a run of the same name is one fold.
function sections(call) {
  const runs = [];
  for (const [role, place, spans] of call.messages) {
    const letters = Array.from(texts[place]); // spans count code points
    for (const [name, start, end, turn] of spans) {
      if (runs.at(-1)?.name !== name) runs.push({ name, parts: [] });
      runs.at(-1).parts.push({ role, turn, size: end - start, text: letters.slice(start, end).join("") });
    }
  }
  return runs.map(({ name, parts }) => {
    const labelled = (part) => [part.role, ...(part.turn === null ? [] : [say("from_turn", part)])].join(" · ");
    const label = say("section", { name, size: parts.reduce((sum, part) => sum + part.size, 0) });
    if (parts.length === 1) return quoted(`${label} · ${labelled(parts[0])}`, parts[0].text, name === "actions");
    const open = parts.some((part) => found(part.text));
    return fold(label, open, () => parts.map((part) => quoted(labelled(part), part.text, !open)));
  });
}

function callView(call, entry) {
  const hit = found(call.response) || call.messages.some(([, place]) => found(texts[place]));
  const open = pattern ? hit : call === entry.calls.findLast((other) => other.selected && other.telling);
  return fold(call.call, open, () => [
    ...sections(call),
    quoted(say("response", call), call.response, false),
    ...listed(words.verdicts, call.verdicts.join() === entry.verdicts.join() ? [] : call.verdicts),
  ]);
}

function workings(entry) {
  const calls = entry.calls.map((call) => callView(call, entry));
  return [
    ...(calls.length ? [element("h3", "", words.received), ...calls] : []),
    ...["choices", "verdicts", "audit", "state"].flatMap((key) => listed(words[key], entry[key])),
  ];
}

function entryView(entry) {
  const heading = element("h2", "", ...marked(entry.title));
  if (entry.fellows.length > 1 && !reading) {
    const blanks = { n: entry.fellows.indexOf(entry) + 1, of: entry.fellows.length, source: entry.source };
    heading.append(element("span", "badge", say("variant", blanks)));
  }
  if (!entry.selected) heading.append(element("span", "badge bad", words.discarded));
  const lines = entry.lines.map(([label, text, style]) =>
    element("p", style, ...(label ? [element("b", "", ...marked(label)), " "] : []), ...marked(text)),
  );
  const story = element("section", "story", ...lines);
  if (reading && entry.command) return story; // a line between two scenes
  const behind = reading ? [fold(words.behind, false, () => workings(entry))] : workings(entry);
  const record = element("section", "record", ...behind);
  return element("article", entry.selected ? "" : "discarded", heading, story, record);
}

function show(from) {
  first = from;
  const page = shown.slice(first, first + PAGE);
  document.querySelector("main").replaceChildren(...page.map(entryView));
  const blanks = { first: first + 1, last: first + page.length, of: shown.length };
  byId("count").textContent = page.length ? say("count", blanks) : words.nothing;
  byId("earlier").disabled = first === 0;
  byId("later").disabled = byId("onward").hidden = first + PAGE >= shown.length;
  scrollTo(0, 0);
}

function search() {
  const wanted = byId("search").value.trim();
  const scope = byId("scope").value;
  pattern = wanted ? new RegExp(`(${wanted.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "i") : null;
  const hits = texts.map(found);
  const inStory = (entry) => found(entry.title) || entry.lines.some(([label, text]) => found(`${label} ${text}`));
  const inPrompts = (entry) => entry.calls.some((call) => call.messages.some(([, place]) => hits[place]));
  const inRest = (entry) =>
    [entry.choices, entry.verdicts, entry.audit, entry.state].some((lines) => lines.some(found)) ||
    entry.calls.some((call) => found(call.call) || found(call.response));
  const tests = { story: [inStory], prompts: [inPrompts], all: [inStory, inPrompts, inRest] }[scope];
  reading = !pattern && !byId("workings").checked;
  document.body.classList.toggle("reading", reading);
  const kept = entries.filter((entry) =>
    reading ? entry.selected && entry.lines.length : entry.selected || byId("discarded").checked,
  );
  shown = pattern ? kept.filter((entry) => tests.some((test) => test(entry))) : kept;
  show(0);
}

let typing;
byId("search").addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(search, TYPING_PAUSE);
});
byId("scope").addEventListener("change", search);
byId("discarded").addEventListener("change", search);
byId("workings").addEventListener("change", search);
byId("earlier").addEventListener("click", () => show(Math.max(0, first - PAGE)));
for (const id of ["later", "onward"]) byId(id).addEventListener("click", () => show(first + PAGE));
byId("jump").addEventListener("change", ({ target }) => {
  const at = shown.findIndex((entry) => entry.number >= Number(target.value));
  show(at < 0 ? Math.max(0, shown.length - PAGE) : at);
});
search();
