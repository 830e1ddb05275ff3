// Lists the sessions and opens their steps. Logged text only ever becomes text nodes.
"use strict";

const byID = (id) => document.getElementById(id);
const sessions = JSON.parse(byID("data").textContent);
const manyProjects = new Set(sessions.map((s) => s.project)).size > 1;
const dialog = byID("steps");
const pageSize = 25;

// The name and the meaning of each kind of signal.
const frictions = {
  refusal: ["refusal", "You denied or interrupted a call."],
  correction: ["correction", "A prompt of yours put the agent right."],
  dead_end: ["dead end", "A command that the instructions prescribe failed."],
  bypass: ["bypass", "A check was got round, as with --no-verify."],
  undone_edit: ["undone edit", "An edit was reversed later."],
  dropped_task: ["dropped task", "A task was left open or given up."],
  repeat: ["same call again", "A call was repeated to the same result, with no edit between."],
  masked_failure: ["hidden failure", "A call passed for a success, but its output shows a failure."],
  workaround: ["workaround", "A call failed, and a similar one then worked."],
};

const states = {
  failed: "✕ failed",
  hidden: "✕ failed, but passed for a success",
  refused: "✕ refused by you",
  denied: "✕ blocked",
  guarded: "✕ stopped by a lesson",
  interrupted: "✕ interrupted",
  unknown: "no result",
};

const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const frictionName = (kind) => frictions[kind]?.[0] ?? kind.replaceAll("_", " ");
const title = (s) => s.task || `Session ${s.id}`;
const failures = (s) => s.failed + s.hidden;
const isMessage = (step) => step.kind === "prompt" || step.kind === "context";
const wentWrong = (step) => Boolean(step?.state) && step.state !== "unknown";

function element(tag, className, ...children) {
  const el = document.createElement(tag);
  el.className = className;
  el.append(...children);
  return el;
}

function button(className, onClick, ...children) {
  const el = element("button", className, ...children);
  el.type = "button";
  el.onclick = onClick;
  return el;
}

function opener(className, s, range, ...children) {
  const el = button(className, null, ...children);
  Object.assign(el.dataset, { session: s.id }, range && { from: range.from, to: range.to });
  return el;
}

function facts(s) {
  // The offset is dropped, so that this is the time where the page was made, as its other dates are.
  const began = new Date(`${s.began.slice(0, 19)}Z`).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short", timeZone: "UTC" });
  const parts = [began, s.idle ? "no work: only a retro, or a program's prompt" : count(s.calls, "call")];
  if (manyProjects) parts.unshift(s.project.split(/[\\/]/).pop());
  if (failures(s)) parts.push(count(failures(s), "failure") + (s.hidden ? ` (${s.hidden} hidden)` : ""));
  if (s.friction) parts.push(`${count(s.friction, "sign")} of friction`);
  return parts.join(" · ");
}

// ---- The filter

// parseQuery returns a pattern for each word, and one for the words in their order. An ellipsis is a gap in text that was copied from a card.
function parseQuery(text) {
  const words = text.split(/[\s…]+/).filter(Boolean).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  if (!words.length) return null;
  const longestFirst = [...words].sort((a, b) => b.length - a.length);
  return {
    words: words.map((word) => new RegExp(word, "i")),
    phrase: new RegExp(words.join("\\s+"), "i"),
    any: new RegExp(`(${[words.join("\\s+"), ...longestFirst].join("|")})`, "i"),
  };
}

// What the filter reads, in the order in which it is given as the reason for a match.
const places = ["error", "command", "prompt", "call", "reply"];

function textsOf(step) {
  const texts = wentWrong(step) ? [{ place: "error", text: [step.error, step.out].filter(Boolean).join("\n") }] : [];
  if (isMessage(step)) return [{ place: "prompt", text: step.text }];
  if (step.kind === "reply") return [{ place: "reply", text: step.text }];
  return [...texts, step.shell ? { place: "command", text: step.text } : { place: "call", text: `${step.kind} ${step.text}` }];
}

// search returns the best reason why a session matches, with the number of steps that do, or null.
function search(s, query, within) {
  const hasAll = (text) => query.words.every((word) => word.test(text));
  let best = null;
  let steps = 0;
  for (const step of s.steps) {
    const texts = textsOf(step).filter(({ place }) => !within || place === within);
    if (!hasAll(texts.map(({ text }) => text).join("\n"))) continue;
    steps++;
    for (const { place, text } of texts.filter(({ text }) => query.any.test(text))) {
      const closeness = query.phrase.test(text) ? 0 : hasAll(text) ? 1 : 2;
      const rank = closeness * places.length + places.indexOf(place);
      if (!best || rank < best.rank) best = { rank, place, text, n: step.n };
    }
  }
  if (best) return { ...best, steps };
  const names = within ? [] : [["title", s.task], ["id", s.id], ["project", manyProjects ? s.project : ""]];
  const [place, text] = names.find(([, text]) => hasAll(text)) ?? [];
  return place ? { place, text } : null;
}

function marked(text, query) {
  return query ? text.split(query.any).map((part, i) => (i % 2 ? element("mark", "", part) : part)) : [text];
}

function why(match, query) {
  const line = match.text.replace(/\s+/g, " ");
  const at = (query.phrase.exec(line) ?? query.any.exec(line)).index;
  const from = Math.max(at - 40, 0);
  const shown = (from ? "…" : "") + line.slice(from, from + 160) + (from + 160 < line.length ? "…" : "");
  const more = match.steps > 1 ? ` (and ${count(match.steps - 1, "more step")})` : "";
  return element("span", "why", `In the ${match.place}${match.n ? ` at step ${match.n}` : ""}${more}: `, element("code", "", ...marked(shown, query)));
}

// ---- The list

function row({ s, match }, query) {
  const timeline = element("span", "timeline", ...[...s.timeline].map((mark) => element("i", mark === "." ? "cell" : `cell ${mark}`)));
  timeline.ariaHidden = "true"; // the facts beside it say the same
  const name = element("span", "", element("b", "", title(s)), element("span", "facts", facts(s)));
  return element("li", "", opener("row", s, match?.n && { from: match.n, to: match.n }, name, timeline, match ? why(match, query) : ""));
}

const orders = {
  newest: (a, b) => Date.parse(b.began) - Date.parse(a.began),
  oldest: (a, b) => Date.parse(a.began) - Date.parse(b.began),
  friction: (a, b) => b.friction - a.friction || failures(b) - failures(a),
  failures: (a, b) => failures(b) - failures(a),
  calls: (a, b) => b.calls - a.calls,
};

function listSessions(limit) {
  const query = parseQuery(byID("filter").value);
  const kind = byID("kind").value;
  const candidates = sessions.filter((s) => (kind === "any" ? s.friction + failures(s) > 0 : !kind || s.kinds?.includes(kind)));
  const all = candidates.sort(orders[byID("order").value]).map((s) => ({ s, match: query && search(s, query, byID("within").value) }));
  const found = all.filter(({ match }) => !query || match);
  const unsure = query ? all.filter(({ s, match }) => s.partial && !match).length : 0;

  let status = found.length === 0 ? "No session matches." : `Showing ${Math.min(limit, found.length).toLocaleString("en")} of ${count(found.length, query || kind ? "matching session" : "session")}.`;
  if (unsure) status += ` ${count(unsure, "more session")} could not be searched in full.`;
  byID("rows").replaceChildren(...found.slice(0, limit).map((each) => row(each, query)));
  byID("rows").hidden = found.length === 0;
  byID("shown").textContent = status;
  byID("more").hidden = found.length <= limit;
}

// ---- A session's steps

function stepElement(step, { isCited, workedAfter, query }) {
  const label = element("b", "", step.kind === "context" ? "command or plan" : step.kind);
  if (step.state) label.append(element("span", wentWrong(step) ? "bad" : "muted", ` ${states[step.state] ?? step.state}`));
  if (workedAfter) label.append(element("span", "good", ` ✓ worked next, after step ${workedAfter}`));
  const el = element("div", "step", element("span", "n", step.n), label, element("pre", "", ...marked(step.text, query)));
  if (step.error) el.append(element("pre", "error", ...marked(step.error, query)));
  if (step.out && step.out.trim() !== step.error) el.append(element("pre", "out", ...marked(step.out, query)));
  el.dataset.n = step.n;
  el.classList.toggle("cited", isCited);
  el.classList.toggle("failing", wentWrong(step));
  el.classList.toggle("worked", Boolean(workedAfter));

  const isLong = (text = "") => text.length > 600 || text.split("\n").length > 8;
  if ((isLong(step.text) || isLong(step.out)) && !(isCited && query)) {
    el.classList.add("folded");
    el.append(button("chip", ({ target }) => (target.textContent = el.classList.toggle("folded") ? "Show all" : "Show less"), "Show all"));
  }
  return el;
}

function stepList(s, from, to, query) {
  // Where one step got past several failures, the cited one is named.
  const workedAfter = new Map([...s.steps, ...s.steps.filter((step) => step.n === from)].map((step) => [step.worked, step.n]));
  const list = [];
  let next = 1;
  const gapUpTo = (n) => n > next && list.push(element("p", "gap", `${count(n - next, "step")} left out`));
  for (const step of s.steps) {
    gapUpTo(step.n);
    next = step.n + 1;
    list.push(stepElement(step, { isCited: from <= step.n && step.n <= to, workedAfter: workedAfter.get(step.n), query }));
  }
  gapUpTo(s.total + 1);
  return list;
}

function signalList(s, isOpen) {
  if (!s.friction) return "";
  const signals = s.signals.map((signal) => opener("signal", s, signal, element("span", "tag", frictionName(signal.kind)), " ", signal.summary));
  if (s.friction > signals.length) signals.push(element("p", "gap", `${count(s.friction - signals.length, "sign")} left out`));
  const list = element("details", "", element("summary", "", `${count(s.friction, "sign")} of friction`), ...signals);
  list.open = isOpen;
  return list;
}

// scrollToStep scrolls only the dialog, and leaves a little of what came before in view.
function scrollToStep(el) {
  const body = byID("steps-body");
  if (el) body.scrollTop += el.getBoundingClientRect().top - body.getBoundingClientRect().top - 48;
}

function showSteps({ session, from, to, filter }) {
  const s = sessions.find((s) => s.id === session);
  if (!s) return; // the browser's history is from an earlier report in this file
  const body = byID("steps-body");
  const jump = (className, n, text) => button(`chip ${className}`, () => scrollToStep(body.querySelector(`[data-n="${n}"]`)), `${text} at step ${n}`);
  const failed = s.steps.find((step) => step.n === from && step.error);
  byID("steps-title").textContent = title(s);
  byID("steps-facts").textContent = facts(s);
  byID("steps-jumps").replaceChildren(...(failed?.worked ? [jump("bad", from, "✕ Failed"), jump("good", failed.worked, "✓ Worked")] : []));
  body.replaceChildren(element("p", "about muted", `Session ${s.id}`), signalList(s, !from && s.friction <= 5), ...stepList(s, from, to, parseQuery(filter)));
  if (!dialog.open) dialog.showModal();
  body.scrollTop = 0;
  scrollToStep(body.querySelector(".cited"));
  body.focus({ preventScroll: true });
}

// The open dialog is one entry of the browser's history, so Back closes it and leaves the page as it was.
function openSteps(source) {
  const { session, from, to } = source.dataset;
  const state = { session, from: Number(from ?? 0), to: Number(to ?? 0), filter: source.closest("#rows") ? byID("filter").value : "" };
  if (history.state) history.replaceState(state, "");
  else history.pushState(state, "");
  showSteps(state);
}

function followHistory() {
  if (history.state) showSteps(history.state);
  else dialog.close();
}

addEventListener("popstate", followHistory);
dialog.addEventListener("close", () => history.state && !dialog.open && history.back());
document.addEventListener("click", ({ target }) => {
  const source = target.closest("[data-session]");
  if (source) openSteps(source);
  if (target === dialog) dialog.close(); // the backdrop
});

if (sessions.length) {
  const kinds = new Set(sessions.flatMap((s) => s.kinds ?? []));
  byID("kind").append(...[...kinds].map((kind) => new Option(frictionName(kind), kind)).sort((a, b) => a.text.localeCompare(b.text)));
  byID("terms").append(...Object.values(frictions).flatMap(([name, meaning]) => [element("dt", "", name), element("dd", "", meaning)]));
  byID("controls").addEventListener("input", () => listSessions(pageSize));
  byID("controls").addEventListener("submit", (event) => event.preventDefault());
  byID("more").addEventListener("click", () => {
    const shown = byID("rows").children.length;
    listSessions(shown + 4 * pageSize);
    byID("rows").children[shown].firstChild.focus();
  });
  // After a reload the browser fills the controls in again, and fires no event for that.
  addEventListener("pageshow", ({ persisted }) => persisted || setTimeout(() => listSessions(pageSize)));
  listSessions(pageSize);
  followHistory();
}
