// What each sentence of the stepper claims, and how that is checked against -XX:TraceBytecodes of the same call.
"use strict";
const assert = require("assert").strict;

const VALUE = '("[^"]*"|[^ ,]+)';
const same = assert.deepEqual;
const top = ({stack}, count) => stack.slice(stack.length - count);
const list = text => (text ? text.split(/, | and /) : []);
const numberOf = text => Number(text.replace(/[Lfd]$/, ""));
const local = ({locals}, name) => locals[name.replace("slot ", "slot")];
const OPERATIONS = {"their sum": (a, b) => a + b, "their difference": (a, b) => a - b, "their product": (a, b) => a * b,
    "their quotient": (a, b) => a / b, "the remainder": (a, b) => a % b, "its negation": a => -a,
    "the sign of their comparison": (a, b) => Math.sign(a - b),
    "the first shifted left by the second": (a, b) => a << b, "its conversion to long": Math.trunc,
    "its conversion to double": a => a};
const TESTS = {"==": (a, b) => a === b, "!=": (a, b) => a !== b, "<": (a, b) => +a < +b, "<=": (a, b) => +a <= +b,
    ">": (a, b) => +a > +b, ">=": (a, b) => +a >= +b};

const pops = (now, after, popped, pushed) => {
    const kept = now.stack.slice(0, now.stack.length - popped.length);
    same([now.stack, after.stack], [[...kept, ...popped], [...kept, ...pushed]]);
};
const passes = ({now}, member, receiver, values) => {
    const all = [...(receiver ? [receiver] : []), ...list(values)];
    assert.ok(now.text.endsWith(` ${member}`));
    same(top(now, all.length), all);
    return all;
};
const CALL = "calls (?:the call site )?(\\S+?)(?: on V)?(?: with (.*?))?";

// A check gets the trace's line for the step, the next one, the next of the same method, and the objects that the page
// draws before and after the step. V stands for a value.
const CLAIMS = [
    ["pushes the constant V", ({now, after}, value) => pops(now, after, [], [value])],
    ["pushes V, the value of (.*)", ({now, after}, value, name) => {
        pops(now, after, [], [value]);
        same(local(now, name), value);
    }],
    ["pops V into (.*)", ({now, after}, value, name) => {
        pops(now, after, [value], []);
        same(local(after, name), value);
    }],
    ["adds V to (.*), which becomes V", ({now, after}, amount, name, value) =>
        same([String(+local(now, name) + +amount), local(after, name)], [value, value])],
    ["pushes V, the element V of V", ({now, after, fields}, value, index, array) => {
        pops(now, after, [array, index], [value]);
        same(fields[array][`[${index}]`], value);
    }],
    ["stores V as the element V of V", ({now, after, fieldsAfter}, value, index, array) => {
        pops(now, after, [array, index, value], []);
        same(fieldsAfter[array][`[${index}]`], value);
    }],
    ["pushes V, the length of V", ({now, after}, length, array) => {
        pops(now, after, [array], [length]);
        assert.ok(array.includes(`[${length}]`));
    }],
    ["pushes V, the field (\\w+) of V", ({now, after, fields}, value, field, object) => {
        pops(now, after, [object], [value]);
        same(fields[object][field], value);
    }],
    ["stores V in the field (\\w+) of V", ({now, after, fieldsAfter}, value, field, object) => {
        pops(now, after, [object, value], []);
        same(fieldsAfter[object][field], value);
    }],
    ["(pushes|stores) V(?:,| in) the static field (\\S+)", ({now, after}, verb, value, member) => {
        pops(now, after, verb === "stores" ? [value] : [], verb === "stores" ? [] : [value]);
        assert.ok(now.text.endsWith(` ${member}`));
    }],
    ["allocates and pushes V(?:, whose constructor has yet to run)?", ({after, fields}, object) =>
        same([top(after, 1), fields[object]], [[object], undefined])],
    ["pushes a copy of V", ({now, after}, value) => pops(now, after, [value], [value, value])],
    ["discards V", ({now, after}, value) => pops(now, after, [value], [])],
    ["jumps to V", ({next}, target) => same(next.bci, target)],
    ["pops V, and jumps to V", ({now, next}, key, target) => same([top(now, 1), next.bci], [[key], target])],
    ["finds that V (\\S+) V is (true|false), and (?:does not jump|jumps to V)",
        ({now, next}, a, sign, b, truth, target) => {
            pops(now, next, /cmp/.test(now.text) ? [a, b] : [a], []);
            same([String(TESTS[sign](a, b)), now.text.endsWith(` ${next.bci}`)], [truth, truth === "true"]);
            same(target, truth === "true" ? next.bci : undefined);
        }],
    ["lets V pass as (\\S+)", ({now, after}, value) => pops(now, after, [value], [value])],
    ["pushes 1, since V is an instance of String", ({now, after}, value) => pops(now, after, [value], ["1"])],
    ["(un)?locks V", ({now, after}, isExit, value) => {
        pops(now, after, [value], []);
        same(now.text, isExit ? "monitorexit" : "monitorenter");
    }],
    ["pops (.*?), and pushes (?:((?:the|its)[^,]*), )?V", ({now, after}, popped, noun, value) => {
        pops(now, after, list(popped), [value]);
        if (noun) same(OPERATIONS[noun](...list(popped).map(numberOf)), numberOf(value));
    }],
    [`${CALL}\\. It runs in a new frame`, (step, member, ...rest) => {
        same([step.next.method, step.next.bci], [member, "0"]);
        same(Object.values(step.next.locals), passes(step, member, ...rest));
    }],
    [`${CALL}, which ends with V`, (step, member, receiver, values, exception) => {
        passes(step, member, receiver, values);
        same(step.next.stack, [exception]);
    }],
    [`${CALL}(?:, and pushes the result, V)?(\\. The steps inside are not recorded)?`,
        (step, member, receiver, values, result, isSilent) => {
            pops(step.now, step.after, passes(step, member, receiver, values), result ? [result] : []);
            same(step.next === step.after, Boolean(isSilent));
        }],
    ["(?:meets (.*), and )?throws V", ({now, next}, values, exception) => {
        same(next.stack, [exception]);
        same(top(now, list(values).length || 1), values ? list(values) : [exception]);
    }],
    ["drops the frame of (\\S+?)(?:, and returns V)?", ({now}, method, value) =>
        same([now.method, now.stack], [method, value ? [value] : []])],
].map(([pattern, check]) => ({pattern: new RegExp(`^${pattern.replace(/\bV\b/g, VALUE)}\\.$`), check}));

// Returns the claim that the sentence makes. Its objects are written as the trace writes them.
function checkSentence(sentence, step) {
    const [, mnemonic, rest, detour] = /^(\S+) (.*?)(?: On the way, (\S+) runs\.)?$/.exec(sentence);
    same(mnemonic, step.now.text.split(" ")[0]);
    if (detour) same([step.next.method, step.next.bci], [detour, "0"]);
    const claim = CLAIMS.find(({pattern}) => pattern.test(rest));
    assert.ok(claim, "no check knows this sentence");
    claim.check(step, ...claim.pattern.exec(rest).slice(1));
    return claim;
}

module.exports = {CLAIMS, checkSentence};
