// -XX:RecordHeap and gari-lab replay, with the pages in Chromium.
/* eslint-env browser */
"use strict";
const fs = require("fs");
const path = require("path");
const zlib = require("zlib");
const {withBrowser} = require("./browser");
const {assert, bin, jdkTool, lab, refused, run, succeeded, test, write} = require("./harness");

const gari = (...args) => run(path.join(bin, "gari"), ["-Xms64m", "-Xmx64m", "-cp", "replayed", ...args]);
const SERIAL = "-XX:+UseSerialGC";

function compile() {
    if (fs.existsSync("replayed")) return;
    const sources = ["Replayed", "Littering", "Borrowing", "Weakening", "Tangled", "../../examples/Cycles",
        "../../examples/Fragments", "../../examples/Playlist"]
        .map(name => path.join(__dirname, `${name}.java`));
    const options = ["-J-XX:TieredStopAtLevel=1", "-g", "-cp", path.join(bin, "../lib/gari.jar"), "-d", "replayed"];
    succeeded(run(jdkTool("javac"), [...options, ...sources]));
}

function record(...args) {
    compile();
    return gari("-XX:RecordHeap=run.recording", ...args);
}

// The text of a small recording.
function playlist() {
    compile();
    const flags = [SERIAL, "-XX:MaxTenuringThreshold=1", "-XX:RecordHeap=playlist.recording"];
    if (!fs.existsSync("playlist.recording")) succeeded(gari(...flags, "Playlist"));
    return fs.readFileSync("playlist.recording", "utf8");
}

function replay(recording = "run.recording") {
    const result = lab(["replay", recording, "-o", "replay.html"]);
    succeeded(result);
    return result.stderr;
}

// Runs in the page. Goes through the steps of a view, and reads what each shows. A card's lane is the one around it.
function readSteps(view) {
    const text = selector => document.querySelector(selector).textContent;
    const all = selector => [...document.querySelectorAll(selector)];
    const readCard = card => {
        const [name, size, address, space, age] = card.querySelector("title").textContent.split("\n");
        const {x, y} = card.getBoundingClientRect();
        const lane = all(".lane").find(node => {
            const {left, right, top, bottom} = node.getBoundingClientRect();
            return x > left && x < right && y > top && y < bottom;
        });
        const label = (/"(.*)"$/.exec(name) || [])[1], shown = lane.querySelector("text").firstChild.textContent;
        const facts = [label, parseInt(size), address.slice("at 0x".length), shown, age.slice("age ".length)].join(" ");
        return {label, facts, agrees: space === `in ${shown}`, place: `${x} ${y}`, style: card.getAttribute("class")};
    };
    const steps = [], next = document.getElementById("next");
    document.head.append(Object.assign(document.createElement("style"), {textContent: "*{transition:none!important}"}));
    for (document.getElementById(`show-${view}`).click(); ; next.click()) {
        const parts = all(".part").map(part => part.title);
        const cards = view === "objects" ? all(".object").map(readCard) : [];
        const roots = all(".root title").map(root => root.textContent);
        steps.push({sentence: text("#sentence"), roots, cards, parts});
        if (next.disabled) return steps;
    }
}

// All the tests that need a browser share one.
const pageTests = [];
const pageTest = (name, body) => pageTests.push({name, body});

test("replays in Chromium", () => withBrowser(async open => {
    for (const {name, body} of pageTests) {
        const pages = [];
        const openReplay = async options => pages[pages.push(await open("replay.html", options)) - 1];
        await body(openReplay).catch(error => assert.fail(`${name}: ${error.stack}`));
        assert.deepEqual(pages.flatMap(page => page.problems), [], name);
    }
}));

const textOf = (page, id) => page.evaluate(name => document.getElementById(name).textContent, id);
const story = steps => steps.map(step => step.sentence).join("\n");

// ---- Every collector against gari.Heap ----

const GENERATIONAL = new RegExp(["“a” is copied to a survivor", "“a” has reached the tenuring threshold of 1",
    "The old Node “a” refers to the young Node “late”", "marks Node “a”, which the root chain holds",
    "“b” was not marked", " slides "].join(".*"), "s");
const STORIES = {
    Serial: GENERATIONAL,
    Parallel: GENERATIONAL,
    ConcMarkSweep: GENERATIONAL,
    G1: GENERATIONAL,
    Z: /free to run.*marks Node “a”.*“a” is copied to region.*The old Node “a” refers to the young/s,
    Shenandoah: /free to run.*marks Node “a”.*“a” is copied to region.*“dropped” was left behind/s,
    Pauseless: /marks Node “a”.*“a” is copied to region/s,
    LXR: /bring the reference counts up to date.*“a” is promoted.*“b” was left behind.*collect the whole heap/s,
    MarkSweep: /marks Node “a”.*“dropped” is swept/s,
    RefCount: /releases each object whose count is zero.*“dropped” is swept/s,
    Epsilon: /this collector does nothing/,
};

const collectors = succeeded(gari("--help")).match(/(?<=-XX:\+Use)\w+(?=GC)/g);
test("the help names the collectors", () => assert.ok(Object.keys(STORIES).every(name => collectors.includes(name))));

for (const collector of new Set(collectors)) {
    pageTest(`the page agrees with gari.Heap under ${collector}`, async open => {
        const output = succeeded(record(`-XX:+Use${collector}GC`, "-XX:MaxTenuringThreshold=1", "Replayed"));
        const expected = output.match(/.*;$/gm).map(line => line.split(";").slice(0, -1));
        replay();
        const page = await open(), steps = await page.evaluate(readSteps, "objects");
        const ends = steps.filter(({sentence}) => /^The (pause|cycle) ends|does nothing/.test(sentence));
        assert.deepEqual([ends.length, expected.length], [4, 4]);
        ends.forEach(({cards, roots}, round) => {
            const live = cards.filter(({label}) => expected[round].some(line => line.startsWith(`${label} `)));
            assert.deepEqual(live.map(card => card.facts).sort(), expected[round].sort());
            assert.deepEqual(roots.sort(), ["Replayed.main: local chain", "Replayed: LISTED"]);
        });
        for (const {cards} of steps) {
            assert.ok(cards.every(card => card.agrees));
            assert.equal(new Set(cards.map(card => card.place)).size, cards.length, "two cards overlap");
        }
        assert.match(story(steps), /No root leads to Node “dropped”.*No root leads to Node “b”/s);
        assert.match(story(steps), STORIES[collector] || /“dropped” (is swept|was left behind)/);
        assert.equal(ends[3].cards.some(card => card.label === "dropped"), collector === "Epsilon");

        const map = await page.evaluate(readSteps, "map");
        assert.doesNotMatch(story([...steps, ...map]), /runs its phase/, "a phase has no sentence");
        const space = expected[3][0].split(" ").slice(3, -1).join(" ");
        assert.ok(map[map.length - 1].parts.some(part => new RegExp(`: ${space}, [1-9]`).test(part)));
    });
}

// ---- What the lessons look for ----

async function storyOf(open, ...args) {
    succeeded(record(...args));
    replay();
    return story(await (await open()).evaluate(readSteps, "objects"));
}

pageTest("counting leaks a ring that a weak reference watches", async open => {
    const told = await storyOf(open, "-XX:+UseRefCountGC", "Cycles");
    assert.match(told, /than a weak reference leads to each of Node #3 and Node #7/);
    assert.match(told, /Node #5, Node #6 and Node #7 are garbage and remain: .*how a cycle leaks/);
    assert.doesNotMatch(await storyOf(open, "-XX:+UseRefCountGC", "-XX:+CollectCycles", "Cycles"), /leaks/);
});

for (const collector of ["Serial", "G1", "Z", "Shenandoah", "RefCount"]) {
    pageTest(`each strength of reference is told as it is under ${collector}`, async open => {
        const told = await storyOf(open, `-XX:+Use${collector}GC`, "Weakening");
        assert.match(told, /No variable of the program holds Node “hidden” in this picture/);
        assert.match(told, /than a soft reference leads to Node “soft”/);
        assert.match(told, /than a weak reference leads to Node “weak”,/);
        assert.match(told, /Only a finalizer that has yet to run keeps Mortal “mortal” alive/);
        assert.doesNotMatch(told, /(weak reference leads to|get at).*“(soft|hidden)”|“hidden” is garbage/);
        assert.match(told, /clears WeakReference.*no longer get at .*“weak”/);
        assert.match(told, /clears WeakReference.*no longer get at .*“mortal”/);
        if (collector === "Serial") assert.match(told, /clears .*\n.*marks Mortal “mortal” for a finalizer's sake/);
    });
}

pageTest("counting shows the counts, and what they free, keep and leak", async open => {
    const told = await storyOf(open, "-XX:+UseRefCountGC", "Tangled");
    assert.match(told, /Only a finalizer that has yet to run keeps Mortal “lone” alive/);
    assert.match(told, /No root leads to Mortal “ring”, but a cycle keeps its count above zero/);
    assert.match(told, /“head” has the count 0 and no root.*\n.*“tail” then falls to the count 0/);
    assert.match(told, /Node\[20\] #\d+.* the count 0, but a root keeps.*\n.*“lone” has the count 0, but a finalizer/);
    assert.match(told, /Mortal “ring” is garbage and remains: .*how a cycle leaks/);
    const countsAt = async words => {
        const page = await open({fragment: `#objects-${told.split("\n").findIndex(line => line.includes(words)) + 1}`});
        const cards = await page.evaluate(() => [...document.querySelectorAll(".object")].map(card =>
            [...card.querySelectorAll("text")].map(text => text.textContent).join(" ")));
        return ["kid", "head", "tail", "ring"].map(name => cards.find(card => card.includes(name)).split("count ")[1]);
    };
    assert.deepEqual(await countsAt("new counts"), ["23", "0", "1", "1"]);
    assert.deepEqual(await countsAt("is released too"), ["23", "0", "0", "1"]);
    assert.deepEqual(await countsAt("released objects added"), ["22", "0", "0", "1"]);
});

pageTest("a slot that is out of scope is explained, and fields to one object are all named", async open => {
    const told = await storyOf(open, SERIAL, "Tangled");
    assert.match(told, /can still use: top, kid, many and list\.\nSlot 5 is a root with no name here.*out of scope/);
    const labels = await (await open()).evaluate(() => [...document.querySelectorAll(".arrow tspan")].map(label =>
        ({text: label.textContent, ...label.getBoundingClientRect().toJSON()})));
    assert.deepEqual(labels.slice(0, 2).map(({text}) => text), ["left", "right"]);
    assert.ok(labels.some(({text}) => text === "+19 more"));
    const covers = (a, b) => a !== b && a.left < b.right && b.left < a.right && Math.abs(a.y - b.y) < 9;
    assert.deepEqual(labels.filter(label => labels.some(other => covers(label, other))), []);
});

for (const collector of ["Z", "Shenandoah"]) {
    pageTest(`a heap that seems to grow is explained under ${collector}`, async open => {
        const ends = (await storyOf(open, `-XX:+Use${collector}GC`, "-Xmx2g", "Playlist")).match(/The cycle ends.*/g);
        assert.match(ends[0], /gone from \d+ KB to \d+ MB\. .* region as full: the objects took \d+ KB, and now take/);
    });
}

pageTest("a run without a collection says how to get one", async open => {
    succeeded(record(SERIAL, "Littering", "", "0", "0"));
    replay();
    assert.match(await textOf(await open(), "notice"), /^No collection ran.*System\.gc\(\)/);
    replay(write("run.recording", playlist()));
    assert.equal(await textOf(await open(), "notice"), "");
});

// The program allocates at every moment, so each of them changes the map.
pageTest("G1's map tells the marking before the remark, and not after it", async open => {
    const events = ["concurrent,Concurrent Mark Cycle", "concurrent,Concurrent Mark",
        "concurrent,Concurrent Mark From Roots", "concurrent-end,Concurrent Mark From Roots", "pause,Pause Remark",
        "pause-end,Pause Remark", "concurrent-end,Concurrent Mark", "pause,Pause Cleanup", "pause-end,Pause Cleanup",
        "concurrent-end,Concurrent Mark Cycle"].map((event, at) =>
        `part,0,eden,0,1024,${at},${at},0\nevent,${event.replace(",", `,${at},1,`)},,0,${at},1024,\n`);
    const text = `gari heap recording,3\nrun,G1,Main,4096,1024\n${events.join("")}end,exit\n`;
    replay(write("marking.recording", text.replace(/,/g, "\t")));
    const told = story(await (await open()).evaluate(readSteps, "map"));
    assert.deepEqual(told.match(/marks each|finish the marking|mixed/g), ["marks each", "finish the marking", "mixed"]);
});

pageTest("objects from the JDK's methods and an enum's constants are drawn", async open => {
    const told = await storyOf(open, SERIAL, "Borrowing");
    assert.match(told, /still use: words\..*marks Colour “RED”/s);
    assert.doesNotMatch(told, /but the JDK or the JVM does/);
});

pageTest("the map shows where the holes lie", async open => {
    succeeded(record("-XX:+UseMarkSweepGC", "-Xms16m", "-Xmx16m", "Fragments"));
    replay();
    const page = await open();
    const sentences = (await page.evaluate(readSteps, "map")).map(step => step.sentence);
    const asked = sentences.findIndex(sentence => sentence.startsWith("The program asks"));
    const swept = await open({fragment: `#map-${asked + 2}`});
    const outline = await swept.evaluate(() => getComputedStyle(document.querySelector(".fill"), "::after").clipPath);
    const gaps = outline.split(", ").slice(1, -1).map(corner => parseFloat(corner.split(" ")[1]));
    // The JDK's objects lie close together at the start, and every second block is gone.
    assert.ok(gaps.length === 256 && Math.min(...gaps.slice(0, 8)) < 25, outline);
    assert.ok(gaps.slice(32, 224).every(gap => gap > 40 && gap < 60), outline);
});

// ---- What the first release wrote: the example Playlist, in version 3 ----

for (const collector of ["Serial", "G1", "Z", "RefCount"]) {
    pageTest(`a released recording of ${collector} plays whole`, async open => {
        const file = path.join(__dirname, "../released/995b817", `${collector}.recording`);
        const text = fs.readFileSync(file, "utf8");
        assert.doesNotMatch(replay(file), /Warning/);
        const page = await open(), steps = await page.evaluate(readSteps, "objects");
        const map = await (await open({fragment: "#map-1"})).evaluate(readSteps, "map");
        for (const view of [steps, map]) {
            assert.equal(story(view).match(/^The (pause|cycle) ends/gm).length, 4);
            assert.doesNotMatch(story(view), /undefined|NaN|new count/);
        }
        const drawn = new Set(steps.flatMap(({cards}) => cards.flatMap(({label}) => label || [])));
        assert.deepEqual(drawn, new Set(text.match(/(?<=^object\t.*\t")[^"\n]*(?="\t)/gm)));
    });
}

// ---- The page ----

const addressOf = page => page.evaluate(() => location.hash);

pageTest("it plays by keyboard and mouse", async open => {
    replay(write("run.recording", playlist()));
    const page = await open({fragment: "#objects-6"}), position = () => textOf(page, "position");
    const key = page.press, click = (id, share = 0.5) => page.click(`#${id}`, [share, 0.5]);
    assert.match(await textOf(page, "sentence"), /^Song “Intro” is copied to a survivor space/);
    const actions = [
        [() => key("ArrowRight"), "7 / 52"], [() => key("PageUp"), "6 / 52"],
        [() => key("v"), "2 / 10"], [() => key("v"), "6 / 52"],
        [() => key("Shift", "ArrowRight"), "14 / 52"], [() => key("End"), "52 / 52"], [() => key("Home"), "1 / 52"],
        [() => click("next"), "2 / 52"], [() => click("scrubber", 0.999), "52 / 52"], [() => key("v"), "10 / 10"],
        [() => click("history", 0.45), "5 / 10"],
    ];
    for (const [action, expected] of actions) {
        await action();
        assert.equal(await position(), expected, String(action));
    }
    const moment = () => Promise.all([textOf(page, "title"), textOf(page, "sentence")]), onMap = await moment();
    await click("show-objects");
    assert.deepEqual(await moment(), onMap);

    await page.evaluate(() => Object.assign(document.getElementById("speed"), {value: "3"}).focus());
    await key(" ");
    assert.equal(await textOf(page, "play"), "Play", "the speed menu has the space bar");
    await page.evaluate(() => document.activeElement.blur());
    await key("Home");
    await key(" ");
    while (parseInt(await position()) < 3) continue;
    await key(" ");
    assert.equal(await textOf(page, "play"), "Play");
});

pageTest("the address follows Play", async open => {
    replay(write("run.recording", playlist()));
    const page = await open({fragment: "#map-1"});
    await page.evaluate(() => Object.assign(document.getElementById("speed"), {value: "50"}).value);
    await page.press(" ");
    while (await textOf(page, "play") === "Pause") continue;
    assert.equal(await addressOf(page), "#map-10");
});

pageTest("it fits a phone, and works by touch", async open => {
    succeeded(record("-XX:+UseG1GC", "Playlist"));
    replay();
    const phone = {width: 360, height: 700, dark: true, touch: true};
    const objects = await open({...phone, fragment: "#objects-6"}), page = await open({...phone, fragment: "#map-3"});
    const touch = page.click;
    assert.ok((await page.box("#next")).height >= 44);
    assert.ok((await page.box("#parts")).bottom <= phone.height, "the chart and the map are both in sight");
    await touch(".part:nth-child(2)", [0.5, 0.5]);
    assert.match(await textOf(page, "region"), /^Region 1: survivor, \d+ KB of 1 MB$/);
    await touch("#history", [0.1, 0.5], [0.4, 0.5], [0.67, 0.5]);
    assert.deepEqual([await textOf(page, "position"), await addressOf(page)], ["7 / 10", "#map-7"]);
    await touch("#scrubber", [0.66, 0.5], [0.4, 0.5], [0.01, 0.5]);
    assert.equal(await addressOf(page), "#map-1");
    await touch("#history", [0.9, 0.9], [0.9, 0.5], [0.9, 0.1]);
    assert.equal(await addressOf(page), "#map-1", "scrolling the page has changed the step");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), phone.width);
    assert.equal(await objects.evaluate(() => document.documentElement.scrollWidth), phone.width);
});

pageTest("strings and names stay text", async open => {
    const text = "</script><img src=x>\t\n&é";
    succeeded(record(SERIAL, "Littering", text, "0", "1"));
    write("run.recording", fs.readFileSync("run.recording", "utf8").replace(/Littering(\$Note)?/g, "<img src=y>"));
    replay();
    const page = await open(), [first] = await page.evaluate(readSteps, "objects");
    assert.ok(first.cards.some(card => card.label === "</script><img src=x>\\u0009\\u000a&é"));
    assert.equal(await textOf(page, "heading"), "<img src=y> under Serial");
    assert.equal(await page.evaluate(() => document.images.length), 0);
    assert.match(first.sentence, /only the first few/);
    assert.ok(first.cards.length < 20);
});

pageTest("a cut recording plays up to the cut", async open => {
    const cut = playlist().slice(0, playlist().indexOf("\"Bossa\""));
    assert.match(replay(write("cut.recording", cut)), /cut.recording is cut short/);
    const page = await open(), steps = await page.evaluate(readSteps, "objects");
    assert.match(await textOf(page, "notice"), /cut short/);
    assert.deepEqual([steps.length, steps[12].sentence.slice(0, 14)], [13, "The pause ends"]);
});

pageTest("a large program has the map alone, up to the limit", async open => {
    const result = record(SERIAL, "-XX:RecordHeapLimit=4k", "Littering", "", "1000", "100");
    assert.equal(succeeded(result), "done\n");
    assert.match(result.stderr, /^Warning: the heap recording run.recording has reached its limit of 4K.*\n$/);
    assert.ok(fs.statSync("run.recording").size <= 4096);
    assert.match(replay(), /stopped at its size limit/);
    const page = await open();
    assert.match(await textOf(page, "notice"), /size limit.*too many objects/);
    assert.ok((await page.evaluate(readSteps, "map")).length > 20);
});

// ---- Files ----

const pageOf = text => replay(write("saved.recording", text)) && fs.readFileSync("replay.html", "utf8");

test("a recording as an editor saves it gives the same page", () => {
    const text = playlist();
    assert.equal(pageOf(`\ufeff${text.replace(/\n/g, "\r\n")}\r\n`), pageOf(text));
    assert.equal(pageOf(text.replace(/\t\n/g, "\n")), pageOf(text));
    assert.equal(pageOf(text.replace(/\n/g, " \n  \n")), pageOf(text));
});

test("a recording may be compressed, or packed with other files", () => {
    const text = playlist();
    assert.equal(pageOf(zlib.gzipSync(text)), pageOf(text));
    succeeded(run("tar", ["czf", "one.tgz", write("notes", "x"), write("first", text)]));
    assert.equal(pageOf(fs.readFileSync("one.tgz")), pageOf(text));
    succeeded(run("tar", ["cf", "two.tar", "first", write("second", text)]));
    refused(lab(["replay", "two.tar", "-o", "x.html"]), /several recordings/);
});

test("other files are refused with the cause", () => {
    const text = playlist();
    const cases = [
        ["", /is empty/],
        ["[0.1s][info][gc] Using G1\n", /is no heap recording/],
        ["JAVA PROFILE 1.0.2\0", /is a heap dump/],
        [zlib.gzipSync(text).subarray(0, -20), /cannot be unpacked/],
        ["gari heap rec", /ends inside its first line/],
        ["gari heap recording\t3\n", /before its first event/],
        ["gari heap recording\t2\n", /has format version 2, from before gari's first release: record the run again/],
        ["gari heap recording\t5\n", /has format version 5, and this gari-lab reads up to version 4/],
        [text.replace("part\t1", "holes\t0x\npart\t1"), /damaged at line 5: a number/],
        [text.replace("part\t1", "part\t99"), /damaged at line 5: a number/],
        [text.replace("threshold", "thresh"), /damaged at line 3: .*keyword/],
        [text + text, /has ended before it/],
    ];
    for (const [content, cause] of cases) refused(lab(["replay", write("bad", content), "-o", "x.html"]), cause);
    refused(lab(["replay", "absent", "-o", "x.html"]), /absent cannot be read: No such file/);
    assert.ok(!fs.existsSync("x.html"));
});

test("a recording outlasts a mistyped class and a second run", () => {
    const text = playlist(), flag = `-XX:RecordHeap=${write("kept.recording", text)}`;
    assert.match(gari(flag, "Absent").stderr, /Could not find or load/);
    refused(run("flock", ["kept.recording", path.join(bin, "gari"), flag, "Absent"]), /another run is recording/);
    assert.equal(fs.readFileSync("kept.recording", "utf8"), text);
});

test("a recording and its page are private, even if they replace files that were not", () => {
    const modes = () => ["private.recording", "private.html"].map(name => fs.statSync(name).mode & 0o777);
    const makeBoth = () => {
        succeeded(gari(SERIAL, "-XX:RecordHeap=private.recording", "Playlist"));
        succeeded(lab(["replay", "private.recording", "-o", "private.html"]));
    };
    compile();
    makeBoth();
    assert.deepEqual(modes(), [0o600, 0o600]);
    for (const name of ["private.recording", "private.html"]) fs.chmodSync(name, 0o666);
    succeeded(lab(["replay", "private.recording", "-o", "private.html"]));
    assert.deepEqual(modes(), [0o666, 0o666]);
    makeBoth();
    assert.deepEqual(modes(), [0o600, 0o600]);
    if (process.geteuid() !== 0) return; // Only root can give a file away.
    fs.chownSync("private.recording", 12345, 12345);
    refused(gari("-XX:RecordHeap=private.recording", "Playlist"), /belongs to another user/);
});

test("a recording's name can hold the process id", () => {
    compile();
    const result = gari(SERIAL, "-XX:RecordHeap=100%%-%p.recording", "Playlist");
    succeeded(result);
    replay(`100%-${result.pid}.recording`);
});

test("a recording that cannot be written says so", () => {
    compile();
    const program = [SERIAL, "Littering", "", "0", "20"];
    refused(gari("-XX:RecordHeap=/dev/full", ...program), /heap recording \/dev\/full: No space left/);
    refused(gari("-XX:RecordHeap=absent/file", ...program), /heap recording absent\/file: No such file/);
    refused(gari(`-XX:RecordHeap=${write("Main.java", "class Main {}")}`, ...program), /is not replaced/);
    assert.equal(fs.readFileSync("Main.java", "utf8"), "class Main {}");

    const limited = ["-c", "ulimit -f 4; exec \"$@\"", "-", path.join(bin, "gari"), "-cp", "replayed"];
    const result = run("bash", [...limited, "-XX:RecordHeap=run.recording", ...program]);
    assert.equal(succeeded(result), "done\n");
    assert.match(result.stderr, /^Warning: cannot write the heap recording run.recording: File too large.*goes on.\n$/);
    assert.match(replay(), /cut short/);
});
