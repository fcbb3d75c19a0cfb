// What the suites share. They run in an empty folder, on the JDK in JAVA_HOME.
"use strict";
const assert = require("assert").strict;
const {spawn, spawnSync} = require("child_process");
const fs = require("fs");
const os = require("os");
const path = require("path");

const bin = path.resolve(process.argv[2], "bin");
const jdkTool = name => path.join(process.env.JAVA_HOME, "bin", name);
const tests = [];
const test = (name, body) => tests.push({name, body});

async function inScratchFolder(action) {
    const variables = ["CLASSPATH", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"];
    for (const name of variables) delete process.env[name];
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), "gari-lab-"));
    process.chdir(folder);
    try {
        await action();
    } finally {
        fs.rmSync(folder, {recursive: true});
    }
}

// Some arguments are not ASCII.
process.env.LC_ALL = "C.UTF-8";

const run = (program, args, input = "") =>
    spawnSync(program, args, {input, encoding: "utf8", timeout: 120e3, maxBuffer: 1 << 26});
const lab = (args, input) => run(path.join(bin, "gari-lab"), args, input);

// Starts gari-lab. `until` waits for a pattern in what it has printed, and `ended` gives its status or signal.
function start(args) {
    const child = spawn(path.join(bin, "gari-lab"), args, {timeout: 60e3, killSignal: "SIGKILL"});
    const started = {child, stdout: "", stderr: ""};
    for (const name of ["stdout", "stderr"]) {
        child[name].setEncoding("utf8").on("data", text => (started[name] += text));
    }
    started.ended = new Promise(resolve => child.on("close", (status, signal) => resolve(signal || status)));
    started.until = async pattern => {
        while (!pattern.test(started.stdout + started.stderr)) {
            assert.ok(child.exitCode === null && !child.signalCode, started.stdout + started.stderr);
            await new Promise(resolve => setTimeout(resolve, 10));
        }
    };
    return started;
}

function succeeded(result) {
    assert.equal(result.status, 0, result.stderr || result.stdout);
    return result.stdout;
}

function refused(result, pattern) {
    assert.deepEqual([result.status, result.stdout], [1, ""]);
    assert.match(result.stderr, /^Error: [^\n]*\n$/);
    assert.match(result.stderr, pattern);
}

function write(name, content) {
    fs.writeFileSync(name, content);
    return name;
}

const statsOfFiles = (...files) => JSON.parse(succeeded(lab(["stats", "--json", ...files])));
const stats = text => JSON.parse(succeeded(lab(["stats", "--json", "-"], text)))[0];

// Checks the keys that `expected` has. Its `kinds` maps each kind to its count, and its `topics` are the findings'.
function expect(summary, expected) {
    const kinds = Object.fromEntries(summary.kinds.map(({kind, pauses}) => [kind, pauses]));
    const actual = {...summary, kinds, topics: summary.findings.map(finding => finding.topic)};
    assert.deepEqual(Object.fromEntries(Object.keys(expected).map(key => [key, actual[key]])), expected);
}

// Compiles the programs that the suites run into the current folder, once.
function compilePrograms() {
    if (fs.existsSync("Churn.class")) return;
    const sources = ["Churn.java", "Ending.java", "Growing.java", "Hoard.java",
        "../../examples/FixedRateServer.java"];
    const options = ["-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-d", "."];
    succeeded(run(jdkTool("javac"), [...options, ...sources.map(source => path.join(__dirname, source))]));
}

module.exports = {
    assert, bin, compilePrograms, expect, inScratchFolder, jdkTool, lab, refused, run, start, stats, statsOfFiles,
    succeeded, test, tests, write,
};
