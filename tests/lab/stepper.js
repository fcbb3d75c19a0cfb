// -XX:RecordSteps and its page, in Chromium and in Firefox.
/* eslint-env browser */
"use strict";
const fs = require("fs");
const path = require("path");
const zlib = require("zlib");
const {BROWSERS, withBrowser} = require("./browser");
const {CLAIMS, checkSentence} = require("./claims");
const {assert, bin, jdkTool, lab, refused, run, succeeded, test, write} = require("./harness");

const STEPPED = path.join(__dirname, "Stepped.java"), BASKET = path.join(__dirname, "../../examples/Basket.java");

function gari(...args) {
    if (!fs.existsSync("stepped"))
        succeeded(run(jdkTool("javac"), ["-J-XX:TieredStopAtLevel=1", "-g", "-d", "stepped", STEPPED, BASKET]));
    return run(path.join(bin, "gari"), ["-Xms64m", "-Xmx64m", "-cp", "stepped", ...args]);
}

const record = (method, ...args) => gari(`-XX:RecordSteps=${method}`, ...args);
const recorded = keyword => fs.readFileSync("steps.recording", "utf8").split("\n").map(line => line.split("\t"))
    .filter(([first]) => first === keyword).map(fields => fields.slice(1));
const replay = (page, ...args) => lab(["replay", "steps.recording", "-o", page, ...args]);
const dataOf = page => JSON.parse(/id="data">(.*?)<\/script>/.exec(fs.readFileSync(page, "utf8"))[1]);

function pageOf(page, method, ...args) {
    const output = succeeded(record(method, ...args));
    succeeded(replay(page, "--source", __dirname, "--source", BASKET));
    return output;
}

// ---- The recording ----

test("an object keeps its number when a collector moves it", () => {
    for (const collector of ["Serial", "G1", "Z", "Shenandoah", "RefCount"]) {
        assert.equal(succeeded(record("Stepped.collect", `-XX:+Use${collector}GC`, "Stepped", "collect")), "2\n");
        assert.deepEqual(recorded("object"), [["1", "Stepped$Node", ""], ["2", "Stepped$Node", ""]], collector);
        assert.deepEqual(recorded("stack").slice(-3), [["#1"], ["#2"], ["2"]], collector);
    }
});

test("it ends at its limit, and has no step of another thread", () => {
    assert.equal(succeeded(record("Stepped.spin", "-XX:RecordStepsLimit=50", "Stepped", "spin")), "499500\n");
    assert.deepEqual([recorded("step").length, recorded("stop")], [50, [["steps"]]]);
    assert.deepEqual(recorded("method").map(([, , name]) => name), ["spin"]);
    assert.equal(fs.statSync("steps.recording").mode & 0o777, 0o600);
});

test("it ends with an exception that leaves the method", () => {
    assert.match(record("Stepped.divide", "Stepped", "throw").stderr,
        /by zero\n\tat Stepped.divide\(Stepped.java:22\)/);
    assert.deepEqual([recorded("unwind"), recorded("stop")], [[["1", "1"]], [["threw"]]]);
});

test("a getter or a method of the JDK is recorded when the program calls it", () => {
    for (const method of ["Node.value", "ArrayList.add", "Math.max"]) {
        succeeded(record(method, "Stepped", "tour", "x"));
        assert.deepEqual([recorded("call")[0], recorded("stop")],
            [["1", "Stepped.tour", "Stepped.main"], [["returned"]]]);
    }
});

test("a mistake costs no file", () => {
    succeeded(record("Stepped.collect", "Stepped", "collect"));
    const before = fs.readFileSync("steps.recording", "utf8"), program = ["Stepped", "collect"];
    assert.match(record("Stepped.absent", ...program).stderr, /^Warning: -XX:RecordSteps=Stepped.absent matched no/);
    refused(record("Stepped.collect", "-XX:RecordHeap=heap.recording", ...program), /cannot record the same run/);
    refused(record("Stepped.collect", `-XX:RecordStepsFile=${write("notes", "x")}`, ...program),
        /is no step recording/);
    assert.deepEqual([fs.readFileSync("steps.recording", "utf8"), fs.readFileSync("notes", "utf8")], [before, "x"]);
    const full = record("Stepped.collect", "-XX:RecordStepsFile=/dev/full", ...program);
    assert.equal(succeeded(full), "2\n");
    assert.match(full.stderr, /^Warning: cannot write the step recording \/dev\/full: No space.*goes on.\n$/);
});

test("recordings and sources are read as users keep them", () => {
    pageOf("clean.html", "Stepped.collect", "Stepped", "collect");
    const text = fs.readFileSync("steps.recording", "utf8"), source = fs.readFileSync(STEPPED, "utf8");
    fs.mkdirSync("saved");
    write("saved/Stepped.java", `\uFEFF${source.replaceAll("\n", "\r\n").replaceAll("    ", "\t")}`);
    write("steps.recording", zlib.gzipSync(text.replace(/\t*\n/g, "\r\n")));
    succeeded(replay("saved.html", "--source", "saved"));
    assert.deepEqual(dataOf("saved.html"), dataOf("clean.html"));

    write("steps.recording", text.replaceAll("\tStepped.java", "\tsaved/../saved/Stepped.java"));
    assert.match(replay("saved.html").stderr, /^Warning: saved.*Stepped.java was not found.*--source/);
    refused(replay("saved.html", "--source", "absent"), /cannot read the source absent/);
    write("steps.recording", text.replace(/^locals\t0/m, "locals"));
    refused(replay("saved.html"), /is damaged at line \d+/);
    write("steps.recording", text.slice(0, text.indexOf("\nstep\t")));
    refused(replay("saved.html"), /is cut short before its first step/);
});

// ---- The page ----

// Runs in the page. Reads what it shows at each step, and then at the last 20 on the way back.
function readSteps() {
    const text = selector => document.querySelector(selector).textContent;
    const all = (selector, within = document) => [...within.querySelectorAll(selector)];
    const slots = (selector, within) =>
        all(`${selector} .slot`, within).map(slot => [...slot.children].map(part => part.textContent));
    const read = () => ({
        sentence: text("#sentence"), title: text("#title"), caption: text("#caption"),
        source: all("#source .now").map(row => row.lastChild.textContent), bytecode: text("#bytecode .now i"),
        locals: slots(".frame:first-child .locals"), stack: slots(".frame:first-child .operands").flat().reverse(),
        frames: all(".frame h3, .unrecorded").map(frame => frame.firstChild.textContent),
        things: all(".thing").map(thing =>
            [thing.dataset.value, thing.querySelector("h3").firstChild.textContent, slots("", thing)]),
        lit: all("#ran .now").map(row => row.textContent), arrows: all("#wires path").length,
    });
    return ["next", "previous"].map(id => {
        const steps = [read()], button = document.getElementById(id);
        for (; !button.disabled && (id === "next" || steps.length < 20); steps.push(read())) button.click();
        return steps;
    });
}

function parseTrace(output) {
    const values = text => text.match(/(\w+=)?("[^"]*"|[^ ,]+)/g) || [];
    const lines = [...output.matchAll(/ line (\d+) +(\S+) +(\d+): (.*?) +locals \[(.*)\] stack \[(.*)\]/g)];
    return lines.filter(([, , method]) => method !== "Stepped.main").map(([, line, method, bci, text, locals, stack]) =>
        ({line, method, bci, text, stack: values(stack),
            locals: Object.fromEntries(values(locals).map(pair => pair.split(/=(.*)/)))}));
}

// The page's frames must be the trace's, with one number for each address. Returns the trace's word for each number.
function checkFrames(steps, trace) {
    const words = new Map();
    assert.equal(steps.length, trace.length);
    steps.forEach(({locals, stack, frames, bytecode, things}, index) => {
        const now = trace[index], traced = [...Object.values(now.locals), ...now.stack];
        const shown = [...locals.map(([, , value]) => value), ...stack];
        shown.forEach((value, at) => value[0] === "#" && !words.has(value) && words.set(value, traced[at]));
        const names = locals.map(([slot, name]) => name || `slot${slot}`);
        assert.deepEqual([frames[0], bytecode, names, shown.map(value => words.get(value) || value)],
            [now.method, now.bci, Object.keys(now.locals), traced]);
        for (const [value, name] of things.filter(([number]) => words.has(number)))
            assert.equal(words.get(value).replace(/^[a-z.]+\.|[/@]0x\w+/g, ""), name);
    });
    assert.equal(new Set(words.values()).size, words.size);
    return words;
}

const TEXT = "</script><img src=x>";
const PROJECTOR = {width: 1024, height: 768}, PHONE = {width: 360, height: 700, dark: true, touch: true};
const textOf = (page, id) => page.evaluate(name => document.getElementById(name).textContent, id);
const rowsOf = page => page.evaluate(() => [...document.getElementById("ran").children].map(row => row.textContent));
const squeezed = text => text.trim().replace(/ +/g, " ");

// What the VM says of the same calls by other means.
let facts;
const makePages = () => facts || (facts = {
    tour: pageOf("tour.html", "Stepped.tour", "Stepped", "tour", TEXT),
    trace: parseTrace(succeeded(gari("-XX:TraceBytecodes=Stepped*.*", "Stepped", "tour", TEXT))),
    compiled: pageOf("basket.html", "Basket.total", "-Xbatch", "-XX:CompileCommand=print,Basket::total", "Basket"),
    translated: succeeded(gari("-XX:PrintTranslation=Basket.total", "Basket")),
    limited: pageOf("limited.html", "Stepped.spin", "-Xint", "-XX:RecordStepsLimit=20", "Stepped", "spin"),
    inlined: pageOf("inlined.html", "Basket.total", "-Xbatch", "-XX:+PrintCompilation", "-XX:+PrintInlining",
        "-XX:CompileCommand=compileonly,Basket::total", "Basket"),
    unlisted: unlistedPage("unlisted.html"),
    corners: cornersPage("corners.html"),
    left: pageOf("left.html", "Stepped.leave", "Stepped", "leave"),
    cut: cutPage("cut.html"),
});

// Of the latest recording, as if Zydis were not installed.
function unlistedPage(page) {
    write("steps.recording", fs.readFileSync("steps.recording", "utf8")
        .replace(/(?<=^listing\tmachine code\n)(row\t.*\n)+/gm, "row\tWarning: showing machine code needs Zydis\n"));
    return succeeded(replay(page));
}

function cornersPage(page) {
    assert.match(record("Stepped.corners", "Stepped", "corners", "x").stderr, /ExceptionInInitializerError/);
    return succeeded(replay(page));
}

// Of the latest recording, as if the JVM had been killed after its first step.
function cutPage(page) {
    write("steps.recording", /^.*?\nstep\t.*?\n/s.exec(fs.readFileSync("steps.recording", "utf8"))[0]);
    return succeeded(replay(page));
}

async function checkSentences(page) {
    await page.go("tour.html");
    const [all, backwards] = await page.evaluate(readSteps), {trace} = facts;
    assert.deepEqual(backwards.reverse(), all.slice(-20));
    const isException = ({sentence}) => /^\S+ has (a|no) handler/.test(sentence);
    const steps = all.filter(step => !isException(step));
    const words = checkFrames(steps, trace), wordOf = value => words.get(value) || value;
    const inTraceWords = sentence => sentence.replace(/\S+ (#\d+)/g, (_, number) => wordOf(number));
    const fieldsAt = ({things}) => Object.fromEntries(things.map(([value, , fields]) =>
        [wordOf(value), Object.fromEntries(fields.map(([name, held]) => [name, wordOf(held)]))]));
    const made = new Set(), source = fs.readFileSync(STEPPED, "utf8").split("\n");
    steps.forEach((step, index) => {
        const now = trace[index], after = trace.slice(index + 1).find(({method}) => method === now.method);
        const context = {now, after, next: trace[index + 1], fields: fieldsAt(step),
            fieldsAfter: fieldsAt(steps[index + 1] || step)};
        try {
            made.add(checkSentence(inTraceWords(step.sentence), context));
        } catch (error) {
            assert.fail(`${step.sentence}\n${error.message}`);
        }
        assert.deepEqual([step.title, step.source],
            [`${now.method}, line ${now.line}, offset ${now.bci}`, [source[now.line - 1]]]);
        assert.match(step.caption, RegExp(`^${now.text.split(" ")[0]} became ${step.lit.length || "no"} instruction`));
    });
    assert.deepEqual(CLAIMS.filter(claim => !made.has(claim)), []);
    assert.ok(steps[steps.length - 1].sentence.endsWith(` returns ${facts.tour.trim()}L.`));

    const caught = trace.filter(({stack}, index) => /Exception/.test(stack[0]) &&
        /idiv|parseInt|athrow/.test(trace[index - 1].text));
    assert.deepEqual(all.filter(isException).map(({sentence}) => inTraceWords(sentence)), [
        `Stepped.divide has no handler for ${caught[0].stack}, so its frame is dropped.`,
        ...caught.map(({stack, bci}) =>
            `Stepped.tour has a handler for ${stack}, at ${bci}. The exception replaces all on its operand stack.`)]);
    const inLambda = steps.find(({frames}) => /lambda/.test(frames[0]));
    assert.deepEqual(inLambda.frames.slice(1), ["java.util.ArrayList.forEach", "Stepped.tour", "Stepped.main"]);
    assert.match(inLambda.source[0], /list.forEach/);
    assert.deepEqual([steps[0].arrows, steps[0].things[1][1]], [2, `"${TEXT}"`]);
    assert.equal(await page.evaluate(() => document.images.length), 0);
    await page.evaluate(() =>
        Object.assign(document.getElementById("variant"), {selectedIndex: 0}).dispatchEvent(new Event("change")));
    assert.match(await textOf(page, "caption"), /^invokeinterface became 1 .* no other call has linked it\.$/);
    await page.press("v");
    assert.match(await textOf(page, "caption"), /^This run has no compilation of Stepped.tour\./);
}

async function checkCorners(page) {
    await page.go("corners.html");
    const [steps] = await page.evaluate(readSteps);
    assert.deepEqual(steps.map(({sentence}) => sentence).filter(text => /^(ldc|if_|dcmp|invokev|gets)/.test(text)), [
        "ldc pushes the constant int[].class.", 'ldc pushes the constant "x".',
        'if_acmpeq finds that "x" #1 == "x" #3 is false, and does not jump.',
        "dcmpg pops NaN and 1d, which have no order, and so pushes 1.",
        "invokevirtual cannot call Stepped$Node.value on null, and throws NullPointerException #4.",
        "getstatic throws ExceptionInInitializerError #7. On the way, Stepped$Broken.<clinit> runs."]);
    const {things} = steps.find(({sentence}) => sentence.startsWith("Stepped.divide has no handler"));
    assert.deepEqual(things.filter(([value]) => ["#5", "#6"].includes(value)),
        [["#5", "ArithmeticException", [["detailMessage", "#6"]]], ["#6", '"/ by zero"', []]]);

    await page.go("unlisted.html");
    await page.press("v");
    await page.press("v");
    assert.deepEqual([await rowsOf(page), await textOf(page, "caption")],
        [["Warning: showing machine code needs Zydis"], "The run could not list its machine code."]);
}

async function checkEndings(page) {
    await page.go("cut.html");
    assert.deepEqual(await Promise.all(["notice", "sentence", "caption", "source-name"].map(id => textOf(page, id))), [
        "The recording is cut short, and plays up to the cut.", "iconst_0 is next. The recording ends here.",
        "The recording ends before the register forms, which are written at exit.", "Stepped.java is missing"]);
    await page.go("limited.html", "#step-20");
    await page.press("v");
    assert.deepEqual(await Promise.all(["notice", "position", "caption"].map(id => textOf(page, id))), [
        "The recording stopped after 20 bytecodes (-XX:RecordStepsLimit), and the call went on.", "20 / 20",
        "The compiler was off in this run."]);
    await page.go("left.html", "#step-2");
    assert.deepEqual([await textOf(page, "notice"), await textOf(page, "sentence")],
        ["The program ended during the call.", "invokestatic calls System.exit with 0. The recording ends here."]);
}

async function checkListings(page) {
    await page.go("basket.html", "#step-16");
    assert.equal(await textOf(page, "sentence"), "iadd pops 0 and 36, and pushes their sum, 36.");
    // Addresses differ between two runs, and the compiler's counters keep some instructions from pairing.
    const plain = row => squeezed(row.replace(" +", "").replace(/ x=\d+| #0x\w+/, ""));
    const translated = [...facts.translated.matchAll(/\| +(\d+ .*?) *\|/g)].map(([, row]) => plain(row));
    assert.deepEqual((await rowsOf(page)).slice(1).map(plain), translated);
    assert.equal(await textOf(page, "caption"), "iadd became 1 instruction. Columns a to d name slots, and " +
        `the operand stack starts at slot ${/the operand stack from (\d+)/.exec(facts.translated)[1]}.`);

    const printed = facts.compiled.replace(/^900000\n/m, "").split(/^(?= +\d+ +\d+ .*Basket::total)/m).pop();
    const stages = printed.split(/^---- .* ----\n/m);
    const [machine, graph] = stages.reverse().map(stage => stage.trimEnd().split("\n"));
    const lit = () =>
        page.evaluate(() => [...document.querySelectorAll("#ran .now")].map(row => row.textContent).join());
    await page.press("v");
    assert.deepEqual(await rowsOf(page), graph);
    assert.match(await lit(), /^ +i\d+ = add [^,]*$/);
    await page.press("v");
    const withoutAddresses = rows =>
        rows.map(row => squeezed(row.replace(/^ +\w+ {2}/, "").replace(/ (0x\w{9,}|[0-9a-f]{4})\b/, "")));
    assert.deepEqual(withoutAddresses(await rowsOf(page)), withoutAddresses(machine));
    assert.match(await lit(), / (add|lea) /);
    const [, id] = /^ +\d+ +(\d+)/.exec(printed);
    assert.match(await textOf(page, "caption"),
        new RegExp(`\\. Compilation ${id} made \\d+ bytes of Basket.total\\.$`));

    await page.go("inlined.html", "#step-14");
    await page.press("v");
    assert.match(facts.inlined, /Basket::total.*\n.*taxed.*inline/);
    assert.match(await textOf(page, "caption"),
        /^iadd became 1 node.* of Basket.total, with Basket.Item.taxed inlined/);
}

async function checkKeys(page) {
    await page.go("basket.html");
    const moves = [[["ArrowRight"], 2], [["Shift", "ArrowRight"], 3], [["Shift", "PageDown"], 5], [["o"], 6],
        [["o"], 7], [["o"], 16], [["Shift", "O"], 7], [["ArrowLeft"], 6], [["End"], 44], [["Home"], 1]];
    for (const [keys, expected] of moves) {
        await page.press(...keys);
        assert.equal(parseInt(await textOf(page, "position")), expected, keys.join());
    }
    const reached = [];
    while (reached.length < 20 && !reached.includes("show-graph")) {
        await page.press("Tab");
        reached.push(await page.evaluate(() => document.activeElement.id));
    }
    assert.deepEqual(reached, ["play", "next", "next-chapter", "speed", "scrubber", "source", "bytecode", "memory",
        "show-form", "show-graph"]);
    await page.press("Enter");
    assert.match((await rowsOf(page))[0], /B0/);
}

// Runs in the page. At each source line, the present rows must be in sight within their panes.
function measure() {
    const box = node => node.getBoundingClientRect(), hidden = [], next = document.getElementById("next-chapter");
    for (; !next.disabled; next.click()) {
        for (const pane of ["source", "bytecode"].map(id => document.getElementById(id))) {
            const row = box(pane.querySelector(".now"));
            if (row.top < box(pane).top - 1 || row.bottom > box(pane).bottom + 1) hidden.push(pane.id);
        }
    }
    const luminance = colour => colour.match(/\d+/g).slice(0, 3)
        .reduce((sum, part, at) => sum + [0.2126, 0.7152, 0.0722][at] * (part / 255) ** 2.2, 0.05);
    const {color, backgroundColor} = getComputedStyle(document.querySelector(".now"));
    const {scrollWidth, scrollHeight} = document.documentElement;
    const ratio = luminance(color) / luminance(backgroundColor);
    return {hidden, scrollWidth, scrollHeight, text: ratio > 7 ? "light" : ratio < 1 / 7 ? "dark" : "faint"};
}

async function checkProjector(page, {width, height, dark}) {
    await page.go("tour.html");
    assert.deepEqual(await page.evaluate(measure),
        {hidden: [], scrollWidth: width, scrollHeight: height, text: dark ? "light" : "dark"});
}

async function checkPhone(page) {
    assert.ok((await page.box("#next")).height >= 44);
    assert.ok((await page.box("#bytecode")).bottom <= PHONE.height, "the source and the bytecode are in sight");
    await page.click("#next");
    await page.click("#next-chapter");
    assert.equal(await page.evaluate(() => location.hash), "#step-3");
    await page.evaluate(() => document.getElementById("ran-pane").scrollIntoView(false));
    await page.click("#show-machine");
    assert.match(await textOf(page, "caption"), /Compilation/);
    await page.go("tour.html");
    const {hidden, scrollWidth, text} = await page.evaluate(measure);
    assert.deepEqual([hidden, scrollWidth, text], [[], PHONE.width, "light"]);
}

for (const browser of BROWSERS) {
    test(`the stepper in ${browser}`, () => withBrowser(async open => {
        makePages();
        // Firefox would have to start a second time for other looks than the phone's.
        const looks = browser === "Firefox" ? {...PHONE, ...PROJECTOR} : PROJECTOR;
        const projector = await open("left.html", looks);
        for (const check of [checkKeys, checkSentences, checkCorners, checkEndings, checkListings, checkProjector])
            await check(projector, looks);
        const phone = await open("basket.html", PHONE);
        await checkPhone(phone);
        assert.deepEqual([...projector.problems, ...phone.problems], []);
    }, browser));
}
