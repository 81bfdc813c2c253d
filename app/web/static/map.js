// The map of neighbours. It repeats the list below it, so it is left out of the tab order.

import { byId, element, fill, titleLink } from "./dom.js";

const HEIGHT = 260; // Pixels, before crowded labels push each other down.
const MARGIN = 14;
const GAP = 4;

const frame = byId("map");
let points = [];

export function drawMap(map, code) {
  const origin = element("span.point.origin", {}, element("span", {}, map.title));
  const others = map.neighbors.map((neighbor) => {
    const label = titleLink(neighbor.title, element("span", {}, neighbor.title));
    label.className = neighbor.code === code ? "point same" : "point";
    label.title = `${neighbor.title}: ${neighbor.occupation}`;
    label.tabIndex = -1;
    return label;
  });
  const labels = [origin, ...others];
  points = map.positions.map(([x, y], number) => ({ x, y, label: labels[number] }));
  points.sort((one, other) => one.y - other.y);
  fill(frame, points.map((point) => point.label));
  arrange();
}

/** From the top down, put each label at its point, or just below the labels that it would cover. */
function arrange() {
  const width = frame.clientWidth - 2 * MARGIN;
  const placed = [];
  for (const { x, y, label } of points) {
    const leftward = x > 0.5;
    label.classList.toggle("leftward", leftward);
    label.style.maxWidth = `${width * Math.max(x, 1 - x)}px`;
    const left = MARGIN + x * width - (leftward ? label.offsetWidth : 0);
    const right = left + label.offsetWidth;
    const above = placed.filter((box) => box.left < right + GAP && left < box.right + GAP);
    const top = Math.max(MARGIN + y * HEIGHT, ...above.map((box) => box.bottom + GAP));
    placed.push({ left, right, bottom: top + label.offsetHeight });
    label.style.translate = `${left}px ${top}px`;
  }
  frame.style.height = `${Math.max(HEIGHT, ...placed.map((box) => box.bottom)) + MARGIN}px`;
}

addEventListener("resize", arrange);
