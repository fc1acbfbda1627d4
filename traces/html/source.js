// A source file, with its findings, the lines that did not run, and each line's cycles.

const TOKENS = /(\/\/.*|"(?:\\.|[^"\\])*"|\b(?:T[A-Z][A-Z0-9_]+|set_flag|wait_flag|pipe_barrier)(?=\s*[(<]))/;

/** @param {string} text */
function coloured(text) {
  return text.split(TOKENS).map((part, i) => {
    const kind = part.startsWith("//") ? "faint" : part.startsWith('"') ? "string" : "instruction";
    return i % 2 ? make("span", { class: kind }, part) : part;
  });
}

/** @param {Route} route @param {Finding} finding @param {Citation} citation */
function annotation(route, finding, citation) {
  const others = finding.locations.filter((other) => other !== citation);
  const links = others.flatMap((other) => [" ", lineLink(route, other, `→ ${other.file === citation.file ? "line " : baseName(other.file) + ":"}${other.line}`)]);
  const text = citation === finding.locations[0] ? finding.message : citation.label;
  const cell = make("td", {}, badge(finding.severity, finding.rule), " ", prose(text), ...links);
  return make("tr", { class: `annotation ${finding.severity}` }, make("td", { colspan: 3 }), cell);
}

/**
 * @template Value
 * @param {Map<number, Value[]>} map
 * @param {number} line
 * @param {Value} value
 */
function addTo(map, line, value) {
  map.set(line, [...(map.get(line) ?? []), value]);
}

/** @param {Route} route @param {Kernel} kernel @param {string} file @param {string[]} lines */
function listing(route, kernel, file, lines) {
  /** @type {Map<number, HTMLElement[]>} */
  const notes = new Map();
  for (const finding of kernel.findings) {
    for (const citation of finding.locations)
      if (citation.file === file) addTo(notes, citation.line, annotation(route, finding, citation));
  }
  /** @type {Map<number, PictureLine[]>} */
  const times = new Map();
  for (const line of kernel.picture?.lines ?? []) if (line.file === file && line.count > 0) addTo(times, line.line, line);
  const longest = (kernel.picture?.lines ?? []).reduce((most, line) => Math.max(most, line.count > 0 ? line.cycles : 0), 1);
  const unreached = new Set(Object.hasOwn(kernel.coverage.unreached_lines, file) ? kernel.coverage.unreached_lines[file] : []);

  const body = make("tbody");
  lines.forEach((text, i) => {
    const line = i + 1;
    const cycles = times.get(line)?.reduce((sum, one) => sum + one.cycles, 0);
    const runs = times.get(line)?.reduce((sum, one) => sum + one.count, 0);
    const time = make("td", { class: "cycles" }, unreached.has(line) ? "not run" : cycles !== undefined && grouped(cycles));
    if (cycles) time.style.setProperty("--share", `${Math.min(100, (100 * cycles) / longest)}%`);
    const row = make(
      "tr",
      { class: unreached.has(line) ? "unreached" : "", "data-line": line },
      time,
      make("td", { class: "number" }, runs !== undefined && `×${grouped(runs)}`),
      make("td", { class: "number" }, String(line)),
      make("td", { class: "code" }, ...coloured(text)),
    );
    if (line === route.line) row.classList.add("target");
    body.append(row, ...(notes.get(line) ?? []));
  });
  const headings = ["cycles on a core", "runs", "line", ""].map((text) => make("th", { scope: "col" }, text));
  return make("table", { class: "listing" }, make("thead", {}, make("tr", {}, ...headings)), body);
}

/** @param {Route} route @param {Kernel} kernel */
async function sourceView(route, kernel) {
  const files = Object.keys(kernel.sources);
  const file = route.file ?? (files.includes(kernel.file) ? kernel.file : (files[0] ?? kernel.file));
  const choice = make("select", { "aria-label": "File", id: "file" }, ...files.map((name) => make("option", { value: name }, name)));
  choice.value = file;
  choice.onchange = () => (location.hash = addressOf({ kernel: route.kernel, tab: "source", file: choice.value }));
  const lines = await linesOf(kernel, file);
  const missing = make("p", { class: "faint" }, `${file} could not be read when this page was made.`);
  return make("div", {}, files.length > 1 && choice, lines.length ? listing(route, kernel, file, lines) : missing);
}
