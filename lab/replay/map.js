// Draws the spaces or regions at a step, and below them the memory in use over all steps.
/* global PartCursor, byId, chapterName, counted, element, eventSentence, momentTitle, sizeText, svgElement */
/* exported mapView */
"use strict";

const MOST_HISTORY_POINTS = 1200;
const MOST_LETTERED_REGIONS = 200;
const ROLES_FROM_BELOW = ["humongous", "old", "heap", "survivor", "young", "eden"];
const MARKING = /Concurrent (Mark|Mark From Roots|marking)$/;

/** @typedef {Map<string, {used: number, count: number}>} Totals By role. */

/**
 * The phases of a pause change nothing that the map shows, and neither do most concurrent ones. One that does is told
 * at its end, and so is the marking. But a phase that encloses others, or that a full collection has overtaken, ends
 * long after the work that its name stands for: G1's "Concurrent Mark" ends after the remark.
 * @param {Run} run
 * @returns {Step[]}
 */
function mapSteps({moments}) {
    let gc = -1;
    /** @type {Map<number, string>} By collection, the phase or pause that it has begun last. */
    const latest = new Map();
    return moments.flatMap((moment, index) => {
        const {kind, name, parts} = moment;
        if (kind === "aborted" || name === "Pause Full") latest.clear();
        else if (["concurrent", "pause", "brief-pause"].includes(kind)) latest.set(moment.gc, name);
        const isShown = latest.get(moment.gc) === name && (parts.length > 0 || MARKING.test(name));
        if (kind === "phase" || kind === "concurrent" || (kind === "concurrent-end" && !isShown)) return [];
        const isFirst = (kind === "pause" || kind === "collection") && moment.gc > gc;
        if (isFirst) gc = moment.gc;
        const chapter = isFirst ? chapterName(moment) : index === 0 ? "Start" : "";
        return [{moment: index, title: momentTitle(moment), sentence: eventSentence(moment), chapter}];
    });
}

/** @param {Part[]} parts */
function totalsOf(parts) {
    /** @type {Totals} */
    const totals = new Map();
    for (const {name, used} of parts) {
        const total = totals.get(name) || {used: 0, count: 0};
        totals.set(name, {used: total.used + used, count: total.count + 1});
    }
    totals.delete("free");
    return totals;
}

/**
 * @param {Run} run
 * @param {Step[]} steps
 */
function drawHistory(run, steps) {
    // An odd stride keeps both the starts and the ends of pauses.
    const cursor = new PartCursor(run), stride = Math.ceil(steps.length / MOST_HISTORY_POINTS) | 1;
    const samples = steps.flatMap(({moment}, index) => (index % stride && index < steps.length - 1 ? []
        : [{x: 1000 * index / (steps.length - 1 || 1), totals: totalsOf(cursor.at(moment)), top: 0}]));
    const roles = [...new Set(samples.flatMap(({totals}) => [...totals.keys()]))]
        .sort((a, b) => ROLES_FROM_BELOW.indexOf(a) - ROLES_FROM_BELOW.indexOf(b));
    const peak = Math.max(1, ...samples.map(({totals}) => [...totals.values()].reduce((sum, {used}) => sum + used, 0)));
    const outline = () => samples.map(({x, top}) => `${x},${100 - 100 * top / peak}`);
    byId("layers").replaceChildren(...roles.map(role => {
        const below = outline().reverse();
        for (const sample of samples) sample.top += (sample.totals.get(role) || {used: 0}).used;
        return svgElement("polygon", {"data-role": role, points: [...outline(), ...below].join(" ")});
    }));
    byId("peak").textContent = `The top is ${sizeText(peak)}. Drag along it to go to a step.`;
}

/**
 * Makes an element for each part that the run ever has, and returns the largest size of each.
 * @param {Run} run
 */
function buildParts(run) {
    /** @type {number[]} */
    const sizes = [];
    for (const {parts, committed} of run.moments) {
        for (const {index, size} of parts) sizes[index] = Math.max(sizes[index] || 1, size);
        if (sizes.length === 1 && !run.regionSize) sizes[0] = Math.max(sizes[0], committed);
    }
    const container = byId("parts"), total = sizes.reduce((sum, size) => sum + size, 0);
    const reserved = run.regionSize ? Math.min(run.maxHeap / run.regionSize, 64) : 0;
    while (sizes.length < reserved) sizes.push(run.regionSize);
    container.className = run.regionSize ? "regions" : "spaces";
    container.style.setProperty("--columns", String(Math.max(16, 4 * Math.ceil(Math.sqrt(sizes.length / 4)))));
    container.style.setProperty("--phone-columns", String(Math.max(11, Math.ceil(Math.sqrt(2 * sizes.length)))));
    container.style.setProperty("--gap", sizes.length > 1000 ? "1px" : "3px");
    for (const size of sizes) {
        const fill = element("div", "fill"), name = element("b", "");
        const node = element("div", "part", ...(run.regionSize ? [fill, name] : [name, fill, element("p", "muted")]));
        node.style.flexGrow = String(100 * size / total);
        container.append(node);
    }
    return sizes;
}

/**
 * The outline of what is in use below a space's top: each strip is as high as it is full. Where the recording does not
 * say where the holes lie, the space is one strip.
 * @param {Part} part
 */
function outlineOf({holes, used, extent}) {
    const gaps = holes ? [...holes].map(ninths => Number(ninths) / 9) : [1 - used / (extent || 1)];
    const corners = gaps.flatMap((gap, at) => [at, at + 1].map(edge => `${100 * edge / gaps.length}% ${100 * gap}%`));
    return `polygon(0 100%, ${corners.join(", ")}, 100% 100%)`;
}

/**
 * @param {HTMLElement} node
 * @param {Part} part
 * @param {number} largest
 * @param {string} name
 */
function drawPart(node, part, largest, name) {
    const size = part.size || 1, amount = `${sizeText(part.used)} of ${sizeText(part.size)}`;
    const holes = part.extent > part.used ? `; ${sizeText(part.extent - part.used)} more in holes` : "";
    node.dataset.role = part.name;
    node.title = `${part.index}: ${part.name}${part.age ? `, age ${part.age}` : ""}, ${amount}`;
    node.style.setProperty("--age", String(Math.min(part.age, 4)));
    node.style.setProperty("--used", String(part.used / size));
    node.style.setProperty("--extent", String(part.extent / size));
    node.style.setProperty("--outline", outlineOf(part));
    node.style.setProperty("--committed", String(size / largest));
    node.querySelectorAll("b").forEach(label => label.replaceChildren(name));
    node.querySelectorAll("p").forEach(label => label.replaceChildren(amount + holes));
}

/**
 * @param {Run} run
 * @param {Part[]} parts
 */
function drawRoles({regionSize, maxHeap}, parts) {
    const totals = [...totalsOf(parts)].sort((a, b) => ROLES_FROM_BELOW.indexOf(b[0]) - ROLES_FROM_BELOW.indexOf(a[0]));
    const items = totals.map(([role, {used, count}]) => {
        const sample = element("i", "sample");
        sample.dataset.role = role;
        const where = regionSize ? ` in ${counted(count, "region")}` : "";
        return element("li", "", sample, `${role}: ${sizeText(used)}${where}`);
    });
    const hasHoles = parts.some(({used, extent}) => used < extent);
    const aside = !regionSize ? `In address order; ${hasHoles ? "hatching shows holes" : "small spaces are widened"}.`
        : `Up to ${counted(maxHeap / regionSize, "region")} of ${sizeText(regionSize)}; an outline shows a new role.`;
    byId("roles").replaceChildren(...items, element("li", "aside", aside));
}

/**
 * @param {Run} run
 * @returns {View}
 */
function mapView(run) {
    const steps = mapSteps(run), cursor = new PartCursor(run), sizes = buildParts(run);
    const nodes = /** @type {HTMLElement[]} */ ([...byId("parts").children]);
    /** @type {Part[]} */
    const drawn = [];
    drawHistory(run, steps);

    // A finger gets no tooltip, so a tap chooses a region, whose figures then follow the steps.
    /** @type {HTMLElement|undefined} */
    let chosen;
    const describeChosen = () => {
        byId("region").textContent = chosen ? `Region ${chosen.title}` : "Choose a region to see its figures.";
    };
    byId("region").hidden = !run.regionSize;
    byId("parts").onclick = ({target}) => {
        const node = nodes.find(candidate => candidate.contains(/** @type {Node} */ (target)));
        if (!node || !run.regionSize) return;
        if (chosen) chosen.classList.remove("chosen");
        chosen = node;
        chosen.classList.add("chosen");
        describeChosen();
    };

    /** @param {number} index */
    const show = index => {
        const before = cursor.at(steps[Math.max(index - 1, 0)].moment).map(part => part.name);
        const parts = cursor.at(steps[index].moment), {committed} = run.moments[steps[index].moment];
        nodes.forEach((node, at) => {
            let part = parts[at] || {index: at, name: "free", start: 0, size: sizes[at], extent: 0, used: 0, age: 0};
            // A lone space may take its addresses bit by bit, and is as large as the heap.
            if (nodes.length === 1) part = {...part, size: Math.max(part.size, committed)};
            node.classList.toggle("changed", part.name !== (before[at] || "free"));
            const isLettered = nodes.length <= MOST_LETTERED_REGIONS && part.name !== "free";
            const letter = isLettered ? `${part.name.slice(0, 1).toUpperCase()}${part.age || ""}` : "";
            const name = !run.regionSize ? part.name : part.name === "heap" ? "" : letter;
            if (part !== drawn[at]) drawPart(node, drawn[at] = part, sizes[at], name);
        });
        drawRoles(run, parts);
        describeChosen();
        byId("cursor").setAttribute("d", `M${1000 * index / (steps.length - 1 || 1)} 0v100`);
    };
    return {steps, show};
}
