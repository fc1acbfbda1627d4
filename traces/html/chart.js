// Boxes along simulated time, on a canvas that zooms and pans by mouse and by keyboard.

const LABEL_WIDTH = 150;
const AXIS_HEIGHT = 22;

class Chart {
  /** @param {Route} route @param {Scene} scene */
  constructor(route, scene) {
    this.route = route;
    this.scene = scene;
    this.begin = 0;
    this.span = Math.max(scene.cycles, 1);
    /** @type {Box | undefined} */
    this.chosen = undefined;
    this.canvas = make("canvas", { tabindex: 0, role: "img", "aria-label": scene.name });
    this.canvas.style.height = `${scene.height + AXIS_HEIGHT}px`;
    this.tip = make("p", { class: "tip", "aria-live": "polite" });
    this.element = make("figure", {}, make("figcaption", {}, scene.name), this.canvas, this.tip);
    this.choose(undefined);
    this.listen();
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  /** @param {number} cycle */
  xOf(cycle) {
    return LABEL_WIDTH + ((cycle - this.begin) / this.span) * (this.canvas.clientWidth - LABEL_WIDTH);
  }

  /** @param {number} x */
  cycleAt(x) {
    return this.begin + ((x - LABEL_WIDTH) / (this.canvas.clientWidth - LABEL_WIDTH)) * this.span;
  }

  /** @param {number} begin @param {number} span */
  show(begin, span) {
    this.span = Math.min(Math.max(span, 16), Math.max(this.scene.cycles, 1));
    this.begin = Math.max(Math.min(begin, this.scene.cycles - this.span), 0);
    this.draw();
  }

  /** @param {number} factor @param {number} around */
  zoom(factor, around = this.chosen?.begin ?? this.begin + this.span / 2) {
    this.show(around - (around - this.begin) * factor, this.span * factor);
  }

  /** @param {Box | undefined} box */
  choose(box) {
    this.chosen = box;
    const keys = "Drag, or use ← and →, to pan. Ctrl and the wheel, or + and −, zoom. N, P, ↑ and ↓ choose a box, and Enter opens its line.";
    this.tip.replaceChildren(box ? `${box.tip}, cycles ${grouped(box.begin)} to ${grouped(box.end)} ` : keys);
    if (box?.place?.file) this.tip.append(lineLink(this.route, box.place));
    this.draw();
  }

  /** @param {number} along in time @param {number} across the rows */
  step(along, across) {
    const from = this.chosen ?? { begin: this.begin - 1, top: 0 };
    /** @param {Box} box */
    const distance = (box) => {
      const [later, lower] = [box.begin - from.begin, box.top - from.top];
      const leads = this.chosen ? later * along + lower * across > 0 : later > 0;
      return leads ? Math.abs(lower) * this.scene.cycles + Math.abs(later) : Infinity;
    };
    const next = this.scene.boxes.reduce((best, box) => (distance(box) < distance(best) ? box : best));
    if (distance(next) === Infinity) return;
    if (next.begin < this.begin || next.begin > this.begin + this.span) this.show(next.begin - this.span / 2, this.span);
    this.choose(next);
  }

  open() {
    if (this.chosen?.place?.file) location.hash = addressOfLine(this.route, this.chosen.place);
  }

  listen() {
    /** @type {Record<string, () => void>} */
    const keys = {
      ArrowLeft: () => this.show(this.begin - this.span / 8, this.span),
      ArrowRight: () => this.show(this.begin + this.span / 8, this.span),
      ArrowUp: () => this.step(0, -1),
      ArrowDown: () => this.step(0, 1),
      n: () => this.step(1, 0),
      p: () => this.step(-1, 0),
      "+": () => this.zoom(0.5),
      "=": () => this.zoom(0.5),
      "-": () => this.zoom(2),
      Enter: () => this.open(),
    };
    this.canvas.onkeydown = (event) => {
      if (!Object.hasOwn(keys, event.key) || event.ctrlKey || event.altKey || event.metaKey) return;
      event.preventDefault();
      keys[event.key]();
    };
    this.canvas.onwheel = (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.zoom(event.deltaY < 0 ? 0.7 : 1 / 0.7, this.cycleAt(event.offsetX));
    };
    this.canvas.onmousemove = (event) => {
      if (event.buttons) return this.show(this.cycleAt(LABEL_WIDTH - event.movementX), this.span);
      const y = event.offsetY - AXIS_HEIGHT;
      const [left, right] = [this.cycleAt(event.offsetX - 1), this.cycleAt(event.offsetX + 1)];
      const box = this.scene.boxes.findLast((one) => one.top <= y && y < one.top + one.height && one.begin <= right && left <= one.end);
      if (box && box !== this.chosen) this.choose(box);
    };
    this.canvas.ondblclick = () => this.open();
  }

  draw() {
    const [width, height] = [this.canvas.clientWidth, this.canvas.clientHeight];
    const pen = this.canvas.getContext("2d");
    if (!pen || !width) return;
    [this.canvas.width, this.canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "12px system-ui, sans-serif";
    pen.textBaseline = "middle";
    const style = getComputedStyle(this.canvas);
    /** @param {string} name */
    const colour = (name) => style.getPropertyValue(name);
    this.drawAxes(pen, colour);
    pen.beginPath();
    pen.rect(LABEL_WIDTH, AXIS_HEIGHT, width, height);
    pen.clip();
    pen.translate(0, AXIS_HEIGHT);
    this.drawArrows(pen, colour);
    for (const box of this.scene.boxes) this.drawBox(pen, colour, box);
    this.canvas.dataset.span = String(this.span);
  }

  /** @param {CanvasRenderingContext2D} pen @param {(name: string) => string} colour */
  drawAxes(pen, colour) {
    const decade = 10 ** Math.floor(Math.log10(this.span / 4));
    const gap = decade * (this.span / decade > 20 ? 5 : this.span / decade > 8 ? 2 : 1);
    for (let cycle = Math.ceil(this.begin / gap) * gap; cycle < this.begin + this.span; cycle += gap) {
      pen.fillStyle = colour("--line");
      pen.fillRect(this.xOf(cycle), 0, 1, this.canvas.clientHeight);
      pen.fillStyle = colour("--faint");
      pen.fillText(grouped(cycle), this.xOf(cycle) + 4, AXIS_HEIGHT / 2);
    }
    pen.fillText("cycle", 0, AXIS_HEIGHT / 2);
    pen.fillStyle = colour("--ink");
    for (const { top, text } of this.scene.labels) pen.fillText(text, 0, AXIS_HEIGHT + top + 9, LABEL_WIDTH - 8);
  }

  /** @param {CanvasRenderingContext2D} pen @param {(name: string) => string} colour */
  drawArrows(pen, colour) {
    for (const { from, to } of this.scene.arrows ?? []) {
      const isChosen = from === this.chosen || to === this.chosen;
      pen.globalAlpha = isChosen ? 1 : 0.35;
      pen.strokeStyle = colour(isChosen ? "--link" : "--faint");
      const [x1, y1, x2, y2] = [this.xOf(from.end), from.top + from.height / 2, this.xOf(to.begin), to.top + to.height / 2];
      pen.beginPath();
      pen.moveTo(x1, y1);
      pen.bezierCurveTo(x1 + 12, y1, x2 - 12, y2, x2, y2);
      pen.stroke();
    }
  }

  /** @param {CanvasRenderingContext2D} pen @param {(name: string) => string} colour @param {Box} box */
  drawBox(pen, colour, box) {
    if (box.end < this.begin || box.begin > this.begin + this.span) return;
    const left = Math.max(this.xOf(box.begin), LABEL_WIDTH - 2);
    const width = Math.max(this.xOf(box.end) - left - 0.5, 0.7);
    pen.globalAlpha = 0.3 + 0.7 * (box.density ?? 1);
    pen.fillStyle = `hsl(${box.hue} 55% ${colour("--box")})`;
    pen.fillRect(left, box.top, width, box.height);
    pen.globalAlpha = 1;
    if (box.isMarked || box === this.chosen) {
      pen.lineWidth = 2;
      pen.strokeStyle = colour(box === this.chosen ? "--ink" : "--error");
      pen.strokeRect(left, box.top + 1, width, box.height - 2);
    }
    if (width < 24 || box.height < 11 || pen.measureText(box.label).width > width - 6) return;
    pen.fillStyle = colour("--ink");
    pen.fillText(box.label, left + 3, box.top + Math.min(box.height / 2, 10));
  }
}
