// The course of a game: White's expected result, move by move, with a dot on each mistake.

/** @typedef {{expectation?: number, mark?: string}} Point One for the start, and one for each ply. */

const [WIDTH, HEIGHT] = [360, 60];

/** @type {(tag: string, attributes: Record<string, string | number>) => SVGElement} */
function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

export class Graph {
  element = shape("svg", {
    class: "graph",
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    role: "img",
    "aria-label": "White's expected result, move by move",
  });
  #cursor = shape("path", { class: "cursor" });
  #plies = 1;

  /** @param {(ply: number) => void} onChoice */
  constructor(onChoice) {
    this.element.addEventListener("click", ({ clientX }) => {
      const { left, width } = this.element.getBoundingClientRect();
      onChoice(Math.round(this.#plies * Math.max(0, Math.min((clientX - left) / width, 1))));
    });
  }

  /** @param {Point[]} points */
  draw(points) {
    this.#plies = Math.max(1, points.length - 1);
    const known = points.flatMap(({ expectation, mark = "" }, ply) =>
      expectation === undefined
        ? []
        : [{ cx: this.#across(ply), cy: HEIGHT * (1 - expectation), "data-mark": mark }],
    );
    const outline = known.map(({ cx, cy }) => `${cx},${cy}`).join(" ");
    const mistakes = known.filter((point) => point["data-mark"].startsWith("?"));
    this.element.replaceChildren(
      shape("polygon", {
        points: `0,${HEIGHT} 0,${HEIGHT / 2} ${outline} ${known.at(-1)?.cx ?? 0},${HEIGHT}`,
      }),
      shape("path", { d: `M0 ${HEIGHT / 2}H${WIDTH}` }),
      this.#cursor,
      ...mistakes.map((point) => shape("circle", { r: 3.5, ...point })),
    );
  }

  /** @param {number} ply */
  pointAt(ply) {
    this.#cursor.setAttribute("d", `M${this.#across(ply)} 0V${HEIGHT}`);
  }

  /** @param {number} ply */
  #across(ply) {
    return (WIDTH * ply) / this.#plies;
  }
}
