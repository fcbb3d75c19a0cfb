// The controls, which move through the steps of either view. The address names the step, as in #objects-12.
/* global byId, collectorTitle, element, mapView, objectsView, pageData, readRun, sizeText */
"use strict";

const MILLIS_PER_STEP = {objects: 2400, map: 1200};
const MILLIS_BETWEEN_ADDRESSES = 400;
const MOST_LISTED_CHAPTERS = 100, MOST_NAMED_CHAPTERS = 10;

/** @typedef {"objects"|"map"} ViewName */

/** @param {string} id */
const inputById = id => /** @type {HTMLInputElement} */ (byId(id));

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

class Player {
    /** @param {Run} run */
    constructor(run) {
        this.views = {objects: objectsView(run), map: mapView(run)};
        this.hasObjects = this.views.objects.steps.length > 0;
        /** @type {ViewName} */
        this.name = "map";
        this.position = 0;
        /** @type {?number} The other view's step, if the user has come from there and has not moved since. */
        this.wayBack = null;
        /** @type {number[]} The steps at which chapters start. */
        this.chapters = [];
        this.timer = 0;
        this.addressTimer = 0;
    }

    get steps() { return this.views[this.name].steps; }

    /** @param {ViewName} name The other view goes on from the same moment. */
    switchTo(name) {
        if (name === this.name || !this.hasObjects) return;
        const {position, wayBack} = this;
        this.choose(name, wayBack === null ? counterpart(this.steps[position], this.views[name].steps) : wayBack);
        this.wayBack = position;
    }

    /**
     * @param {ViewName} name
     * @param {number} position
     */
    choose(name, position) {
        this.wayBack = null;
        this.name = this.hasObjects ? name : "map";
        for (const view of Object.keys(this.views)) {
            byId(view).hidden = view !== this.name;
            byId(`show-${view}`).setAttribute("aria-pressed", String(view === this.name));
        }
        const {steps} = this;
        this.chapters = steps.flatMap((step, index) => (step.chapter ? [index] : []));
        const listedChapters = this.chapters.length <= MOST_LISTED_CHAPTERS ? this.chapters : [];
        byId("chapters").replaceChildren(...listedChapters.map((start, index) => {
            const isNamed = this.chapters.length <= MOST_NAMED_CHAPTERS;
            const button = element("button", "", isNamed ? steps[start].chapter : "");
            button.style.flexGrow = String((this.chapters[index + 1] || steps.length) - start);
            button.title = steps[start].title;
            button.tabIndex = -1;
            button.onclick = () => this.seek(start);
            return button;
        }));
        inputById("scrubber").max = String(steps.length - 1);
        this.seek(position);
    }

    /** @param {number} wanted */
    show(wanted) {
        const last = this.steps.length - 1, index = Math.max(0, Math.min(wanted, last)), step = this.steps[index];
        if (index !== this.position) this.wayBack = null;
        this.position = index;
        if (!this.addressTimer) this.addressTimer = setTimeout(() => this.remember(), MILLIS_BETWEEN_ADDRESSES);
        byId("title").textContent = step.title;
        byId("sentence").textContent = step.sentence;
        this.views[this.name].show(index);
        byId("position").textContent = `${index + 1} / ${last + 1}`;
        inputById("scrubber").value = String(index);
        for (const id of ["previous", "previous-chapter"]) inputById(id).disabled = index === 0;
        for (const id of ["next", "next-chapter"]) inputById(id).disabled = index === last;
        const chapter = this.chapters.filter(start => start <= index).length - 1;
        for (const [at, button] of [...byId("chapters").children].entries()) {
            button.setAttribute("aria-current", String(at === chapter));
        }
    }

    /** @param {number} index Whatever the user does ends the playing. */
    seek(index) {
        clearTimeout(this.timer);
        this.timer = 0;
        byId("play").textContent = "Play";
        document.documentElement.style.removeProperty("--motion");
        this.show(index);
    }

    // Browsers limit how often a page may do this, so during a drag or while playing it is done only now and then.
    remember() {
        clearTimeout(this.addressTimer);
        this.addressTimer = 0;
        const address = `#${this.name}-${this.position + 1}`;
        if (location.hash !== address) history.replaceState(null, "", address);
    }

    /** @param {1|-1} direction */
    skip(direction) {
        const starts = [0, ...this.chapters, this.steps.length - 1]
            .filter(start => (start - this.position) * direction > 0);
        if (starts.length > 0) this.seek(starts[direction > 0 ? 0 : starts.length - 1]);
    }

    togglePlaying() {
        if (this.timer) return this.seek(this.position);
        const isAtEnd = () => this.position === this.steps.length - 1;
        /** @param {number} index */
        const play = index => {
            const millis = MILLIS_PER_STEP[this.name] / Number(inputById("speed").value);
            document.documentElement.style.setProperty("--motion", `${Math.min(millis * 0.8, 550)}ms`);
            this.show(index);
            this.timer = setTimeout(() => play(index + 1), millis);
            if (!isAtEnd()) return;
            this.seek(index);
            this.remember();
        };
        byId("play").textContent = "Pause";
        play(isAtEnd() ? 0 : this.position + 1);
    }

    // A presenter's remote control sends the page keys.
    /** @param {KeyboardEvent} event */
    press(event) {
        const {key, shiftKey, target} = event;
        const takesSpace = target instanceof HTMLButtonElement || target instanceof HTMLSelectElement;
        if (event.ctrlKey || event.metaKey || event.altKey || (key === " " && takesSpace)) return;
        const direction = ["ArrowRight", "PageDown"].includes(key) ? 1 : ["ArrowLeft", "PageUp"].includes(key) ? -1 : 0;
        if (direction && shiftKey) this.skip(direction);
        else if (direction) this.seek(this.position + direction);
        else if (key === "Home" || key === "End") this.seek(key === "Home" ? 0 : Infinity);
        else if (key === " ") this.togglePlaying();
        else if (key.toLowerCase() === "v") this.switchTo(this.name === "map" ? "objects" : "map");
        else return;
        event.preventDefault();
    }

    followAddress() {
        const [, name, step] = /^#(objects|map)-(\d+)$/.exec(location.hash) || ["", "objects", "1"];
        this.choose(/** @type {ViewName} */ (name), Number(step) - 1);
    }

    listen() {
        const actions = {
            "show-objects": () => this.switchTo("objects"),
            "show-map": () => this.switchTo("map"),
            "previous-chapter": () => this.skip(-1),
            "previous": () => this.seek(this.position - 1),
            "play": () => this.togglePlaying(),
            "next": () => this.seek(this.position + 1),
            "next-chapter": () => this.skip(1),
        };
        for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
        // A button or a menu that a click left in focus would take the space bar.
        addEventListener("click", ({detail}) => {
            if (detail > 0 && document.activeElement instanceof HTMLButtonElement) document.activeElement.blur();
        });
        const speed = byId("speed");
        speed.onpointerdown = () => { speed.onchange = () => speed.blur(); };
        speed.onkeydown = () => { speed.onchange = null; };
        byId("scrubber").oninput = () => this.seek(Number(inputById("scrubber").value));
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
        addEventListener("keydown", event => this.press(event));
        for (const type of ["keyup", "click", "pointerup", "change"]) addEventListener(type, () => this.remember());
        addEventListener("hashchange", () => this.followAddress());
    }
}

function startReplay() {
    const run = readRun(/** @type {Parameters<readRun>[0]} */ (pageData())), player = new Player(run);
    const heading = `${run.program.replace(/.*\//, "") || "A program"} under ${collectorTitle(run)}`;
    byId("heading").textContent = heading;
    document.title = `${heading}: heap replay`;
    byId("subject").textContent = `A heap of up to ${sizeText(run.maxHeap)}, recorded by gari`;
    byId("notice").textContent = noticeText(run, player.hasObjects);
    byId("notice").hidden = !byId("notice").textContent;
    inputById("show-objects").disabled = !player.hasObjects;
    player.listen();
    player.followAddress();
}

startReplay();
