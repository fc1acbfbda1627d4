// One kernel: its facts, and a tab for each view that it has.

/** @param {Summary} summary */
const titleOf = (summary) => summary.variant || summary.entry || baseName(summary.file);

/** @param {Kernel} kernel */
function factsOf(kernel) {
  const { timing, coverage } = kernel;
  const launch = kernel.program ? counted(kernel.program.tasks, "task") : kernel.core && counted(kernel.blocks, `${kernel.core} block`);
  const range = timing?.range_microseconds?.map((end) => end.toFixed(2)).join(" to ");
  const facts = [
    ["target", `${kernel.arch} ${kernel.chip}`.trim()],
    ["launch", launch],
    ["time", timing && `${counted(timing.cycles, "cycle")}, ${timing.microseconds.toFixed(2)} µs${range ? ` (${range})` : ""}`],
    ["sites reached", coverage.sites > 0 && `${grouped(coverage.reached)} of ${grouped(coverage.sites)}`],
    ["arguments", spelled(kernel.args)],
  ];
  return make("dl", { class: "facts" }, ...facts.map(([name, value]) => value && make("div", {}, ...remark(String(name), value))));
}

/**
 * @param {Route} route
 * @param {Kernel} kernel
 * @returns {Record<string, () => HTMLElement | Promise<HTMLElement>>}
 */
function viewsOf(route, kernel) {
  const picture = kernel.picture;
  return {
    findings: () => findingsView(route, kernel),
    source: () => sourceView(route, kernel),
    ...(kernel.timing && { time: () => timeView(route, kernel) }),
    ...(picture?.tiles.length && { memory: () => memoryView(route, kernel, picture) }),
    ...(picture?.tasks.length && { tasks: () => tasksView(route, kernel, picture) }),
  };
}

/** @param {Route} route @param {Summary} summary */
async function kernelView(route, summary) {
  /** @type {Kernel} */
  const kernel = JSON.parse(await unpack(summary.part));
  const views = viewsOf(route, kernel);
  const usual = kernel.findings.length || kernel.obstacle ? "findings" : "time" in views ? "time" : "source";
  const chosen = route.tab && Object.hasOwn(views, route.tab) ? route.tab : usual;
  const tabs = Object.keys(views).map((tab) =>
    make(
      "a",
      { href: addressOf({ kernel: route.kernel, tab }), id: `tab-${tab}`, "aria-current": String(tab === chosen) },
      tab[0].toUpperCase() + tab.slice(1),
      tab === "findings" && kernel.findings.length > 0 && ` (${kernel.findings.length})`,
    ),
  );
  return [
    make("h2", {}, titleOf(summary), " ", badge(summary.verdict), make("small", {}, summary.file)),
    factsOf(kernel),
    make("nav", { class: "tabs", "aria-label": "Views" }, ...tabs),
    await views[chosen](),
  ];
}
