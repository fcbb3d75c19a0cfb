// The panes with code: the source, the bytecode, and what gari made of it. In each, the rows that belong to the present
// bytecode are `now`, and the others of its source line are `near`.
/* global byId, element */
/* exported codeView, STAGES */
"use strict";

/** @typedef {"form"|"graph"|"machine"} Stage */

/** @type {Stage[]} */
const STAGES = ["form", "graph", "machine"];

/** @type {Record<string, string>} */
const FORM_TITLES = {folded: "Folded, as other calls run it", recorded: "Unfolded, as this call ran it"};

class Rows {
    /** @param {string} id */
    constructor(id) {
        this.box = byId(id);
        /** @type {unknown} What the rows were made from. */
        this.subject = null;
    }

    /**
     * @param {unknown} subject
     * @param {() => HTMLElement[]} make
     * @param {(index: number) => string} classOf
     */
    show(subject, make, classOf) {
        const {box} = this;
        if (subject !== this.subject) {
            box.replaceChildren();
            for (const row of make()) box.append(row);
        }
        this.subject = subject;
        const rows = /** @type {HTMLElement[]} */ ([...box.children]);
        rows.forEach((row, index) => (row.className = classOf(index)));
        // Only the pane scrolls, and only when it must: the page stays where the reader has put it.
        const lit = rows.find(row => row.className === "now") || rows.find(row => row.className === "near");
        const top = lit ? lit.offsetTop - box.scrollTop : 0;
        if (lit && (top < lit.offsetHeight || top + 2 * lit.offsetHeight > box.clientHeight))
            box.scrollTop = lit.offsetTop - (box.clientHeight - lit.offsetHeight) / 2;
    }
}

/**
 * @param {number} number
 * @param {string} text
 */
const numberedRow = (number, text) => element("div", "", element("i", "", String(number)), text);

/**
 * An address within the code becomes its offset, which is shorter and the same in each run.
 * @param {Row[]} rows
 */
function withOffsets(rows) {
    const addresses = rows.flatMap(({text}) => text.match(/^ +0x\w+/) || []).map(Number);
    const first = addresses[0], last = addresses[addresses.length - 1];
    return rows.map(({text}) => text.replace(/^ +(?=0x)/, " ").replace(/\b0x\w{9,}/g, word =>
        (Number(word) >= first && Number(word) <= last ? (Number(word) - first).toString(16).padStart(4, "0") : word)));
}

/**
 * The latest compilation of the method itself, or else of a caller that has it inlined.
 * @param {FrameState} top
 */
function compilationFor(top) {
    const hasMethod = (/** @type {Compilation} */ {listings}) =>
        listings.some(({rows}) => rows.some(({places}) => places.some(({method}) => method === top.method)));
    /** @type {Set<JavaMethod>} */
    const methods = new Set();
    for (let frame = /** @type {FrameState|undefined} */ (top); frame; frame = frame.caller) methods.add(frame.method);
    for (const {compilations} of methods) {
        const found = compilations.filter(hasMethod).reverse();
        if (found.length > 0) return found.find(({isForLoop}) => !isForLoop) || found[0];
    }
    return null;
}

/**
 * Why a stage has nothing to show.
 * @param {Execution} execution
 * @param {JavaMethod} method
 * @param {Stage} stage
 */
function absenceWords({hasCompiler}, {title, compilations}, stage) {
    if (stage === "form") return "The recording ends before the register forms, which are written at exit.";
    if (!hasCompiler) return "The compiler was off in this run.";
    if (compilations.length > 0) return `${title} was compiled, but the recording has no listing of that.`;
    return `This run has no compilation of ${title}. The compiler takes a method once it is hot, and -Xbatch makes ` +
        "the program wait for that.";
}

/**
 * @param {FrameState} frame
 * @param {Listing} listing
 * @param {?Compilation} compilation
 * @param {Row[]} lit
 */
function captionWords({method, bytecode}, listing, compilation, lit) {
    if (listing.rows.some(({text}) => text.startsWith("Warning:"))) return "The run could not list its machine code.";
    const count = lit.length, [mnemonic] = bytecode.text.split(" ");
    const noun = !compilation || listing.title === "machine code" ? "instruction" : "node";
    const became = `${mnemonic} became ${count || "no"} ${noun}${count > 1 ? "s" : ""}${count ? "" : " of its own"}.`;
    if (compilation) {
        const host = compilation.method === method ? "" : `, with ${method.title} inlined`;
        return `${became} Compilation ${compilation.id} made ${compilation.size} bytes of ` +
            `${compilation.isForLoop ? "a loop of " : ""}${compilation.method.title}${host}.`;
    }
    const isUnlinked = listing.title === "folded" && lit.some(({text}) => /^ *\d+ +link /.test(text));
    return `${became} Columns a to d name slots, and the operand stack starts at slot ${method.stackStart}.` +
        `${isUnlinked ? " It is still link: no other call has linked it." : ""}`;
}

/**
 * A folded form that other calls have hardly run has nothing but `link` for its calls and fields.
 * @param {Listing[]} forms
 */
function mostLinked(forms) {
    const unlinked = (/** @type {Listing} */ {rows}) => rows.filter(({text}) => /^ *\d+ +link /.test(text)).length;
    return [...forms].sort((a, b) => unlinked(a) - unlinked(b))[0];
}

/** @param {Execution} execution */
function codeView(execution) {
    const source = new Rows("source"), code = new Rows("bytecode"), ran = new Rows("ran");
    const variant = /** @type {HTMLSelectElement} */ (byId("variant"));
    /** @type {Record<string, string>} The listing that the user has chosen in each stage. */
    const chosen = {};
    /** @type {Stage} */
    let stage = "form";
    let frame = execution.steps[0].frame, offered = "";

    function showRan() {
        const {method, bytecode} = frame, compilation = stage === "form" ? null : compilationFor(frame);
        const listings = stage === "form" ? method.forms : (compilation ? compilation.listings : [])
            .filter(({title}) => (title === "machine code") === (stage === "machine"));
        const titles = listings.map(({title}, index) =>
            (stage === "form" ? FORM_TITLES[title] : `${index + 1}. After ${title}`));
        const listing = listings[titles.indexOf(chosen[stage])] ||
            (stage === "form" ? mostLinked(listings) : listings[listings.length - 1]);
        for (const name of STAGES) byId(`show-${name}`).setAttribute("aria-pressed", String(name === stage));
        if (offered !== titles.join()) variant.replaceChildren(...titles.map(title => element("option", "", title)));
        offered = titles.join();
        variant.hidden = listings.length < 2;
        variant.selectedIndex = listings.indexOf(listing);

        const rows = listing ? listing.rows : [];
        const lineOf = (/** @type {Place} */ {bci}) => (method.bytecodes.get(bci) || {line: 0}).line;
        const classes = rows.map(({text, places}) => {
            if (/^ *\d+ +trace /.test(text) || (places.length === 0 && !/^ {4}\S/.test(text))) return "aside";
            const own = places.filter(place => place.method === method);
            if (own.some(({bci}) => bci === bytecode.bci)) return "now";
            return own.some(place => bytecode.line && lineOf(place) === bytecode.line) ? "near" : "";
        });
        const texts = () => (stage === "machine" ? withOffsets(rows) : rows.map(({text}) => text));
        ran.show(listing, () => texts().map(text => element("div", "", text)), index => classes[index]);
        byId("caption").textContent = !listing ? absenceWords(execution, method, stage)
            : captionWords(frame, listing, compilation, rows.filter((_, index) => classes[index] === "now"));
    }

    /** @param {FrameState} shown */
    function show(shown) {
        frame = shown;
        const {method, bytecode} = frame, lines = execution.sources.get(method.file);
        const bytecodes = [...method.bytecodes.values()];
        byId("source-name").textContent =
            lines ? method.file : method.file ? `${method.file} is missing` : "The class file names none";
        source.show(lines, () => (lines || []).map((text, index) => numberedRow(index + 1, text)),
            index => (index + 1 === bytecode.line ? "now" : ""));
        code.show(method, () => bytecodes.map(({bci, text}) => numberedRow(bci, text.replace(/ #[\d, ]+\/\/ /, " "))),
            index => (bytecodes[index] === bytecode ? "now"
                : bytecode.line && bytecodes[index].line === bytecode.line ? "near" : ""));
        showRan();
    }

    /** @param {Stage} [wanted] Or else the next one. */
    function showStage(wanted) {
        stage = wanted || STAGES[(STAGES.indexOf(stage) + 1) % STAGES.length];
        showRan();
    }

    variant.onchange = () => {
        chosen[stage] = variant.value;
        showRan();
    };
    return {show, showStage};
}
