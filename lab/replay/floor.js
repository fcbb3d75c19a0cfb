// Where the lanes, cards, roots and arrows of a scene go. All lanes share one grid of columns.
/* exported planFloor, routeBetween */
"use strict";

const GRID = {columns: 8, across: 156, down: 88, laneTitle: 34, laneGap: 8, inset: 18};
const CARD = {width: 112, height: 60};
const CHIP = {width: 112, height: 36};

/**
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 * @typedef {{lanes: Map<number, Box & {columns: number}>, roots: Box[], rootsHeight: number, height: number}} Floor
 */

/**
 * Lanes of one kind share a shelf, as far as they fit. The young ones come first, and a copy goes downwards.
 * @param {Map<number, Lane>} lanes
 * @param {boolean} areRegions
 */
function shelve(lanes, areRegions) {
    /** @type {(lane: Lane) => number} */
    const rank = ({role, isTarget}) => ["eden", "young", "heap", "survivor", "old", "humongous"].indexOf(role) +
        (isTarget && ["young", "heap"].includes(role) ? 0.5 : 0);
    /** @type {{rank: number, columns: number, lanes: {part: number, slots: number, columns: number}[]}[]} */
    const shelves = [];
    for (const [part, lane] of [...lanes].sort((a, b) => rank(a[1]) - rank(b[1]) || a[0] - b[0])) {
        const least = lane.role === "humongous" ? 1 : areRegions || lane.role === "survivor" ? 2 : GRID.columns;
        const columns = Math.min(Math.max(lane.slots, least), GRID.columns), last = shelves[shelves.length - 1];
        if (!last || last.rank !== rank(lane) || last.columns + columns > GRID.columns) {
            shelves.push({rank: rank(lane), columns: 0, lanes: []});
        }
        shelves[shelves.length - 1].columns += columns;
        shelves[shelves.length - 1].lanes.push({part, slots: lane.slots, columns});
    }
    for (const shelf of shelves) {
        for (; shelf.columns < GRID.columns; shelf.columns++) {
            shelf.lanes.reduce((narrowest, lane) => (lane.columns < narrowest.columns ? lane : narrowest)).columns++;
        }
    }
    return shelves.map(shelf => shelf.lanes);
}

/**
 * @param {Floor} floor
 * @param {Card} card
 * @returns {Box}
 */
function boxOf(floor, {part, slot}) {
    const {x, y, columns} = floor.lanes.get(part) || {x: 0, y: 0, columns: 1};
    const row = Math.floor(slot / columns);
    return {x: x + GRID.inset + slot % columns * GRID.across, y: y + GRID.laneTitle + row * GRID.down, ...CARD};
}

/**
 * @param {Scene} scene
 * @param {Part[]} spaces They are shown even if they are empty.
 * @returns {Floor}
 */
function planFloor(scene, spaces) {
    const lanes = new Map(scene.lanes);
    for (const {index, name} of spaces) lanes.set(index, {slots: 1, role: name, ...lanes.get(index), isTarget: false});
    const rootRows = Math.ceil(scene.roots.length / GRID.columns) || 1, rootsHeight = 26 + rootRows * 46;
    /** @type {Floor} */
    const floor = {lanes: new Map(), roots: [], rootsHeight, height: rootsHeight + GRID.laneGap};
    for (const shelf of shelve(lanes, spaces.length === 0)) {
        const rows = Math.max(...shelf.map(({slots, columns}) => Math.ceil(slots / columns)));
        const height = GRID.laneTitle + rows * GRID.down - 8;
        let x = 0;
        for (const {part, columns} of shelf) {
            floor.lanes.set(part, {x, y: floor.height, width: columns * GRID.across - GRID.laneGap, height, columns});
            x += columns * GRID.across;
        }
        floor.height += height + GRID.laneGap;
    }

    // Each root stands as nearly above its object as it can.
    const free = Array.from({length: rootRows * GRID.columns}, (_, index) => ({
        x: GRID.inset + index % GRID.columns * GRID.across, y: 26 + Math.floor(index / GRID.columns) * 46, ...CHIP}));
    floor.roots = scene.roots.map(root => {
        const card = scene.firstCards.find(({id}) => id === root.to), x = card ? boxOf(floor, card).x : 0;
        return free.sort((a, b) => Math.abs(a.x - x) - Math.abs(b.x - x) || b.y - a.y).splice(0, 1)[0];
    });
    return floor;
}

/**
 * @param {Box} from
 * @param {Box} to
 * @returns {number[]} The four points of a Bézier curve.
 */
function curveBetween(from, to) {
    const across = to.x - from.x, down = to.y - from.y, sign = Math.sign(across);
    const lean = Math.max(-36, Math.min(across / 8, 36));
    const x1 = from.x + from.width / 2 + lean, x2 = to.x + to.width / 2 - lean;
    if (down !== 0) {
        const [y1, y2] = down > 0 ? [from.y + from.height, to.y] : [from.y, to.y + to.height];
        const pull = Math.sign(down) * Math.max(Math.abs(y2 - y1) / 2, 22), shift = down > 0 ? 0 : 14;
        return [x1 + shift, y1, x1 + shift, y1 + pull, x2 + shift, y2 - pull, x2 + shift, y2];
    }
    if (across === 0) return [x1 + 14, from.y, x1 + 4, from.y - 26, x1 + 50, from.y - 26, x1 + 40, from.y];
    if (Math.abs(across) <= GRID.across) {
        const y = from.y + from.height / 2 - sign * 9, start = from.x + (sign > 0 ? from.width : 0);
        const end = to.x + (sign > 0 ? 0 : to.width);
        return [start, y, start + sign * 10, y, end - sign * 10, y, end, y];
    }
    const y = from.y + (sign > 0 ? from.height : 0), bulge = sign * Math.min(14 + Math.abs(across) / 60, 24);
    return [x1, y, x1 + sign * 20, y + bulge, x2 - sign * 20, y + bulge, x2, y];
}

/**
 * @param {number[]} curve
 * @param {number} t From 0 to 1.
 */
function pointOn(curve, t) {
    const weights = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3];
    return [0, 1].map(axis => weights.reduce((sum, weight, index) => sum + weight * curve[2 * index + axis], 0));
}

/**
 * An arrow that would cross a card passes the rows between its ends in the gap beside its target's column.
 * @param {Box} from
 * @param {Box} to
 * @param {Box[]} cards
 * @param {Map<number, number>} traffic How many arrows each gap has so far. They run side by side.
 * @returns {number[][]} Always three curves, so that the browser can turn one route into another.
 */
function routeBetween(from, to, cards, traffic) {
    const direct = curveBetween(from, to), [x1, y1, , , , , x2, y2] = direct;
    const between = cards.filter(({y}) => (y - from.y) * (y - to.y) < 0);
    const samples = Array.from({length: 24}, (_, index) => pointOn(direct, index / 24));
    const isBlocked = between.some(box =>
        samples.some(([x, y]) => x > box.x && x < box.x + box.width && y > box.y && y < box.y + box.height));
    const dot = [x1, y1, x1, y1, x1, y1, x1, y1];
    if (!isBlocked) return [dot, dot, direct];

    const half = (GRID.across - to.width) / 2, gap = from.x < to.x ? to.x - half : to.x + to.width + half;
    const earlier = traffic.get(gap) || 0, x = gap + [-5, 5, -13, 13][earlier % 4];
    traffic.set(gap, earlier + 1);
    const top = Math.min(...between.map(({y}) => y)), bottom = Math.max(...between.map(({y, height}) => y + height));
    const [entry, exit] = y1 < y2 ? [top + 8, bottom - 8] : [bottom - 8, top + 8];
    /** @type {(xa: number, ya: number, xb: number, yb: number) => number[]} */
    const bend = (xa, ya, xb, yb) => [xa, ya, xa, ya + (yb - ya) * 0.7, xb, yb - (yb - ya) * 0.7, xb, yb];
    return [bend(x1, y1, x, entry), bend(x, entry, x, exit), bend(x, exit, x2, y2)];
}
