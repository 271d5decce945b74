/* The names in the 3D view, as text over the canvas, each with a line to what it names.
 * None covers another, or a part: one that finds no room, or whose part is behind another, waits for a better look. */
/* global THREE, addTo, colourOf */
/* exported Labels */
"use strict";

/** @typedef {{x: number, y: number, halfWidth: number, halfHeight: number}} Box in pixels, about its centre */
/** @typedef {{x: number, y: number, radius: number}} Disc */

const LABEL_HEIGHT = 15;
/** Pixels between a label and its part, and the ways to it, in the order in which they are tried. */
const LABEL_GAPS = [3, 19, 35, 51];
const LABEL_WAYS = [[0, -1], [0, 1], [-0.7, -0.7], [0.7, -0.7], [-0.7, 0.7], [0.7, 0.7], [1, 0], [-1, 0]];
/** In the diagram's units. A rod or a shaft hides too little to count. */
const THICKEST_ROD = 0.1;

/** @param {Box} box @param {Disc} disc */
function coversDisc(box, {x, y, radius}) {
  const across = Math.max(Math.abs(x - box.x) - box.halfWidth, 0), up = Math.max(Math.abs(y - box.y) - box.halfHeight, 0);
  return across * across + up * up < radius * radius;
}

/** @param {Box} a @param {Box} b */
function coversBox(a, b) {
  return Math.abs(a.x - b.x) < a.halfWidth + b.halfWidth && Math.abs(a.y - b.y) < a.halfHeight + b.halfHeight;
}

/** Points along the line from a part to its label.
 * @param {Disc} part @param {Box} box @returns {Disc[]} */
function leaderOf(part, box) {
  const count = Math.ceil(Math.hypot(box.x - part.x, box.y - part.y) / (LABEL_HEIGHT / 2));
  return Array.from({length: count}, (_, k) => ({x: part.x + (box.x - part.x) * k / count, y: part.y + (box.y - part.y) * k / count, radius: 1}));
}

/** @param {Disc} part @param {number} width of its label @param {number[][]} ways @param {(box: Box) => boolean} isFree */
function findRoom(part, width, ways, isFree) {
  const halfWidth = width / 2 + 1, halfHeight = LABEL_HEIGHT / 2;
  return LABEL_GAPS.flatMap((gap) => ways.map(([across, down]) => ({halfWidth, halfHeight,
    x: part.x + across * (part.radius + gap) + Math.sign(across) * halfWidth,
    y: part.y + down * (part.radius + gap) + Math.sign(down) * halfHeight}))).find(isFree);
}

class Labels {
  /** @param {HTMLElement} parent @param {Item[]} items @param {any[]} objects the items' places in the scene */
  constructor(parent, items, objects) {
    this.parent = parent;
    this.solids = objects.filter((object, index) => object.isMesh && items[index].size[0] > THICKEST_ROD);
    this.labels = items.flatMap((item, index) => {
      if (item.shape !== "label") return [];
      const leader = addTo(parent, "span", "", "leader"), element = addTo(parent, "span", item.text, item.text ? "label" : "label scale");
      if (item.shade) element.style.color = colourOf(item.shade);
      // A label with no text of its own gives the scale of a rail, and stands beside it.
      const ways = item.text ? LABEL_WAYS : [...LABEL_WAYS].reverse();
      return [{index, element, leader, ways, object: objects[index], size: item.size[0], isName: Boolean(item.text),
        width: element.offsetWidth, sight: "", isCovered: false}];
    });
  }

  /** @param {number} item its index @param {string} text */
  rename(item, text) {
    const label = this.labels.find(({index}) => index === item);
    if (!label || label.element.textContent === text) return;
    Object.assign(label.element, {textContent: text, hidden: false});
    label.width = label.element.offsetWidth;
  }

  /** Whether another solid stands before a label's part. The answer is kept until one of them moves.
   * @param {{size: number, sight: string, isCovered: boolean}} label @param {any} point @param {any} eye */
  isCovered(label, point, eye) {
    const sight = String([point.toArray(), eye.toArray()]);
    if (label.sight !== sight) {
      // A box's corners reach further than its label's size.
      const ray = new THREE.Raycaster(eye, point.clone().sub(eye).normalize(), 0, point.distanceTo(eye) - 1.4 * label.size);
      label.isCovered = ray.intersectObjects(this.solids.filter(({visible}) => visible)).length > 0;
      label.sight = sight;
    }
    return label.isCovered;
  }

  /** The nearest choose first.
   * @param {any} lens @param {number} width @param {number} height of the view */
  place(lens, width, height) {
    const focus = height / 2 / Math.tan(lens.fov * Math.PI / 360);
    const parts = this.labels.map((label) => {
      const point = label.object.getWorldPosition(new THREE.Vector3()), distance = point.distanceTo(lens.position), {x, y, z} = point.clone().project(lens);
      return {label, distance, x: (1 + x) * width / 2, y: (1 - y) * height / 2, radius: label.size * focus / distance,
        isSeen: label.object.visible && Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) < 1 && !(label.isName && this.isCovered(label, point, lens.position))};
    }).sort((a, b) => a.distance - b.distance);
    /** @type {Disc[]} */
    const discs = parts.filter(({isSeen}) => isSeen);
    const boxes = [.../** @type {NodeListOf<HTMLElement>} */ (this.parent.querySelectorAll(".tools, .hint"))].map((each) => ({
      x: each.offsetLeft + each.offsetWidth / 2, y: each.offsetTop + each.offsetHeight / 2, halfWidth: each.offsetWidth / 2, halfHeight: each.offsetHeight / 2}));
    for (const part of parts) {
      const {element, leader} = part.label;
      const box = part.isSeen && findRoom(part, part.label.width, part.label.ways, (room) =>
        Math.abs(room.x - width / 2) + room.halfWidth < width / 2 && Math.abs(room.y - height / 2) + room.halfHeight < height / 2 &&
        !boxes.some((other) => coversBox(room, other)) && !discs.some((disc) => coversDisc(room, disc)) &&
        !leaderOf(part, room).some((point) => boxes.some((other) => coversDisc(other, point))));
      element.hidden = leader.hidden = !box;
      if (!box) continue;
      boxes.push(box);
      discs.push(...leaderOf(part, box));
      element.style.transform = `translate(${Math.round(box.x - part.label.width / 2)}px, ${Math.round(box.y - box.halfHeight)}px)`;
      leader.style.width = `${Math.hypot(box.x - part.x, box.y - part.y)}px`;
      leader.style.transform = `translate(${part.x}px, ${part.y}px) rotate(${Math.atan2(box.y - part.y, box.x - part.x)}rad)`;
    }
  }
}
