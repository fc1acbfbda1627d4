// Elements, numbers, links and the packed parts. All that a user wrote enters the page as text nodes.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string | false | undefined)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * A message, with what stands in backquotes set as code.
 * @param {string} text
 */
function prose(text) {
  return make("span", {}, ...text.split("`").map((part, i) => (i % 2 ? make("code", {}, part) : part)));
}

/** @param {number} number */
const grouped = (number) => number.toLocaleString("en-US");

/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} file */
const baseName = (file) => file.slice(file.lastIndexOf("/") + 1);

/** @param {Record<string, string | number>} values */
const spelled = (values) => Object.entries(values).map(([name, value]) => `${name}=${value}`).join(" ");

/** @param {string} kind @param {string} text */
const badge = (kind, text = kind) => make("span", { class: `badge ${kind}` }, text);

/** @param {Route} route */
function addressOf(route) {
  const pairs = Object.entries(route).filter(([, value]) => value !== undefined);
  return "#" + new URLSearchParams(pairs.map(([name, value]) => [name, String(value)]));
}

/** @returns {Route} */
function currentRoute() {
  const values = new URLSearchParams(location.hash.slice(1));
  return {
    kernel: Number(values.get("kernel") ?? NaN),
    tab: values.get("tab") ?? undefined,
    file: values.get("file") ?? undefined,
    line: Number(values.get("line")) || undefined,
  };
}

/** @param {Route} route @param {Place} place */
const addressOfLine = (route, { file, line }) => addressOf({ kernel: route.kernel, tab: "source", file, line });

/** @param {Route} route @param {Place} place */
function lineLink(route, place, text = `${baseName(place.file)}:${place.line}`) {
  return make("a", { href: addressOfLine(route, place), title: place.file }, text);
}

/**
 * @param {string[]} headings
 * @param {(Node | string)[][]} rows
 */
function table(headings, rows) {
  return make(
    "table",
    { class: "grid" },
    make("thead", {}, make("tr", {}, ...headings.map((heading) => make("th", { scope: "col" }, heading)))),
    make("tbody", {}, ...rows.map((row) => make("tr", {}, ...row.map((cell) => make("td", {}, cell))))),
  );
}

/** @param {number} number */
async function unpack(number) {
  const letters = atob(document.getElementById(`part-${number}`)?.textContent ?? "");
  const packed = new Blob([Uint8Array.from(letters, (letter) => letter.charCodeAt(0))]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("deflate"))).text();
}

/**
 * Empty if the file could not be read when the page was made.
 * @param {Kernel} kernel
 * @param {string} file
 */
async function linesOf(kernel, file) {
  if (!Object.hasOwn(kernel.sources, file)) return [];
  return (await unpack(kernel.sources[file])).replace(/\r?\n$/, "").split(/\r\n|\r|\n/);
}
