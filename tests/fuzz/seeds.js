// node seeds.js FOLDER SPECIMENS writes the first inputs of each fuzzing target into FOLDER/TARGET.
/* global BigInt */
"use strict";

const fs = require("fs");
const path = require("path");
const {samples, logOf, openj9Log, withDates} = require("../lab/samples.js");

const [folder, specimens] = process.argv.slice(2);

// Each class also comes as version 49, whose verifier infers the types.
function classFiles() {
    const files = fs.readdirSync(specimens).filter(name => /^(Sample|Subroutines|P1\$).*class$/.test(name)).sort()
        .map(name => fs.readFileSync(path.join(specimens, name)));
    return [...files, ...files.map(bytes => Buffer.from(bytes).fill(49, 7, 8))];
}

function commandLines() {
    return [
        "-Xmx64m -Xms8m -Xmn1m -Xss512k -XX:+UseSerialGC -XX:NewRatio=3 -cp a:b/* Main one two",
        "-Xlog:gc*=debug,gc+heap=off:file=\"gc-%p-%t.log\":time,u:filecount=2,filesize=1k -verbose:gc -jar a.jar",
        "-ea:a.b... -da:C -esa -Dk=v --add-opens a/b=c --add-modules=m -p mods -m m/Main",
        "-XX:MaxRAMPercentage=62.5 -XX:MaxRAM=1g -XX:+PrintFlagsFinal -Xloggc:f -XX:+PrintGCDetails --version",
        "-XX:+UseG2GC -xmx1g --source 17 A.java",
        "@/dev/fd/100 @@a\f#comment\r\n-Da=\"b\\n\\\nc\"'d'\f-Dx='y'",
    ].map(line => line.replaceAll(" ", "\n"));
}

function gcLogs() {
    const lines = logOf([1, 2, 30, 4, 5, 6]).split(/(?<=\n)/);
    return [
        ...Object.values(samples).flatMap(({text}) => [text, text.padEnd(text.length + 4 - text.length % 4, "\n")]),
        `${lines.slice(0, 3).join("")}\f${lines.slice(3).join("")}`,
        withDates(lines.join("")),
        openj9Log([[10, "scavenge"], [40, "scavenge", "global"]]),
        lines.map(log => `${JSON.stringify({log})}\n`).join(""),
    ];
}

// A dump with each kind of record, root and object: a thread whose frame holds a list, and a loader with a class.
function heapDump(idSize) {
    const number = size => value => Buffer.from(BigInt(value).toString(16).padStart(2 * size, "0"), "hex");
    const [u1, u2, u4, id] = [1, 2, 4, idSize].map(number);
    const join = (...parts) => Buffer.concat(parts.flat(Infinity).map(part => Buffer.from(part)));
    const sized = (...parts) => [u4(join(parts).length), parts];
    const record = (tag, ...body) => [u1(tag), u4(0), sized(body)];

    const names = ["java/lang/Object", "java/lang/String", "java/lang/Thread", "java/lang/ClassLoader",
        "java/lang/ref/Reference", "java/lang/ref/WeakReference", "Item", "[LItem;", "java/lang/Class",
        "value", "coder", "name", "referent", "next", "KEPT", "run"];
    const name = text => id(names.indexOf(text) + 1);
    const field = (text, type = 2) => [name(text), u1(type)];
    const type = (serial, parent, fields, {loader = 0, statics = []} = {}) => [
        u1(0x20), id(8 * serial), u4(0), id(8 * parent), id(loader), [0, 0, 0, 0].map(id), u4(16),
        u2(1), u2(1), u1(10), u4(7), u2(statics.length), statics, u2(fields.length), fields,
    ];
    const instance = (address, serial, ...values) => [u1(0x21), id(address), u4(0), id(8 * serial), sized(values)];
    return join(
        "JAVA PROFILE 1.0.2\0", u4(idSize), u4(0), u4(0),
        names.map(text => record(1, name(text), text)),
        idSize === 8 ? ["gari: 4-byte references", "x"].map((text, i) => record(1, id(`0x400000000000000${i}`), text))
            : [],
        names.slice(0, 9).map((text, i) => record(2, u4(i + 1), id(8 * (i + 1)), u4(0), name(text))),
        record(4, id(1), name("run"), id(0), id(0), u4(7), u4(12)),
        record(5, u4(1), u4(1), u4(1), id(1)),
        record(0x1c,
            type(1, 0, []), type(2, 1, [field("value"), field("coder", 8)]), type(3, 1, [field("name")]),
            type(4, 1, []), type(5, 1, [field("referent")]), type(6, 5, []), type(8, 1, []), type(9, 1, []),
            type(7, 1, [field("next"), field("value", 11)], {loader: 160, statics: [[field("KEPT"), id(200)]]})),
        record(0x1c,
            instance(128, 3, id(136)), instance(136, 2, id(144), u1(0)), instance(160, 4), instance(168, 6, id(176)),
            [176, 184, 192].map(address => instance(address, 7, id(address + 8), u4(0), u4(1))),
            u1(0x23), id(144), u4(0), u4(4), u1(8), "main",
            u1(0x22), id(200), u4(0), u4(3), id(64), [168, 0, 184].map(id),
            u1(8), id(128), u4(1), u4(1), u1(3), id(176), u4(1), u4(0), u1(2), id(168), u4(1), u4(0),
            u1(1), id(160), id(1), u1(4), id(136), u4(1), u1(5), id(8), u1(6), id(128), u4(1), u1(7), id(184),
            u1(0xff), id(144)),
        record(0x2c));
}

// A line of each kind.
function recordings() {
    const text = ["gari heap recording,4", "run,Serial,Main,1024,8", "part,0,eden,0,512,64,0,0", "holes,09",
        "threshold,15", "object,1,Node,a,24,0,eden,0,strong", "edge,1,1,next,strong", "root,1,frame,main,node",
        "census,1", "mark,1", "unmark,1", "move,1,copy,512,old,1", "clear,1", "count,1,2", "free,1",
        "objects-end,many", "event,pause,1,2,Young,Test,3,4,5,\u00e9", "end,exit", ""].join("\n").replaceAll(",", "\t");
    const steps = ["gari step recording,1", "run,Main,1", "method,8,Main,f,int Main.f(),,Main.java,2", "call,1,main",
        "bytecode,0,3,0,aload_0", "object,1,Node,", "locals,0,this,#1", "stack,2,null", "fields,1,next,#1", "shown,1",
        "step,8,0,1", "catch,1,1", "unwind,1,1", "stop,threw", "compiled,8,1,method,64", "translated,8",
        "listing,folded", "row,move,8:0", "end,exit", ""].join("\n").replaceAll(",", "\t");
    return [text, text.replaceAll("\n", "\r\n").replace("exit", "limit"), steps];
}

const seeds = {
    class_file: classFiles(), options: commandLines(), gc_log: gcLogs(), hprof: [4, 8].map(heapDump),
    recording: recordings(),
};
fs.rmSync(folder, {recursive: true, force: true});
for (const [target, inputs] of Object.entries(seeds)) {
    fs.mkdirSync(path.join(folder, target), {recursive: true});
    inputs.forEach((input, i) => fs.writeFileSync(path.join(folder, target, `${i}`), input));
}
