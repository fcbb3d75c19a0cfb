// Each form of log gives its figures, however it was saved or passed on.
"use strict";
const zlib = require("zlib");
const {assert, expect, stats, test} = require("./harness");
const {samples, openj9Log} = require("./samples");

const eachLine = change => text => text.replace(/^.*\n/gm, change);
const docker = line => JSON.stringify({log: line, stream: "stdout"}).replace(/>/g, "\\u003e");
const utf16 = text => Buffer.from(text, "utf16le");
const linesOf = text => text.match(/.*\n/g);
const quoted = line => `"${line.trimEnd().replace(/"/g, '""')}"`;
const hitsOf = text => linesOf(text).map(line => ({_index: "logs", _source: {message: line.trimEnd(), host: "a b"}}));
const CHATTER = `[2020-01-01T23:00:00.000+0000][INFO] Using a list [1, 2] (of 3]) -> done in 5.0ms [
[GC-monitor-1] [Full GC requested] [Pause menu] retrying (attempt 2), 30 ms]
[250000ms] Using Serial port 3
`;

const changes = {
    "CRLF": text => text.replace(/\n/g, "\r\n"),
    "CR": text => text.replace(/\n/g, "\r"),
    "a byte-order mark": text => `\uFEFF${text}`,
    "no last newline": text => text.trimEnd(),
    "zeros where logrotate truncated it": text => "\0".repeat(3 << 20) + text,
    "decimal commas": text => text.replace(/(\d)\.(\d)/g, "$1,$2"),
    "the program's output": eachLine(line => line + CHATTER),
    "a line of megabytes": text => `${"[x".repeat(1 << 20)}\n${text}`,
    "Kubernetes' prefix": eachLine(line => `[pod/shop-1/app] 2031-05-06T07:08:09.123456789Z stdout F ${line}`),
    "Compose's prefix": eachLine(line => `\x1b[36mshop_1  |\x1b[0m ${line}`),
    "the journal's prefix": eachLine(line => `May 06 07:08:09 host java[812]: ${line}`),
    "Docker's JSON": eachLine(line => `${docker(line)}\n`),
    "Fluent Bit's JSON": eachLine(line => `{"date":1936163289.1,${docker(line).slice(1)}\n`),
    "JSON under another key": text => hitsOf(text).map(hit => `${JSON.stringify(hit)}\n`).join(""),
    "JSON inside JSON": eachLine(line => `${JSON.stringify({"@message": docker(line)})}\n`),
    "one JSON document": text => JSON.stringify({hits: hitsOf(text)}),
    "an indented JSON document": text => JSON.stringify(hitsOf(text), null, 2),
    "CSV": text => `time,message,stream\n${eachLine(line => `"07:08:09",${quoted(line)},"stdout"\r\n`)(text)}`,
    "tab-separated fields": eachLine(line => `07:08:09\t${line.trimEnd()}\tstdout\n`),
    "UTF-16": text => utf16(`\uFEFF${text.replace(/\n/g, "\r\n")}`),
    "big-endian UTF-16 without a mark": text => utf16(text).swap16(),
    "a part that PowerShell appended": text => Buffer.concat(linesOf(text).map((l, i) => (i ? utf16 : Buffer.from)(l))),
    "no-break spaces": text => text.replace(/ /g, "\u00A0"),
    "gzip": text => zlib.gzipSync(text),
    "the newest line first": text => linesOf(text).reverse().join(""),
    "each line delivered twice": eachLine(line => line + line),
    "a stretch delivered twice": text => linesOf(text).slice(0, -1).join("") + text,
    "all delivered twice": text => text + text,
    "no header": text => text.replace(/.*Using (Serial|G1|Conc|Shen|The Z).*\n/, ""),
};

for (const [form, {text, figures}] of Object.entries(samples)) {
    test(form, () => expect(stats(text), {...figures, warnings: []}));
    for (const [name, change] of Object.entries(changes)) {
        test(`${form}, with ${name}`, () => assert.deepEqual(stats(change(text)), stats(text)));
    }
    if (form.startsWith("Pauseless")) continue;
    test(`${form}, cut anywhere in its last pause`, () => {
        const last = [...text.matchAll(/Pause .*\dms$|, [\d.]+ (secs|ms)\]/gm)].pop();
        const end = last.index + last[0].length;
        const whole = stats(text);
        for (const lost of [2, 5, 9, 14]) expect(stats(text.slice(0, end - lost)), {pauses: whole.pauses - 1});
        expect(stats(text.slice(0, end - 2)), {unread_lines: 1});
    });
}

const xml = openj9Log([[10, "scavenge"], [20, "scavenge"], [40, "scavenge", "global"], [80, "global"]]);
const xmlChanges = {
    ...changes,
    "no closing tag": text => text.replace("</verbosegc>\n", ""),
    "one line": text => text.replace(/\n */g, ""),
    "a line for each attribute": text => text.replace(/" (?=\w+=)/g, '"\n    '),
    "single quotes": text => text.replace(/"/g, "'"),
    "a name in another encoding": text => Buffer.from(text.replace(/ c"/g, ' \u00e9"'), "latin1"),
};
test("OpenJ9", () => {
    const summary = stats(xml);
    expect(summary, {collector: "OpenJ9 gencon", pauses: 4, total_ms: 150, longest_stop_ms: 80.5, span_ms: 4080,
        start_time: "2025-03-11T09:00:00.000", promotion_mb_per_s: 0.98, warnings: [],
        kinds: {"Scavenge": 2, "Scavenge and Global": 1, "Global": 1}});
    assert.deepEqual(summary.worst_stops[0], {time: "2025-03-11T09:00:04.000", kind: "Global", cause: "System.gc()",
        phases: [{phase: "mark", ms: 20}], uptime_ms: null, stop_ms: 80.5, pause_ms: 80,
        to_safepoint_ms: 0.5, cpu_ms: 80});
});
for (const [name, change] of Object.entries(xmlChanges)) {
    test(`OpenJ9, with ${name}`, () => assert.deepEqual(stats(change(xml)), stats(xml)));
}

test("OpenJ9, cut short or damaged", () => {
    const end = xml.lastIndexOf("<exclusive-end");
    expect(stats(xml.slice(0, end)), {pauses: 3, unread_lines: 0});
    expect(stats(xml.slice(0, end + 75)), {pauses: 3, unread_lines: 1});
    expect(stats(xml.replace('durationms="20.000"', "durationms=20")), {total_ms: 130, unread_lines: 1});
    expect(stats(xml.slice(xml.indexOf("<af-start"))), {collector: "OpenJ9 gencon", pauses: 4, warnings: []});
});

test("OpenJ9's pause at the end of a concurrent cycle is no full collection", () => {
    const text = openj9Log([[9, "global"]]).replace('sys-start reason="explicit"', "concurrent-global-final");
    expect(stats(text), {kinds: {"Global (Concurrent End)": 1}, topics: ["Nothing stands out"]});
});

test("decorators with no uptime", () => {
    const lines = stamps => ["Using Serial", "GC(0) Pause Young (Allocation Failure) 20M->10M(90M) 10.000ms"]
        .map((message, index) => `${stamps[index]} ${message}\n`).join("");
    const clocks = [
        ["[2020-12-31T23:59:59.500+0000]", "[2021-01-01T01:00:00.500+0100]"],
        ["[1600000000000ms][812][813]", "[1600000001000ms][812][813]"],
        ["[5000000000ns][a-host][info ]", "[6000000000ns][a-host][info ]"],
    ];
    for (const stamps of clocks) expect(stats(lines(stamps)), {span_ms: 1000, paused_percent: 1});
});

test("gari's own collectors", () => {
    for (const [title, collector] of [["Mark Sweep", "MarkSweep"], ["Reference Counting", "RefCount"]]) {
        expect(stats(`[0.001s][info][gc] Using ${title}\n`), {collector, pauses: 0});
    }
});

test("a safepoint names the collector of a log that has lost its header", () => {
    const text = "[1.000s][info][gc] GC(7) Pause Young (Allocation Failure) 20M->10M(90M) 10.000ms\n";
    expect(stats(text), {collector: "unknown"});
    expect(stats(`${text}[1.000s][info][safepoint] Safepoint "ParallelGCFailedAllocation"\n`), {collector: "Parallel"});
});

test("the thread of CMS may take the number between a young collection's and that of the full one inside", () => {
    const text = `[0.010s][info][gc] Using Concurrent Mark Sweep
[1.000s][info][gc] GC(2) Pause Full (Allocation Failure) 80M->10M(90M) 9.000ms
[1.000s][info][gc] GC(0) Pause Young (Allocation Failure) 80M->10M(90M) 10.000ms`;
    expect(stats(text), {total_ms: 10, kinds: {"Young and Full": 1}});
});

test("the flags name the collector of a legacy log", () => {
    const text = `CommandLine flags: -XX:+PrintGC -XX:+UseConcMarkSweepGC\n${samples["-verbose:gc"].text}`;
    expect(stats(text), {collector: "CMS", pauses: 2});
});
