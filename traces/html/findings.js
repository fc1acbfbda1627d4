// A kernel's findings, each with its lines, its witness and its fix.

/** @param {Route} route @param {Citation} citation */
function citationRow(route, citation) {
  const callers = (citation.callers ?? []).flatMap((caller) => [
    " ← ",
    lineLink(route, caller, caller.file === citation.file ? String(caller.line) : undefined),
  ]);
  return make(
    "div",
    { class: "citation" },
    make("div", {}, lineLink(route, citation), ...callers),
    make("div", {}, make("pre", {}, citation.text?.trim()), make("small", {}, prose(citation.label))),
  );
}

/** @param {Kernel} kernel @param {NonNullable<Finding["edits"]>[number]} edit */
async function diffOf(kernel, edit) {
  const lines = await linesOf(kernel, edit.file);
  /** @param {string} sign @param {string | undefined} text */
  const row = (sign, text) =>
    text !== undefined && make("div", { class: sign === "+" ? "added" : sign === "-" ? "removed" : "" }, `${sign} ${text}`);
  const old = lines[edit.line - 1] ?? "";
  const added = edit.text.replace(/\r?\n$/, "").split(/\r?\n/);
  // A column counts bytes.
  const before = new TextDecoder().decode(new TextEncoder().encode(old).subarray(0, edit.column - 1));
  const changed = edit.text.endsWith("\n")
    ? [...added.map((text) => row("+", text)), row(" ", lines[edit.line - 1])]
    : [row("-", old), row("+", before + edit.text + old.slice(before.length))];
  const heading = make("div", { class: "faint" }, `${edit.file}:${edit.line}`);
  return make("pre", { class: "diff" }, heading, row(" ", lines[edit.line - 2]), ...changed);
}

/** @param {string} name @param {Node | string | undefined} value */
const remark = (name, value) => (value ? [make("dt", {}, name), make("dd", {}, value)] : []);

/** @param {string | undefined} command */
const commandOf = (command) => command && make("code", { class: "command" }, command);

/** @param {Route} route @param {Kernel} kernel @param {number} number */
async function findingCard(route, kernel, number) {
  const finding = kernel.findings[number];
  const damage = kernel.damage[number];
  const diffs = await Promise.all((finding.edits ?? []).map((edit) => diffOf(kernel, edit)));
  const remarks = [
    ...remark("witness", damage && make("span", { class: finding.witness?.changes_output ? "harm" : "" }, prose(damage))),
    ...(finding.notes ?? []).flatMap((note) => remark("note", prose(note))),
    ...remark("fix", finding.fix && make("div", {}, prose(finding.fix), ...diffs)),
    ...remark("task", finding.task && `${finding.task.number}, ${finding.task.kernel}`),
    ...remark(finding.command ? "reproduce" : "arguments", commandOf(finding.command ?? spelled(finding.args))),
    ...remark("see it", commandOf(finding.witness?.command)),
  ];
  const seen = finding.count > 1 && make("span", { class: "faint" }, ` seen ${counted(finding.count, "time")}`);
  return make(
    "article",
    { class: `card ${finding.severity}` },
    make("h3", {}, badge(finding.severity, `${finding.severity} · ${finding.rule}`), " ", prose(finding.message), seen),
    ...finding.locations.map((citation) => citationRow(route, citation)),
    make("dl", {}, ...remarks),
  );
}

/** @param {Route} route @param {Kernel} kernel */
async function findingsView(route, kernel) {
  const cards = await Promise.all(kernel.findings.map((_, number) => findingCard(route, kernel, number)));
  const obstacle = kernel.obstacle;
  if (obstacle) {
    const heading = make("h3", {}, badge("incomplete"), " ", prose(obstacle.reason));
    const place = obstacle.location && citationRow(route, obstacle.location);
    cards.push(make("article", { class: "card warning" }, heading, place, obstacle.detail && make("pre", {}, obstacle.detail)));
  }
  return make("div", {}, ...cards, cards.length === 0 && make("p", { class: "faint" }, "There are no findings."));
}
