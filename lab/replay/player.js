// The controls of a page that plays a recording. The address names the view and the step, as in #objects-12.
/* global byId, element */
/* exported inputById, Player */
"use strict";

const MILLIS_BETWEEN_ADDRESSES = 400;
const MOST_LISTED_CHAPTERS = 100, MOST_NAMED_CHAPTERS = 10;

/**
 * @typedef {{title: string, sentence: string, chapter?: string}} PlayedStep It starts a chapter if it names one.
 * @typedef {{steps: PlayedStep[], show: (index: number) => void, millisPerStep: number}} PlayedView
 */

/** @param {string} id */
const inputById = id => /** @type {HTMLInputElement} */ (byId(id));

class Player {
    /**
     * @param {Record<string, PlayedView>} views The page starts with the first.
     * @param {string} chapterNoun
     */
    constructor(views, chapterNoun) {
        this.views = views;
        this.chapterNoun = chapterNoun;
        this.name = Object.keys(views)[0];
        this.position = 0;
        /** @type {number[]} The steps at which chapters start. */
        this.chapters = [];
        this.timer = 0;
        this.addressTimer = 0;
    }

    get steps() { return this.views[this.name].steps; }

    /**
     * @param {string} name
     * @param {number} position
     */
    choose(name, position) {
        this.name = name;
        const {steps} = this;
        this.chapters = steps.flatMap((step, index) => (step.chapter ? [index] : []));
        const listedChapters = this.chapters.length <= MOST_LISTED_CHAPTERS ? this.chapters : [];
        byId("chapters").replaceChildren(...listedChapters.map((start, index) => {
            const isNamed = this.chapters.length <= MOST_NAMED_CHAPTERS;
            const button = element("button", "", (isNamed && steps[start].chapter) || "");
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
            const millis = this.views[this.name].millisPerStep / Number(inputById("speed").value);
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

    /**
     * A presenter's remote control sends the page keys.
     * @param {KeyboardEvent} event
     * @param {Record<string, (withShift: boolean) => void>} actions
     */
    press(event, actions) {
        const {key, shiftKey, target} = event;
        const takesSpace = target instanceof HTMLButtonElement || target instanceof HTMLSelectElement;
        if (event.ctrlKey || event.metaKey || event.altKey || (key === " " && takesSpace)) return;
        const direction = ["ArrowRight", "PageDown"].includes(key) ? 1 : ["ArrowLeft", "PageUp"].includes(key) ? -1 : 0;
        if (direction && shiftKey) this.skip(direction);
        else if (direction) this.seek(this.position + direction);
        else if (key === "Home" || key === "End") this.seek(key === "Home" ? 0 : Infinity);
        else if (key === " ") this.togglePlaying();
        else if (key.toLowerCase() in actions) actions[key.toLowerCase()](shiftKey);
        else return;
        event.preventDefault();
    }

    followAddress() {
        const names = Object.keys(this.views);
        const [, name, step] = new RegExp(`^#(${names.join("|")})-(\\d+)$`).exec(location.hash) || ["", names[0], "1"];
        this.choose(name, Number(step) - 1);
    }

    /** @param {Parameters<Player["press"]>[1]} letters What the page's own keys do. */
    start(letters) {
        for (const [id, word, key] of [["previous-chapter", "Previous", "Left"], ["next-chapter", "Next", "Right"]]) {
            byId(id).setAttribute("aria-label", `${word} ${this.chapterNoun}`);
            byId(id).title = `${word} ${this.chapterNoun} (Shift+${key})`;
        }
        const actions = {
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
        addEventListener("keydown", event => this.press(event, letters));
        for (const type of ["keyup", "click", "pointerup", "change"]) addEventListener(type, () => this.remember());
        addEventListener("hashchange", () => this.followAddress());
        this.followAddress();
    }
}
