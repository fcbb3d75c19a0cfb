// Files that are no logs, parts of logs, and names that must stay text.
"use strict";
const fs = require("fs");
const zlib = require("zlib");
const {assert, expect, jdkTool, lab, refused, run, stats, statsOfFiles, succeeded, test, write} = require("./harness");
const {samples, logOf, openj9Log} = require("./samples");

const log = logOf([1, 2, 4, 8, 16, 32]);
const figuresOf = summary => ({...summary, log: "", files: []});

const refusals = {
    "empty.log": ["", /holds no GC records/],
    "prose.log": ["Using a GC (garbage collector) [is] easy.\n", /holds no GC records/],
    "broken.log": ["1.0: [GC 10K->5K(20K), 0.0", /holds no whole GC record.*line 1/],
    "cut.log.gz": [zlib.gzipSync(log).subarray(0, -20), /cannot be unpacked/],
    "logs.7z": [Buffer.from("377abcaf271c0004", "hex"), /7z or RAR archive: unpack it/],
    "oracle.log": ["[INFO ][memory ] [YC#1] 1.205-1.224: YC 1181KB->388KB (3932KB), 0.019 s\n", /log of JRockit/],
    "ibm.log": ['<verbosegc version="1">\n<af type="nursery" id="1">\n', /log of IBM J9 before version 2.6/],
    "metronome.xml": ['<gc-op id="2" type="heartbeat" timestamp="2025-03-11T09:00:00.547">\n', /metronome policy/],
    "heap.hprof": ["JAVA PROFILE 1.0.2\0", /gari-lab heap/],
};
for (const [name, [content, cause]] of Object.entries(refusals)) {
    test(`${name} is refused`, () => refused(lab(["stats", write("good.log", log), write(name, content)]), cause));
}

test("a line may have 16 MB and no more", () => {
    const line = "x".repeat(16 << 20);
    for (const end of ["\n", "\r\n"]) expect(stats(`${line}${end}${log}${line}`), {pauses: 6, unread_lines: 0});
    refused(lab(["stats", write("long.log", `\n${line}x\n${log}`)]), /line 2 is longer than the limit of 16 MB/);
});

test("an endless line is refused", () => refused(lab(["stats", "/dev/zero"]), /more zero bytes than the limit/));

test("bad command lines", () => {
    refused(lab(["stats", "absent.log"]), /absent.log cannot be read: No such file/);
    refused(lab(["stats", "."]), /is a folder/);
    refused(lab(["stats", "--json", "--csv", "good.log"]), /not both/);
    refused(lab(["stats", "--xml", "good.log"]), /unknown option --xml/);
    refused(lab(["report", "good.log"]), /-o PAGE/);
    refused(lab(["report", "good.log", "-o", "no/page.html"]), /cannot write the page no\/page.html/);
    refused(lab(["report", "good.log", "-o", "/dev/full"]), /No space left/);
});

test("a page does not replace a log", () => {
    refused(lab(["report", "-o", write("first.log", log), write("second.log", log)]), /first.log exists/);
    assert.equal(fs.readFileSync("first.log", "utf8"), log);
});

test("standard input needs no name", () => assert.match(succeeded(lab(["stats"], log)), /^standard input\n/));

test("records that are not understood are counted in a warning", () => {
    const damaged = log.replace("2.000ms", "2.0?0ms").replace("GC(3)", "GC(")
        .replace("16.000ms", `${"9".repeat(400)}ms`);
    expect(stats(damaged), {pauses: 3, total_ms: 37, unread_lines: 3});
    assert.match(lab(["stats"], damaged).stderr,
        /^Warning: standard input: 3 lines look like GC records.* line 3\.\n$/);
});

test("a legacy record that is cut short does not swallow the next", () => {
    expect(stats(`0.5: [GC 0.5: [DefNew: 10K\n${samples["-verbose:gc"].text}`), {pauses: 2, unread_lines: 1});
    expect(stats(`10K->5K(20K), 0.1 secs]\n${samples["-verbose:gc"].text}`), {pauses: 2, unread_lines: 1});
});

function split(text, names) {
    const lines = text.match(/.*\n/g);
    const at = index => Math.round(index * lines.length / names.length);
    return names.map((name, index) => write(name, lines.slice(at(index), at(index + 1)).join("")));
}

for (const [form, {text}] of Object.entries(samples).filter(([, sample]) => sample.text.startsWith("["))) {
    test(`${form}, rotated`, () => {
        const parts = split(text, ["gc.log.2", "gc.log.0", "gc.log"]);
        const summaries = statsOfFiles(...[...parts].sort());
        assert.deepEqual(summaries.map(figuresOf), [figuresOf(stats(text))]);
        expect(summaries[0], {log: "gc.log (3 parts)", files: parts});
    });
}

test("a legacy record may start in one part and end in the next", () => {
    const {text} = samples["JDK 8's CMS, with records inside records"];
    const summaries = statsOfFiles(...split(text, ["cms.log.1", "cms.log.0.current"]).reverse());
    assert.deepEqual(summaries.map(figuresOf), [figuresOf(stats(text))]);
});

test("each part of OpenJ9's log may start with the JVM's description", () => {
    const text = openj9Log([[1, "scavenge"], [2, "scavenge"]]), cut = text.lastIndexOf("<exclusive-start");
    const header = text.slice(0, text.indexOf("<exclusive-start"))
        .replace(/id="1".*"/, 'id="9" timestamp="2025-03-11T09:00:01.500"');
    const summaries =
        statsOfFiles(write("j9.log.001", header + text.slice(cut)), write("j9.log.002", text.slice(0, cut)));
    assert.deepEqual(summaries.map(figuresOf), [figuresOf(stats(text))]);
});

test("parts with other names are joined by their GC numbers", () => {
    const summaries = statsOfFiles(...split(log, ["monday", "tuesday"]).reverse());
    assert.deepEqual(summaries.map(figuresOf), [figuresOf(stats(log))]);
});

test("a part stays with its namesakes, though another log of the run could go on with it", () => {
    const parts = split(log, ["own.log.0", "own.log"]);
    const summaries = statsOfFiles(...parts, write("copy.log", fs.readFileSync(parts[0])));
    assert.deepEqual(summaries.map(summary => summary.files), [parts, ["copy.log"]]);
});

test("the newest part may be empty", () => {
    const summaries = statsOfFiles(write("new.log.1.current", ""), write("new.log.0", log));
    assert.deepEqual(summaries.map(summary => summary.pauses), [6]);
});

test("an earlier run under a rotated name stays apart", () => {
    const summaries = statsOfFiles(write("two.log", log), write("two.log.0", logOf([5])));
    assert.deepEqual(summaries.map(summary => summary.total_ms), [63, 5]);
});

test("a missing part, and runs in one file, are warned of", () => {
    const [first, , last] = split(logOf(Array(20).fill(1)), ["gap.log.0", "gap.log.1", "gap.log"]);
    assert.match(statsOfFiles(first, last)[0].warnings[0], /missing between GC\(5\) and GC\(13\)/);
    const twice = stats(log + logOf([3, 5]));
    expect(twice, {pauses: 8, total_ms: 71});
    assert.match(twice.warnings[0], /Time goes back at line 8/);
});

test("an archive stands for the logs in it", () => {
    const [older, newer] = split(log, ["packed.log.0", "packed.log"]);
    write(`${older}.gz`, zlib.gzipSync(fs.readFileSync(older)));
    const members = [newer, write("notes.txt", "Monday's logs\n"), `${older}.gz`];
    succeeded(run("tar", ["czf", "logs.tar.gz", ...members]));
    succeeded(run(jdkTool("jar"), ["cfM", "logs.zip", ...members]));
    for (const archive of ["logs.tar.gz", "logs.zip"]) {
        assert.deepEqual(statsOfFiles(archive).map(figuresOf), [figuresOf(stats(log))]);
        assert.match(lab(["stats", archive]).stderr, /^Warning: .*notes.txt is left out/);
    }
    succeeded(run("tar", ["cf", "notes.tar", "notes.txt"]));
    refused(lab(["stats", "notes.tar"]), /archive without a GC log/);
});

test("a long log is turned, and its repeats are dropped", () => {
    const long = logOf(Array.from({length: 500}, (_, index) => 1 + index % 7));
    const lines = long.match(/.*\n/g);
    const overlapping = [...lines.slice(0, 300), ...lines.slice(100)];
    assert.deepEqual(stats(overlapping.join("")), stats(long));
    assert.deepEqual(stats([...lines].reverse().join("")), stats(long));
    assert.deepEqual(stats(overlapping.reverse().join("")), stats(long));
});

// Two JVMs' lines in turn. `line` gets the time in seconds, the GC number, and the length of the pause.
const inTurn = (line, lead) => [...Array(12).keys()]
    .map(id => `${line((id + 100).toFixed(3), id, "1.000")}\n${line((id + 100 + lead).toFixed(3), id, "2.000")}\n`)
    .join("");
const mixtures = {
    "young pauses": inTurn((time, id, ms) => `[${time}s][gc] GC(${id}) Pause Young 20M->10M(90M) ${ms}ms`, 0.01),
    "ZGC": inTurn((time, id, ms) => `[${time}s][gc,phases] GC(${id}) Pause Mark Start ${ms}ms`, 0.01),
    "generational ZGC": inTurn((time, id, ms) => `[${time}s][gc,phases] GC(${id}) y: Pause Mark Start ${ms}ms\n` +
        `[${time}s][gc] GC(${id}) Minor Collection (Warmup) 50M(50%)->22M(22%) 0.100s`, 0.01),
    "JDK 8": inTurn((time, _, ms) => `${time}: [GC 20K->10K(90K), ${(ms / 1000).toFixed(3)} secs]`, 500),
};
for (const [name, text] of Object.entries(mixtures)) {
    test(`two JVMs' lines do not pass for one run: ${name}`, () => {
        expect(stats(text), {pauses: 24, total_ms: 36, paused_percent: null, allocation_mb_per_s: null});
        assert.match(stats(text).warnings[0], /lines of several JVMs are mixed/);
    });
}

test("a file's name stays text", () => {
    const name = write('=cmd|"x",\n\x1b[2J.log', log);
    const shown = '=cmd|"x",\\u000a\\u001b[2J.log';
    assert.equal(statsOfFiles(name)[0].log, shown);
    assert.ok(succeeded(lab(["stats", name])).startsWith(`${shown}\n`));
    const row = succeeded(lab(["stats", "--csv", name])).split("\n")[1];
    assert.ok(row.startsWith(`"'${shown.replace(/"/g, '""')}",Serial,"All",6,63,`), row);
});
