// The scenes of a picture: the pipes' timeline, the maps of the memories, and a program's tasks.

const ROW = 22;
const MAP_HEIGHT = 240;

/** Neighbouring numbers get hues that lie far apart, and none the red of a frame. @param {number} number */
const hueOf = (number) => 30 + ((170 + number * 107) % 280);

/** @param {number[]} numbers */
function* slicesOf(numbers) {
  for (let i = 0; i < numbers.length; i += 4)
    yield { begin: numbers[i], end: numbers[i + 1], busy: numbers[i + 2], line: numbers[i + 3] };
}

/** @param {Picture} picture @param {number} cycles @returns {Scene} */
function timelineScene(picture, cycles) {
  const labels = picture.tracks.map((track, row) => ({ top: row * ROW, text: `${track.core} ${track.pipe}`.trim() }));
  const boxes = picture.tracks.flatMap((track, row) =>
    Array.from(slicesOf(track.slices), ({ begin, end, busy, line }) => {
      const place = picture.lines[line];
      const density = Math.min(busy / (end - begin), 1);
      const tip = `${labels[row].text}: ${place.what}` + (density < 1 ? ` and others, ${Math.round(100 * density)}% busy` : "");
      return { begin, end, top: row * ROW, height: ROW - 3, hue: hueOf(line), label: place.what, tip, place, density };
    }),
  );
  return { name: "The pipes of the first cores", cycles, height: labels.length * ROW, labels, boxes };
}

/** @param {Route} route @param {Kernel} kernel */
function timeView(route, kernel) {
  const cycles = kernel.timing?.cycles ?? 0;
  /** @param {number} part */
  const share = (part) => `${((100 * part) / cycles).toFixed(1)}%`;
  const explanation = kernel.explanation;
  const path = (explanation?.critical_path ?? []).slice(0, 12).map((step) => [
    grouped(step.cycles),
    share(step.cycles),
    `${step.core ?? ""} ${step.pipe ?? ""}`,
    step.what,
    step.file ? lineLink(route, step) : "",
  ]);
  const kernels = (kernel.program?.kernels ?? []).map((one) => [one.kernel, grouped(one.tasks), share(one.critical_cycles)]);
  return make(
    "div",
    {},
    ...[explanation?.verdict ?? "", ...(explanation?.hints ?? [])].map((text) => text && make("p", {}, prose(text))),
    !!kernel.picture?.tracks.length && new Chart(route, timelineScene(kernel.picture, cycles)).element,
    path.length > 0 && table(["critical cycles", "share", "pipe", "what", "line"], path),
    kernels.length > 0 && table(["kernel", "tasks", "share of the critical chain"], kernels),
  );
}

/** @param {number} address */
const hex = (address) => `0x${address.toString(16)}`;

/** @param {Tile} tile */
const nameOf = (tile) => tile.name || `tile at ${hex(tile.begin)}`;

/** @param {Tile} tile @param {Tile[]} tiles */
const overlapsOf = (tile, tiles) => tiles.filter((other) => other !== tile && other.begin < tile.end && tile.begin < other.end);

/** @param {Picture} picture @param {Tile[]} tiles of one memory @param {number} cycles @returns {Scene} */
function memoryScene(picture, tiles, cycles) {
  const used = Math.max(...tiles.map((tile) => tile.end));
  // Each stretch between two tiles' ends gets room enough to be seen, however few its bytes.
  const edges = [...new Set([0, ...tiles.flatMap((tile) => [tile.begin, tile.end])])].sort((a, b) => a - b);
  const tops = new Map([[0, 0]]);
  let height = 0;
  for (let i = 1; i < edges.length; ++i) {
    const isUsed = tiles.some((tile) => tile.begin < edges[i] && edges[i - 1] < tile.end);
    height += isUsed ? Math.max((MAP_HEIGHT * (edges[i] - edges[i - 1])) / used / 2, edges.length > 60 ? 5 : 16) : 6;
    tops.set(edges[i], height);
  }
  const boxes = tiles.flatMap((tile, number) => {
    const rivals = overlapsOf(tile, tiles).flatMap((other) => [...slicesOf(other.lives)]);
    const top = tops.get(tile.begin) ?? 0;
    return Array.from(slicesOf(tile.lives), ({ begin, end, line }) => ({
      begin,
      end,
      top,
      height: (tops.get(tile.end) ?? 0) - top - 1,
      hue: hueOf(number),
      label: nameOf(tile),
      tip: `${nameOf(tile)} [${hex(tile.begin)}, ${hex(tile.end)})`,
      place: picture.lines[line],
      density: 0.7,
      isMarked: rivals.some((rival) => rival.begin < end && begin < rival.end),
    }));
  });
  boxes.sort((a, b) => b.height - a.height);
  /** @type {Scene["labels"]} */
  const labels = [];
  for (const tile of tiles) {
    const top = tops.get(tile.begin) ?? 0;
    if (top >= (labels.at(-1)?.top ?? -Infinity) + 14) labels.push({ top, text: `${hex(tile.begin)} ${tile.name}` });
  }
  const { core, memory, capacity } = tiles[0];
  return { name: `${memory} of ${core}: ${grouped(used)} of ${grouped(capacity)} bytes`, cycles, height, labels, boxes };
}

/** @param {Route} route @param {Kernel} kernel @param {Picture} picture */
function memoryView(route, kernel, picture) {
  /** @param {Tile} tile */
  const memoryOf = (tile) => `${tile.core} ${tile.memory}`;
  const live = picture.tiles.filter((tile) => tile.lives.length > 0);
  const maps = [...new Set(live.map(memoryOf))].flatMap((memory) => {
    const tiles = live.filter((tile) => memoryOf(tile) === memory);
    const rows = tiles.map((tile) => [
      nameOf(tile),
      `[${hex(tile.begin)}, ${hex(tile.end)})`,
      lineLink(route, picture.lines[tile.lives[3]]),
      [...new Set(overlapsOf(tile, tiles).map(nameOf))].join(", "),
    ]);
    const list = table(["tile", "bytes", "first use", "shares bytes with"], rows);
    const chart = new Chart(route, memoryScene(picture, tiles, kernel.timing?.cycles ?? 0));
    return [chart.element, make("details", {}, make("summary", {}, counted(tiles.length, "tile")), list)];
  });
  const legend = "A box lasts from a tile's write to the last read of what was written. A red frame marks tiles that share bytes at the same time, as views do on purpose.";
  return make("div", {}, make("p", { class: "faint" }, legend), ...maps);
}

/** @param {Route} route @param {Kernel} kernel @param {Picture} picture */
function tasksView(route, kernel, picture) {
  const hasRanks = picture.tasks.some((task) => task.rank > 0);
  /** @param {Task} task */
  const rowOf = (task) => (hasRanks ? `rank ${task.rank} ` : "") + task.kernel;
  const rows = [...new Set(picture.tasks.map(rowOf))];
  const boxes = picture.tasks.map((task) => ({
    begin: task.begin,
    end: task.end,
    top: rows.indexOf(rowOf(task)) * (ROW + 6),
    height: ROW - 3,
    hue: hueOf(rows.indexOf(rowOf(task))),
    label: String(task.number),
    tip: `task ${task.number}, ${rowOf(task)}`,
    place: picture.lines[task.line],
    isMarked: task.critical,
  }));
  const all = kernel.program?.tasks ?? 0;
  const which = all > boxes.length ? `The first ${grouped(boxes.length)} of ${counted(all, "task")}` : counted(all, "task");
  return new Chart(route, {
    name: `${which}, with their dependencies. A red frame marks the critical chain.`,
    cycles: Math.max(...boxes.map((box) => box.end)),
    height: rows.length * (ROW + 6),
    labels: rows.map((text, row) => ({ top: row * (ROW + 6), text })),
    boxes,
    arrows: picture.tasks.flatMap((task, i) => task.after.map((earlier) => ({ from: boxes[earlier], to: boxes[i] }))),
  }).element;
}
