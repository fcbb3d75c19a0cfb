// gari-lab on gari itself: its collectors' logs, and the command that compares them.
"use strict";
const fs = require("fs");
const path = require("path");
const {assert, bin, compilePrograms, expect, lab, refused, run, stats, statsOfFiles, succeeded, test} =
    require("./harness");
const {churn, isConcurrent} = require("./live");

const gari = path.join(bin, "gari");
const NAMES = {Z: "ZGC", ConcMarkSweep: "CMS"};
const flags = [...new Set(succeeded(run(gari, ["--help"])).match(/(?<=^ {2}-XX:\+Use)\w+(?=GC$)/gm))];
test("gari lists its collectors", () => assert.ok(flags.includes("Serial") && flags.includes("G1")));

for (const option of [...flags.map(flag => `-XX:+Use${flag}GC`), "-Xgc:singlecon"]) {
    const flag = option.startsWith("-Xgc") ? "MarkSweep" : option.slice("-XX:+Use".length, -"GC".length);
    test(`gari's log with ${option} agrees with its beans`, () => {
        const heap = flag === "Epsilon" ? ["-Xmx300m"] : [];
        const {summary, count, millis, countOf} = churn(gari, NAMES[flag] || flag, [option, ...heap]);
        // As in HotSpot, no bean counts an initial mark. A concurrent cycle can go on after the beans are read.
        // Nor does one count the pause that the debug log asks of each pauseless cycle.
        const uncounted = /Initial Mark|Inspect/;
        const marks = summary.kinds.find(({kind}) => uncounted.test(kind)) || {total_ms: 0};
        const counted = summary.pauses - countOf(uncounted);
        const lateness = isConcurrent(flag) && flag !== "Pauseless" ? 8 : 0;
        assert.ok(counted >= count && counted <= count + lateness, `${counted} pauses, and ${count} in the beans`);
        assert.equal(count === 0, flag === "Epsilon" || flag === "Pauseless");
        assert.equal(summary.findings.some(({topic}) => topic === "Handshakes"), flag === "Pauseless");
        // Each bean rounds its total down to a millisecond.
        const excess = summary.total_ms - marks.total_ms - millis;
        assert.ok(excess > -0.5 && (counted > count || excess < 3.5),
            `${summary.total_ms} ms, and ${millis} in beans`);
    });
}

test("gari's legacy log agrees with its beans", () => {
    compilePrograms();
    const options = ["-Xmx64m", "-XX:+UseSerialGC", "-XX:+UseLegacyGCLogging", "-verbose:gc"];
    const output = succeeded(run(gari, [...options, "Churn", "200"]));
    expect(stats(output), {pauses: Number(output.match(/^beans (\d+)/m)[1]), warnings: []});
});

function compare(...args) {
    compilePrograms();
    const result = lab(["compare", ...args]);
    return {...result, rows: result.stdout.split("\n\n")[0].trimEnd().split("\n").map(row => row.split(/ {2,}/))};
}

test("a row for each collector and JVM, from the logs that are kept", () => {
    const result = compare("--gc", "serial,G1", "--hotspot", "-o", "page.html", "--", "-Xmx64m", "Churn", "100");
    succeeded(result);
    const [titles, ...rows] = result.rows;
    assert.deepEqual(rows.map(row => row[0]), ["Serial", "HotSpot Serial", "G1", "HotSpot G1"]);
    const logs = ["1-Serial", "2-HotSpot-Serial", "3-G1", "4-HotSpot-G1"].map(name => `gc-logs-1/${name}.log`);
    statsOfFiles(...logs).forEach((summary, index) => {
        const cell = title => rows[index][titles.indexOf(title)];
        assert.equal(cell("Pauses"), summary.pauses.toLocaleString("en"));
        assert.ok(Math.abs(cell("Max ms").replace(",", "") / summary.max_ms - 1) < 0.01);
        assert.ok(Number(cell("Peak MB")) > 16);
        assert.match(cell("Last line of output"), /^beans \d+ \d+$/);
        assert.equal(fs.readFileSync(logs[index], "utf8").includes("Version: gari"), index % 2 === 0);
    });
    assert.match(result.stdout, /^Best for pauses: .* On (gari|HotSpot): /m);
    assert.doesNotMatch(result.stdout, /carry over/);
    assert.match(result.stderr, /^\[4\/4\] HotSpot G1 \.\.\. /m);
    assert.ok(fs.readFileSync("page.html", "utf8").includes('"label":"HotSpot G1"'));
});

test("sets of flags, and several runs", () => {
    const result = compare("--gc", "Epsilon", "--flags", "-Drow=a MaxHeapSize=32m", "--flags", "-Drow=b -Xmx64m",
        "--runs", "2", "--logs", "a: folder", "--", "Ending", "property");
    assert.deepEqual(result.rows.slice(1).map(row => [row[0], row[row.length - 1]]), [
        ["Epsilon -Drow=a MaxHeapSize=32m", `a ${32 << 20}`], ["Epsilon -Drow=b -Xmx64m", `b ${64 << 20}`]]);
    assert.match(result.stdout, /Mean wall s .* Wall range/);
    assert.equal(fs.readdirSync("a: folder").filter(name => name.endsWith(".log")).length, 4);
});

test("a failed run is a row that says why", () => {
    const result = compare("--flags", "NoSuchFlag=1", "--flags", "+UseSerialGC", "--flags", "-Xlog:disable",
        "--hotspot", "--", "Ending", "print", "\x1b[2Jdone");
    succeeded(result);
    const reasons = [/^failed: exit status 1: unknown option -XX:NoSuchFlag/, /^failed: .*Unrecognized VM option/,
        /^\\u001b\[2Jdone$/, /done$/, /^failed: its log holds no GC records/, /^failed: its log/];
    reasons.forEach((reason, index) => assert.match(result.rows[index + 1].pop(), reason));
    assert.equal(result.rows[3][0], "Serial +UseSerialGC");
});

test("an exception and a timeout, and the status when every run fails", () => {
    const thrown = compare("--gc", "Serial", "--", "Ending", "throw");
    assert.equal(thrown.status, 1);
    assert.match(thrown.rows[1][1], /^failed: exit status 1: Exception in thread "main" .*: out of stock$/);
    assert.match(compare("--gc", "Serial", "--timeout", "1", "--", "Ending", "wait").rows[1][1], /--timeout of 1 s$/);
});

test("bad command lines are refused before anything runs", () => {
    refused(compare("--gc", "G2", "--", "Churn"), /no collector G2. The names are Serial, /);
    refused(compare("--runs", "0", "--", "Churn"), /--runs needs a whole number/);
    refused(compare("--gc", "G1"), /name the program/);
    refused(compare("-Xmx1g", "Churn"), /options go after --/);
    refused(compare("-o", "no/page.html", "--", "Churn"), /cannot write the page/);
    refused(compare("--flags", "NewRatio=1", "--", "-XX:NewRatio=2", "Churn"), /would override NewRatio=1/);
});

test("the server's clients wait", () => {
    compilePrograms();
    const output = succeeded(run(gari, ["-Xmx256m", "FixedRateServer", "500", "1"]));
    const [p50, p99, max] = output.match(/^response p50 (.*) ms, p99 (.*) ms, max (.*) ms\n$/).slice(1).map(Number);
    assert.ok(p50 >= 0 && p50 <= p99 && p99 <= max && max > 0, output);
});
