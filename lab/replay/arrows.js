// Draws the references of a step as arrows, each with the names of its fields.
/* global boxOf, byId, classesOf, pointOn, reconcile, routeBetween, svgElement */
/* exported drawArrows */
"use strict";

const MOST_LABELLED_ARROWS = 24, MOST_NAMED_FIELDS = 3;
const LABEL = {lineHeight: 12, characterWidth: 6};

/** @typedef {{from: Box, to: Box, lines: string[], style: Record<string, boolean>}} Arrow */

/**
 * The fields of one object that lead to the same other one would all take one route. So they share an arrow.
 * @param {Picture} step
 * @param {Floor} floor
 */
function arrowsOf({scene, cards, lit}, floor) {
    const cardsById = new Map(cards.map(card => [card.id, card]));
    /** @type {Map<string, Arrow>} */
    const arrows = new Map();
    scene.roots.forEach((root, index) => {
        const to = cardsById.get(root.to), style = {lit: lit.includes(root)};
        const key = `root ${index} ${root.to} ${floor.roots[index].x}`;
        if (to) arrows.set(key, {from: floor.roots[index], to: boxOf(floor, to), lines: [], style});
    });
    /** @type {Map<string, {from: Card, to: Card, edges: Edge[]}>} */
    const bundles = new Map();
    for (const edge of scene.edges) {
        const from = cardsById.get(edge.from), to = cardsById.get(edge.to), key = `${edge.from} ${edge.to}`;
        if (!from || !to || (from.isCleared && edge.strength !== "strong")) continue;
        const bundle = bundles.get(key) || {from, to, edges: []};
        bundle.edges.push(edge);
        bundles.set(key, bundle);
    }
    const isCrowded = bundles.size > MOST_LABELLED_ARROWS;
    for (const [key, {from, to, edges}] of bundles) {
        const style = {lit: edges.some(edge => lit.includes(edge)), several: edges.length > 1, dead: from.isGarbage,
            weak: edges.every(({strength}) => strength !== "strong")};
        const fields = style.lit || !isCrowded ? edges.map(({field}) => field) : [];
        const lines = fields.length > MOST_NAMED_FIELDS ? [fields[0], `+${fields.length - 1} more`] : fields;
        arrows.set(key, {from: boxOf(floor, from), to: boxOf(floor, to), lines, style});
    }
    return {arrows, isCrowded};
}

/**
 * A label stands on the middle of its arrow, or else at the nearest place along it that no earlier label has taken.
 * @param {number[]} curve
 * @param {string[]} lines
 * @param {Box[]} taken
 * @returns {Box}
 */
function placeLabel(curve, lines, taken) {
    const width = LABEL.characterWidth * Math.max(0, ...lines.map(({length}) => length));
    const height = LABEL.lineHeight * lines.length, above = -1 - height, below = 2;
    const offsets = [[0, above], [0, below], [width / 2 + 3, above], [-width / 2 - 3, above]];
    // The arrows there and back between two neighbours run close together, so the lower one has its label below.
    if (curve[1] === curve[3] && curve[0] > curve[6] && lines.length > 1) offsets.shift();
    const places = offsets.flatMap(([dx, dy]) => [0.5, 0.35, 0.65, 0.2, 0.8].map(t => {
        const [x, y] = pointOn(curve, t);
        return {x: x + dx - width / 2, y: y + dy, width, height};
    }));
    const place = places.find(({x, y}) => !taken.some(other =>
        x < other.x + other.width && other.x < x + width && y < other.y + other.height && other.y < y + height));
    if (place && lines.length > 0) taken.push(place);
    return place || places[0];
}

/**
 * @param {Picture} step
 * @param {Floor} floor
 */
function drawArrows(step, floor) {
    const boxes = step.cards.map(card => boxOf(floor, card));
    const {arrows, isCrowded} = arrowsOf(step, floor), traffic = new Map();
    /** @type {Box[]} */
    const labels = [];
    byId("arrows").classList.toggle("crowded", isCrowded);
    reconcile("arrows", arrows, (node, {from, to, lines, style}) => {
        if (!node.firstChild) node.append(svgElement("path", {}), svgElement("text", {class: "small middle"}));
        const [path, text] = /** @type {SVGElement[]} */ ([...node.children]);
        const route = routeBetween(from, to, boxes, traffic), {x, y, width} = placeLabel(route[2], lines, labels);
        node.setAttribute("class", classesOf({arrow: true, ...style}));
        path.setAttribute("d", `M${route[0].slice(0, 2)}${route.map(curve => `C${curve.slice(2)}`).join("")}`);
        text.replaceChildren(...lines.map((line, index) =>
            svgElement("tspan", {x: 0, y: LABEL.lineHeight * (index + 0.75)}, line)));
        text.style.transform = `translate(${x + width / 2}px, ${y}px)`;
    });
}
