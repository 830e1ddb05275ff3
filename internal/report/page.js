// Lists the sessions and opens their steps. Logged text only ever becomes text nodes.
"use strict";

const byID = (id) => document.getElementById(id);
const sessions = JSON.parse(byID("data").textContent) ?? [];
const manyProjects = new Set(sessions.map((s) => s.project)).size > 1;
const pageSize = 25;

const count = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;
const words = (name) => name.replaceAll("_", " ");
const title = (s) => s.task || `Session ${s.id}`;

function element(tag, className, ...children) {
  const el = document.createElement(tag);
  el.className = className;
  el.append(...children);
  return el;
}

function opener(className, s, range, ...children) {
  const button = element("button", className, ...children);
  button.type = "button";
  Object.assign(button.dataset, { session: s.id }, range && { from: range.from, to: range.to });
  return button;
}

function facts(s) {
  const parts = [new Date(s.began).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" }), count(s.calls, "call")];
  if (manyProjects) parts.unshift(s.project.split(/[\\/]/).pop());
  if (s.failures) parts.push(count(s.failures, "failure"));
  if (s.friction) parts.push(count(s.friction, "signal"));
  return parts.join(" · ");
}

function stepList(s, from, to) {
  const list = [];
  let next = 1;
  const gapUpTo = (n) => n > next && list.push(element("p", "gap", `${count(n - next, "step")} left out`));
  for (const step of s.steps) {
    gapUpTo(step.n);
    next = step.n + 1;
    list.push(element("div", from <= step.n && step.n <= to ? "step cited" : "step",
      element("span", "n", step.n),
      element("b", step.state ? "bad" : "", step.state ? `${step.kind} ✕ ${step.state}` : step.kind),
      element("pre", "", step.text),
      step.out ? element("pre", "out", step.out) : ""));
  }
  gapUpTo(s.total + 1);
  return list;
}

function openSteps({ session, from, to }) {
  const s = sessions.find((s) => s.id === session);
  const signals = s.signals.map((signal) => opener("signal", s, signal, element("span", "tag", words(signal.kind)), " ", signal.summary));
  if (s.friction > signals.length) signals.push(element("p", "gap", `${count(s.friction - signals.length, "signal")} left out`));
  byID("steps-title").textContent = title(s);
  byID("steps-facts").textContent = `${facts(s)} · ${s.id}`;
  const body = byID("steps-body");
  body.replaceChildren(...signals, ...stepList(s, Number(from), Number(to)));
  if (!byID("steps").open) byID("steps").showModal();
  body.scrollTop = 0;
  body.querySelector(".cited")?.scrollIntoView({ block: "center" });
  body.focus({ preventScroll: true });
}

function row(s) {
  const timeline = element("span", "timeline", ...[...s.timeline].map((mark) => element("i", mark === "." ? "cell" : `cell ${mark}`)));
  timeline.ariaHidden = "true"; // the facts beside it say the same
  return element("li", "", opener("row", s, null, element("span", "", element("b", "", title(s)), element("span", "facts", facts(s))), timeline));
}

const orders = {
  newest: (a, b) => Date.parse(b.began) - Date.parse(a.began),
  oldest: (a, b) => Date.parse(a.began) - Date.parse(b.began),
  friction: (a, b) => b.friction - a.friction || b.failures - a.failures,
  failures: (a, b) => b.failures - a.failures,
  calls: (a, b) => b.calls - a.calls,
};

function matches(s, terms, kind) {
  s.haystack ??= [s.id, s.task, manyProjects ? s.project : "", ...s.signals.map((x) => x.summary), ...s.steps.map((x) => x.text)].join("\n").toLowerCase();
  const hasKind = kind === "any" ? s.friction + s.failures > 0 : !kind || s.signals.some((x) => x.kind === kind);
  return hasKind && terms.every((term) => s.haystack.includes(term));
}

function listSessions(limit) {
  const terms = byID("filter").value.toLowerCase().split(/\s+/);
  const found = sessions.filter((s) => matches(s, terms, byID("kind").value)).sort(orders[byID("order").value]);
  byID("rows").replaceChildren(...found.slice(0, limit).map(row));
  byID("rows").hidden = found.length === 0;
  byID("shown").textContent = found.length ? `${Math.min(limit, found.length)} of ${count(found.length, "session")}` : "No session matches.";
  byID("more").hidden = found.length <= limit;
}

document.addEventListener("click", ({ target }) => {
  const source = target.closest("[data-session]");
  if (source) openSteps(source.dataset);
  if (target === byID("steps")) target.close(); // the backdrop
});

if (sessions.length) {
  const kinds = new Set(sessions.flatMap((s) => s.signals.map((x) => x.kind)));
  byID("kind").append(...[...kinds].sort().map((kind) => new Option(words(kind), kind)));
  byID("controls").addEventListener("input", () => listSessions(pageSize));
  byID("controls").addEventListener("submit", (event) => event.preventDefault());
  byID("more").addEventListener("click", () => {
    const shown = byID("rows").children.length;
    listSessions(shown + 4 * pageSize);
    byID("rows").children[shown].firstChild.focus();
  });
  listSessions(pageSize);
}
