// Draws a step of the story: the roots on top, then a lane for each space or region, with its objects in address order.
/* global CARD, GRID, boxOf, drawArrows, planFloor */
/* global PartCursor, byId, shortClassName, sizeText, tellStory, variableName */
/* exported objectsView, svgElement, reconcile, classesOf */
"use strict";

/**
 * @param {string} tag
 * @param {Record<string, string|number>} attributes
 * @param {...(Node|string)} children
 */
function svgElement(tag, attributes, ...children) {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
    made.append(...children);
    return made;
}

/**
 * @param {number} x
 * @param {number} y
 * @param {string} style
 * @param {string} text
 * @param {number} room In characters.
 */
function textAt(x, y, style, text, room = Infinity) {
    const characters = [...text];
    const shown = characters.length > room ? `${characters.slice(0, room - 1).join("")}…` : text;
    return svgElement("text", {x, y, class: style}, shown);
}

/**
 * Gives a group one child for each key. A child that was there before is kept, so that it glides to its new place.
 * @template Item
 * @param {string} id
 * @param {Map<string, Item>} items
 * @param {(node: SVGElement, item: Item) => void} update
 */
function reconcile(id, items, update) {
    const group = byId(id), nodes = new Map([...group.children].map(node => [node.getAttribute("data-key"), node]));
    for (const [key, node] of nodes) {
        if (!items.has(key || "")) node.remove();
    }
    for (const [key, item] of items) {
        const node = nodes.get(key) || group.appendChild(svgElement("g", {"data-key": key}));
        update(/** @type {SVGElement} */ (node), item);
    }
}

/** @param {Record<string, boolean>} flags */
const classesOf = flags => Object.keys(flags).filter(name => flags[name]).join(" ");

/**
 * @param {Picture} step
 * @param {Floor} floor
 * @param {Part[]} parts
 * @param {boolean} areRegions
 */
function drawLanes(step, floor, parts, areRegions) {
    const width = GRID.columns * GRID.across - GRID.laneGap;
    const roots = svgElement("g", {class: "lane", "data-role": "roots"},
        svgElement("rect", {width, height: floor.rootsHeight, rx: 9}), textAt(10, 17, "strong", "roots"));
    byId("lanes").replaceChildren(roots, ...[...floor.lanes].map(([index, {x, y, width, height, columns}]) => {
        const occupant = [...step.cards, ...step.ghosts].find(card => card.part === index), part = parts[index];
        const role = occupant ? occupant.space : part ? part.name : "free";
        const hasFigure = part && !step.isUnderWay && columns > 1;
        const usage = !hasFigure ? "" : part.used ? `${sizeText(part.used)} in use` : "empty";
        const title = textAt(x + 10, y + 18, "strong", role);
        if (areRegions) title.append(svgElement("tspan", {class: "small", dx: 8}, `region ${index}`));
        return svgElement("g", {class: "lane", "data-role": role}, svgElement("rect", {x, y, width, height, rx: 9}),
            title, textAt(x + width - 10, y + 18, "small end", usage));
    }));
}

/**
 * @param {Picture} step
 * @param {Floor} floor
 */
function drawRoots({scene, lit}, floor) {
    byId("roots").replaceChildren(...scene.roots.map((root, index) => {
        const box = floor.roots[index], middle = box.x + box.width / 2;
        const owner = root.kind === "static" ? `static in ${shortClassName(root.owner)}`
            : `in ${root.owner.replace(/.*\./, "")}()`;
        return svgElement("g", {class: classesOf({root: true, lit: lit.includes(root)})},
            svgElement("rect", {...box, rx: 18}), svgElement("title", {}, `${root.owner}: ${root.name}`),
            textAt(middle, box.y + 16, "strong middle", variableName(root), 14),
            textAt(middle, box.y + 29, "small middle", owner, 19));
    }));
}

/**
 * @param {Picture} step
 * @param {Floor} floor
 */
function drawCards({cards, ghosts, lit}, floor) {
    const {width, height} = CARD;
    reconcile("cards", new Map(cards.map(card => [String(card.id), card])), (node, card) => {
        const {x, y} = boxOf(floor, card), address = card.address.toString(16), number = `#${card.id}`;
        const name = shortClassName(card.className), count = card.count === undefined ? "" : `count ${card.count}`;
        const {isGarbage: dead, isMarked: marked, isFreed: freed} = card;
        node.setAttribute("class", classesOf({object: true, dead, marked, freed, lit: lit.includes(card.id)}));
        node.style.transform = `translate(${x}px, ${y}px)`;
        node.replaceChildren(svgElement("rect", {width, height, rx: 7}),
            svgElement("title", {}, [`${card.className} ${number} ${card.label}`, `${card.size} bytes`,
                `at 0x${address}`, `in ${card.space}`, `age ${card.age}`, ...(count ? [count] : [])].join("\n")),
            textAt(7, 17, name.length > 12 ? "strong narrow" : "strong", name, 16),
            textAt(7, 35, "", card.label, 13 - number.length),
            textAt(width - 7, 35, "small end", number), textAt(7, 52, "small", `…${address.slice(count ? -5 : -7)}`),
            textAt(width - 7, 52, "small end strong", card.age ? `age ${card.age}` : count),
            svgElement("path", {class: "cross", d: `M4 4L${width - 4} ${height - 4}M4 ${height - 4}L${width - 4} 4`}));
    });
    byId("ghosts").replaceChildren(...ghosts.flatMap(ghost => {
        const box = boxOf(floor, ghost);
        return [svgElement("rect", {...box, rx: 7}),
            textAt(box.x + width / 2, box.y + height / 2 + 4, "small middle", `#${ghost.id} has moved`)];
    }));
}

/**
 * A picture that is taller or wider than the screen scrolls to the one object that a step is about.
 * @param {Picture} step
 * @param {Floor} floor
 */
function reveal({cards, lit}, floor) {
    const subjects = cards.filter(({id}) => lit.includes(id));
    if (subjects.length !== 1) return;
    const stage = byId("stage").getBoundingClientRect(), scale = stage.height / floor.height;
    const top = stage.top + boxOf(floor, subjects[0]).y * scale, margin = GRID.down * scale;
    const frame = /** @type {HTMLElement} */ (byId("stage").parentElement), view = frame.getBoundingClientRect();
    const left = stage.left + boxOf(floor, subjects[0]).x * scale, width = CARD.width * scale;
    if (left < view.left || left + width > view.right) frame.scrollBy(left + (width - view.width) / 2 - view.left, 0);
    const covered = byId("player").getBoundingClientRect().bottom;
    if (top < covered) scrollBy(0, top - covered - margin);
    else if (top + CARD.height * scale > innerHeight) scrollBy(0, top + margin - innerHeight);
}

/**
 * @param {Run} run
 * @returns {View}
 */
function objectsView(run) {
    const steps = tellStory(run), cursor = new PartCursor(run), areRegions = run.regionSize > 0;
    // A finger gets no tooltip, so a tap shows the same text until the next step.
    byId("stage").onclick = ({target}) => {
        const node = /** @type {Element} */ (target).closest(".object, .root");
        const tooltip = node && node.querySelector("title");
        byId("object").textContent = tooltip && String(tooltip.textContent).replace(/ ?\n/g, ", ");
        byId("object").hidden = !tooltip;
    };
    /** @param {number} index */
    const show = index => {
        const step = steps[index], parts = cursor.at(step.moment - Number(step.isUnderWay));
        const floor = planFloor(step.scene, areRegions ? [] : parts);
        byId("stage").setAttribute("viewBox", `-1 -1 ${GRID.columns * GRID.across - GRID.laneGap + 2} ${floor.height}`);
        byId("object").hidden = true;
        drawLanes(step, floor, parts, areRegions);
        drawRoots(step, floor);
        drawCards(step, floor);
        drawArrows(step, floor);
        reveal(step, floor);
    };
    return {steps, show};
}
