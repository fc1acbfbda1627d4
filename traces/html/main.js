// The frame: the list of kernels with its filters, the overview, and what the address says to show.

const VERDICTS = ["faulty", "incomplete", "clean"];

/** @type {Index} */
const index = JSON.parse(document.getElementById("index")?.textContent ?? "");
const main = make("main", { tabindex: -1 });
const search = make("input", { type: "search", id: "search", placeholder: "Search (press /)", "aria-label": "Search kernels" });
const rules = [...new Set(index.kernels.flatMap((kernel) => kernel.rules))].sort();

/** @param {string} id @param {string[]} values */
function filterOf(id, values) {
  const options = values.map((value) => make("option", { value }, value));
  return make("select", { id, "aria-label": `Filter by ${id}` }, make("option", { value: "" }, `Any ${id}`), ...options);
}

const verdictFilter = filterOf("verdict", VERDICTS);
const ruleFilter = filterOf("rule", rules);
const matches = make("p", { class: "faint", id: "matches", "aria-live": "polite" });

const items = index.kernels
  .map((summary, kernel) => {
    const counts = [summary.errors && counted(summary.errors, "error"), summary.warnings && counted(summary.warnings, "warning")];
    const name = summary.variant || baseName(summary.file);
    // Where many files and entries have one name, the folder tells them apart.
    const folder = summary.file.split("/").slice(0, -1).findLast((part) => part.length > 7);
    const details = [...counts, summary.entry === "kernel_entry" ? folder : summary.entry].filter(Boolean).join(" · ");
    const link = make("a", { href: addressOf({ kernel }), class: summary.verdict, title: `${summary.file}: ${summary.verdict}` }, name, make("small", {}, details));
    return { summary, kernel, link };
  })
  .sort((a, b) => (index.sweep ? 0 : VERDICTS.indexOf(a.summary.verdict) - VERDICTS.indexOf(b.summary.verdict)));

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  for (const { summary, link } of items) {
    const text = `${summary.file} ${summary.entry} ${summary.variant}`.toLowerCase();
    link.hidden =
      !words.every((word) => text.includes(word)) ||
      !["", summary.verdict].includes(verdictFilter.value) ||
      !["", ...summary.rules].includes(ruleFilter.value);
  }
  matches.textContent = `${grouped(items.filter(({ link }) => !link.hidden).length)} of ${grouped(items.length)}`;
}

/** @param {KeyboardEvent} event */
function moveInList(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || event.target instanceof HTMLSelectElement) return;
  event.preventDefault();
  const stops = [search, ...items.map(({ link }) => link).filter((link) => !link.hidden)];
  stops[stops.findIndex((stop) => stop === document.activeElement) + step]?.focus();
}

/** @param {string[][]} rows */
function sweepOverview([headings, ...rows]) {
  const linked = rows.map(([first, ...rest], kernel) => [
    make("a", { href: addressOf({ kernel }) }, first),
    ...rest.map((cell, i) => (headings[i + 1] === "verdict" ? badge(cell) : prose(cell))),
  ]);
  const grid = table(headings, linked);
  grid.tBodies[0].rows[rows.findIndex((row) => row.at(-2))]?.classList.add("target");
  return [make("h2", {}, counted(rows.length, "variant"), make("small", {}, index.kernels[0].file)), grid];
}

function overview() {
  if (index.sweep) return sweepOverview(index.sweep);
  const byRule = rules.map((rule) => {
    const button = make("button", { class: "link" }, rule);
    button.onclick = () => {
      ruleFilter.value = rule;
      filter();
      items.find(({ link }) => !link.hidden)?.link.focus();
    };
    return [button, grouped(index.kernels.filter((kernel) => kernel.rules.includes(rule)).length)];
  });
  const faulty = items
    .filter(({ summary }) => summary.verdict === "faulty")
    .map(({ summary, kernel }) => [make("a", { href: addressOf({ kernel }), class: "path" }, summary.file), summary.entry, summary.rules.join(", ")]);
  return [
    make("h2", {}, counted(items.length, "kernel")),
    ...(faulty.length ? [table(["faulty", "entry", "rules"], faulty)] : []),
    ...(byRule.length ? [table(["rule", "kernels"], byRule)] : [make("p", { class: "faint" }, "There are no findings.")]),
  ];
}

async function show() {
  const address = location.hash;
  const route = items.length === 1 ? { ...currentRoute(), kernel: 0 } : currentRoute();
  const summary = index.kernels[route.kernel];
  const content = summary ? await kernelView(route, summary) : overview();
  if (address !== location.hash) return;
  // What had the focus is about to go, so its successor takes it.
  const focused = main.contains(document.activeElement) ? document.activeElement?.id : undefined;
  main.replaceChildren(...content);
  main.scrollTop = 0;
  for (const { kernel, link } of items) link.setAttribute("aria-current", String(kernel === route.kernel));
  document.title = `${summary ? titleOf(summary) + " · " : ""}aicsim`;
  const target = main.querySelector(".listing .target");
  if (target instanceof HTMLElement) {
    target.tabIndex = -1;
    target.focus({ preventScroll: true });
    target.scrollIntoView({ block: "center", inline: "start" });
  } else if (focused !== undefined) {
    (document.getElementById(focused) ?? main).focus({ preventScroll: true });
  }
  main.dataset.shown = address;
}

function start() {
  const theme = make("button", { id: "theme" }, "Light or dark");
  const root = document.documentElement;
  root.dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  theme.onclick = () => {
    root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
    if (main.querySelector("canvas")) show();
  };
  const counts = VERDICTS.map((verdict) => {
    const count = index.kernels.filter((kernel) => kernel.verdict === verdict).length;
    return count > 0 && items.length > 1 && badge(verdict, `${grouped(count)} ${verdict}`);
  });
  // The list is one stop for Tab, and the arrows move within it.
  for (const { link } of items) link.tabIndex = -1;
  const list = make("nav", { "aria-label": "Kernels", tabindex: 0 }, ...items.map(({ link }) => link));
  list.onfocus = () => items.find(({ link }) => !link.hidden)?.link.focus({ preventScroll: true });
  list.addEventListener("focusin", () => (list.tabIndex = -1));
  list.addEventListener("focusout", () => (list.tabIndex = 0));
  const side = make("aside", {}, search, make("div", {}, verdictFilter, ruleFilter), matches, list);
  side.oninput = filter;
  side.onkeydown = moveInList;
  document.body.append(make("header", {}, make("h1", {}, make("a", { href: "#" }, "aicsim")), ...counts, theme));
  document.body.append(make("div", { class: "panes" }, items.length > 1 && side, main));
  document.onkeydown = (event) => {
    if (event.key !== "/" || event.target === search) return;
    event.preventDefault();
    search.focus();
  };
  window.onhashchange = show;
  filter();
  show();
}

start();
