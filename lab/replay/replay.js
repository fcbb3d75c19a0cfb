// The page of a heap recording, whose two views tell the same moments.
/* global byId, collectorTitle, inputById, mapView, objectsView, pageData, Player, readRun, sizeText */
"use strict";

/**
 * @param {Run} run
 * @param {boolean} hasObjects
 */
function noticeText(run, hasObjects) {
    const reason = (run.moments.find(moment => moment.objectsEnd) || {objectsEnd: ""}).objectsEnd;
    const notices = [];
    if (run.ending === "cut") notices.push("The recording is cut short, and plays up to the cut.");
    if (run.ending === "limit") notices.push("The recording stopped at its size limit, and the program went on.");
    if (run.collector === "Epsilon") {
        notices.push("Epsilon never collects. Record under another collector to see a collection.");
    } else if (run.ending === "exit" && !run.moments.some(({kind}) => kind === "pause" || kind === "collection")) {
        notices.push("No collection ran, for the heap had room to the end. To see one, call System.gc() or " +
            "gari.Heap.collectYoung(), or allocate more in a smaller heap (-Xmx).");
    }
    if (reason === "long") notices.push("Objects are drawn for the first collections only.");
    if (reason === "many" && hasObjects) notices.push("Objects are drawn until the program has too many.");
    if (!hasObjects) notices.push(reason ? "The program has too many objects to draw." : "No objects were recorded.");
    return notices.join(" ");
}

/**
 * The step among `steps` that tells the same event as `step` of the other view, or else the last one before it.
 * @param {Step} step
 * @param {Step[]} steps
 */
function counterpart(step, steps) {
    const timeOf = (/** @type {Step} */ {moment, isUnderWay}) => moment - (isUnderWay ? 0.5 : 0);
    // The objects' view tells the start of a cycle one moment late, when it has the census.
    const same = steps.findIndex(({sentence, moment}) =>
        sentence === step.sentence && Math.abs(moment - step.moment) < 2);
    return same >= 0 ? same : Math.max(steps.filter(other => timeOf(other) <= timeOf(step)).length - 1, 0);
}

class HeapPlayer extends Player {
    /** @param {Run} run */
    constructor(run) {
        const objects = objectsView(run), map = mapView(run);
        super({objects: {...objects, millisPerStep: 2400}, map: {...map, millisPerStep: 1200}}, "collection");
        /** @type {Record<string, Step[]>} */
        this.stepsOf = {objects: objects.steps, map: map.steps};
        this.hasObjects = objects.steps.length > 0;
        /** @type {?number} The other view's step, if the user has come from there and has not moved since. */
        this.wayBack = null;
    }

    /** @param {string} name The other view goes on from the same moment. */
    switchTo(name) {
        if (name === this.name || !this.hasObjects) return;
        const {position, wayBack, stepsOf} = this;
        this.choose(name, wayBack === null ? counterpart(stepsOf[this.name][position], stepsOf[name]) : wayBack);
        this.wayBack = position;
    }

    /**
     * @param {string} wanted
     * @param {number} position
     */
    choose(wanted, position) {
        const name = this.hasObjects ? wanted : "map";
        this.wayBack = null;
        for (const view of Object.keys(this.views)) {
            byId(view).hidden = view !== name;
            byId(`show-${view}`).setAttribute("aria-pressed", String(view === name));
        }
        super.choose(name, position);
    }

    /** @param {number} wanted */
    show(wanted) {
        const {position} = this;
        super.show(wanted);
        if (this.position !== position) this.wayBack = null;
    }

    listenToChart() {
        const chart = byId("history");
        /** @param {MouseEvent} event */
        const seekUnder = ({clientX}) => {
            const {left, width} = chart.getBoundingClientRect();
            this.seek(Math.round((clientX - left) / width * (this.steps.length - 1)));
        };
        // A finger that comes down on the chart may want to scroll the page, which must not change the step.
        let downY = 0, downX = 0;
        chart.onclick = seekUnder;
        chart.onpointerdown = ({clientX, clientY, pointerId}) => {
            [downX, downY] = [clientX, clientY];
            chart.setPointerCapture(pointerId);
        };
        chart.onpointermove = event => {
            const isSideways = Math.abs(event.clientX - downX) > Math.abs(event.clientY - downY);
            if (event.buttons === 1 && (isSideways || event.pointerType === "mouse")) seekUnder(event);
        };
    }
}

function startReplay() {
    const run = readRun(/** @type {Parameters<readRun>[0]} */ (pageData())), player = new HeapPlayer(run);
    const heading = `${run.program.replace(/.*\//, "") || "A program"} under ${collectorTitle(run)}`;
    byId("heading").textContent = heading;
    document.title = `${heading}: heap replay`;
    byId("subject").textContent = `A heap of up to ${sizeText(run.maxHeap)}, recorded by gari`;
    byId("notice").textContent = noticeText(run, player.hasObjects);
    byId("notice").hidden = !byId("notice").textContent;
    inputById("show-objects").disabled = !player.hasObjects;
    for (const name of ["objects", "map"]) byId(`show-${name}`).onclick = () => player.switchTo(name);
    player.listenToChart();
    player.start({v: () => player.switchTo(player.name === "map" ? "objects" : "map")});
}

startReplay();
