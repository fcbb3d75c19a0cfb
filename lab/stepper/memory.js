// Draws the frames of a step, the objects that they lead to, and the arrows between them.
/* global byId, element, thingName */
/* exported drawMemory, drawWires */
"use strict";

// These are the recorder's limits too.
const MOST_DRAWN_FRAMES = 16, MOST_DRAWN_THINGS = 24;

/**
 * Neighbouring numbers get hues that lie far apart.
 * @template {HTMLElement|SVGElement} Node
 * @param {Node} node
 * @param {string} value
 */
function tinted(node, value) {
    node.style.setProperty("--hue", String((80 + Number(value.slice(1)) * 137) % 360));
    return node;
}

/**
 * @param {string} value
 * @param {Record<string, boolean>} styles
 * @param {...(HTMLElement|string)} names
 */
function slotElement(value, styles, ...names) {
    const shown = value.startsWith("#") ? tinted(element("b", "reference", value), value) : element("b", "", value);
    return element("div", ["slot", ...Object.keys(styles).filter(name => styles[name])].join(" "), ...names, shown);
}

/**
 * @param {FrameState} frame
 * @param {boolean} isRunning Otherwise it is inside its bytecode, and a call has taken its arguments.
 */
function frameCard({method, bytecode, locals, stack, before}, isRunning) {
    const kept = stack.length - bytecode.pops;
    const variables = locals.map(({slot, name, value}) => {
        const changed = isRunning && !!before && !before.locals.some(old => old.slot === slot && old.value === value);
        return slotElement(value, {changed}, element("i", "", String(slot)), element("span", "", name));
    });
    const operands = stack.slice(0, !isRunning && bytecode.text.startsWith("invoke") ? kept : stack.length)
        .map((value, index) => slotElement(value, {popped: isRunning && index >= kept})).reverse();
    const place = element("span", "muted", bytecode.line ? ` line ${bytecode.line}` : ` at ${bytecode.bci}`);
    return element("div", "frame", element("h3", "", method.title, place), element("div", "",
        element("div", "operands", element("h4", "", "Operand stack"), ...operands),
        element("div", "locals", element("h4", "", "Locals"), ...variables)));
}

/** @param {ExecutionStep} step */
function frameElements({kind, frame: top}) {
    const elements = [];
    for (let frame = /** @type {FrameState|undefined} */ (top); frame; frame = frame.caller) {
        if (top.depth - frame.depth === MOST_DRAWN_FRAMES) {
            elements.push(element("p", "unrecorded", `Older frames, ${frame.depth} of them recorded`));
            break;
        }
        elements.push(frameCard(frame, frame === top && kind === "step"),
            ...frame.unrecorded.map(name => element("p", "unrecorded", name)));
    }
    return elements;
}

/**
 * Neighbouring elements that are null share a row, as in [1-9].
 * @param {string[][]} fields
 */
function withRunsOfNull(fields) {
    const isNull = (/** @type {string[]=} */ field) => !!field && field[0].startsWith("[") && field[1] === "null";
    return fields.flatMap((field, index) => {
        let end = index;
        while (isNull(fields[end])) end++;
        if (end > index && isNull(fields[index - 1])) return [];
        return [end > index + 1 ? [`[${index}-${end - 1}]`, "null"] : field];
    });
}

/**
 * An object stands to the right of the first one that refers to it. The frames have no say in that, so objects keep
 * their places while references come and go on the operand stack.
 * @param {Thing[]} things
 * @param {Thing[]} earlier Those of the step before.
 */
function thingElements(things, earlier) {
    const left = new Map([...things].sort((a, b) => Number(a.value.slice(1)) - Number(b.value.slice(1)))
        .map(thing => [thing.value, thing]));
    const take = (/** @type {string} */ value) => {
        const thing = left.get(value);
        left.delete(value);
        return thing ? [thing] : [];
    };
    /** @type {(thing: Thing) => HTMLElement} */
    const family = thing => {
        const old = earlier.find(({value}) => value === thing.value);
        const fields = withRunsOfNull(thing.fields).map(([name, value]) => {
            const changed = !!old && old.fields.some(field => field[0] === name && field[1] !== value);
            return slotElement(value, {changed}, element("span", "", name));
        });
        const isFlat = thing.type.endsWith("]") && !thing.fields.some(([, value]) => /^#|^null/.test(value));
        const heading = element("h3", "", thing.label || thingName(thing), element("span", "muted", ` ${thing.value}`));
        const card =
            tinted(element("div", "thing", heading, element("div", isFlat ? "cells" : "", ...fields)), thing.value);
        Object.assign(card, {title: thing.type}).dataset.value = thing.value;
        const children = thing.fields.flatMap(([, value]) => take(value));
        return element("div", "family", card, element("div", "children", ...children.map(family)));
    };
    const held = new Set(things.flatMap(({fields}) => fields.map(([, value]) => value)));
    const values = [...left.keys()];
    return [...values.filter(value => !held.has(value)), ...values].flatMap(value => take(value).map(family));
}

// From the top frame's locals and from the objects. More would cross the text, so the rest go by their colours.
function drawWires() {
    const origin = byId("drawing").getBoundingClientRect();
    const cards = new Map([...byId("heap").querySelectorAll("div")].map(card => [card.dataset.value, card]));
    const references = document.querySelectorAll(".frame:first-child .locals .reference, .thing .reference");
    byId("wires").replaceChildren(...[...references].flatMap(reference => {
        const value = reference.textContent || "", card = cards.get(value);
        if (!card) return [];
        const from = reference.getBoundingClientRect(), to = card.getBoundingClientRect();
        const x = from.right - origin.x, y = from.y + from.height / 2 - origin.y;
        const way = to.x > from.right ? 1 : -1, endX = (way > 0 ? to.x : to.right) - origin.x;
        const endY = to.y + 10 - origin.y;
        const bend = Math.min(Math.max(Math.abs(endX - x) / 2, 22), 50);
        const wire = tinted(document.createElementNS("http://www.w3.org/2000/svg", "path"), value);
        wire.setAttribute("d", `M${x} ${y}C${x + bend} ${y} ${endX - way * bend} ${endY} ${endX} ${endY}` +
            `m${-6 * way} -4l${6 * way} 4l${-6 * way} 4`);
        wire.classList.toggle("from-frame", !!reference.closest(".frame"));
        return [wire];
    }));
}

/**
 * @param {ExecutionStep} step
 * @param {ExecutionStep} [previous]
 */
function drawMemory(step, previous) {
    byId("frames").replaceChildren(...frameElements(step));
    byId("heap").replaceChildren(...thingElements(step.things, previous ? previous.things : []));
    const isFull = step.things.length === MOST_DRAWN_THINGS;
    byId("objects-note").textContent = isFull ? `the nearest ${MOST_DRAWN_THINGS}` : "";
    drawWires();
}
