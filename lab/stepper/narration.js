// The sentence for each step. It says what the bytecode is about to do, with the values that it really met and made:
// those that it pops are in its frame's state, and those that it pushes are in that frame's next one.
/* exported narrate, thingName */
"use strict";

/** @type {Record<string, string>} */
const RESULT_NOUNS = {add: "their sum", sub: "their difference", mul: "their product", div: "their quotient",
    rem: "the remainder", neg: "its negation", and: "their bitwise and", or: "their bitwise or",
    xor: "their exclusive or", cmp: "the sign of their comparison", cmpl: "the sign of their comparison",
    cmpg: "the sign of their comparison", shl: "the first shifted left by the second",
    shr: "the first shifted right by the second", ushr: "the first shifted right without its sign by the second",
    "2b": "its conversion to byte", "2c": "its conversion to char", "2s": "its conversion to short",
    "2i": "its conversion to int", "2l": "its conversion to long", "2f": "its conversion to float",
    "2d": "its conversion to double"};
/** @type {Record<string, string>} */
const TEST_SIGNS = {eq: "==", ne: "!=", lt: "<", ge: ">=", gt: ">", le: "<=", null: "==", nonnull: "!="};

/** @param {string[]} words */
const inProse = words =>
    (words.length < 2 ? words.join("") : `${words.slice(0, -1).join(", ")} and ${words.slice(-1)}`);

/** @param {Thing} thing */
const thingName = ({type}) => type.replace(/.*\.|\/0x\w+$/g, "");

/**
 * @param {Execution} execution
 * @param {string} value
 * @param {number} index The step at which it is looked at, since a string has no text until its constructor has run.
 * @param {boolean} byIdentity Two strings may have one text, and only their numbers then tell them apart.
 */
function valueWords({things}, value, index, byIdentity) {
    const thing = things.get(value);
    if (!thing) return value;
    if (!thing.label || thing.labelledAt > index) return `${thingName(thing)} ${value}`;
    return byIdentity ? `${thing.label} ${value}` : thing.label;
}

/** @param {string} mnemonic Of a call. */
const takesReceiver = mnemonic => mnemonic !== "invokestatic" && mnemonic !== "invokedynamic";

/**
 * @param {string} mnemonic
 * @param {string} member
 * @param {string[]} popped
 */
function callWords(mnemonic, member, popped) {
    const hasReceiver = takesReceiver(mnemonic), values = popped.slice(hasReceiver ? 1 : 0);
    return `calls ${mnemonic === "invokedynamic" ? "the call site " : ""}${member}` +
        `${hasReceiver ? ` on ${popped[0]}` : ""}${values.length > 0 ? ` with ${inProse(values)}` : ""}`;
}

/**
 * What follows the mnemonic, for a bytecode that has completed.
 * @param {FrameState} frame
 * @param {FrameState} after
 * @param {string[]} popped
 * @param {string[]} pushed
 */
function effectWords({bytecode, locals, method}, after, popped, pushed) {
    const [mnemonic, operand, amount] = bytecode.text.split(/,? /), [first, second, third] = popped;
    const member = bytecode.text.replace(/^.*? \/\/ /, ""), field = member.replace(/.*\./, "");
    const slot = Number(operand || mnemonic.slice(-1));
    const localIn = (/** @type {Local[]} */ all) => all.find(local => local.slot === slot) || {name: "", value: ""};
    const variable = localIn(after.locals).name || localIn(locals).name || `slot ${slot}`;
    const test = /^if(?:_.cmp)?(\w+)$/.exec(mnemonic);
    if (test) {
        const claim = `${first} ${TEST_SIGNS[test[1]]} ${second || (/null/.test(mnemonic) ? "null" : 0)}`;
        const offsets = [...method.bytecodes.keys()], next = offsets[offsets.indexOf(bytecode.bci) + 1];
        if (next === Number(operand)) return `tests ${claim}, and goes on at ${next} either way`;
        return after.bytecode.bci === next ? `finds that ${claim} is false, and does not jump`
            : `finds that ${claim} is true, and jumps to ${operand}`;
    }
    if (/^.cmp[lg]/.test(mnemonic) && popped.includes("NaN"))
        return `pops ${inProse(popped)}, which have no order, and so pushes ${pushed}`;
    /** @type {[RegExp, string][]} */
    const forms = [
        [/const|ipush|^ldc/, `pushes the constant ${pushed}`],
        [/^.load/, `pushes ${pushed}, the value of ${variable}`],
        [/^.store/, `pops ${first} into ${variable}`],
        [/^iinc/, `adds ${amount} to ${variable}, which becomes ${localIn(after.locals).value}`],
        [/^.aload/, `pushes ${pushed}, the element ${second} of ${first}`],
        [/^.astore/, `stores ${third} as the element ${second} of ${first}`],
        [/^arraylength/, `pushes ${pushed}, the length of ${first}`],
        [/^getfield/, `pushes ${pushed}, the field ${field} of ${first}`],
        [/^putfield/, `stores ${second} in the field ${field} of ${first}`],
        [/^getstatic/, `pushes ${pushed}, the static field ${member}`],
        [/^putstatic/, `stores ${first} in the static field ${member}`],
        [/^new$/, `allocates and pushes ${pushed}, whose constructor has yet to run`],
        [/newarray/, `allocates and pushes ${pushed}`],
        [/^dup2?$/, `pushes a copy of ${inProse(popped)}`],
        [/^goto/, `jumps to ${after.bytecode.bci}`],
        [/switch/, `pops ${first}, and jumps to ${after.bytecode.bci}`],
        [/^checkcast/, `lets ${first} pass as ${member}`],
        [/^instanceof/, `pushes ${pushed}, since ${first} is ${pushed[0] === "1" ? "an" : "no"} instance of ${member}`],
        [/^monitorenter/, `locks ${first}`],
        [/^monitorexit/, `unlocks ${first}`],
        [/^nop/, "does nothing"],
    ];
    const form = forms.find(([pattern]) => pattern.test(mnemonic)), noun = RESULT_NOUNS[mnemonic.slice(1)];
    if (form) return form[1];
    if (pushed.length === 0) return `discards ${inProse(popped)}`;
    return `pops ${inProse(popped)}, and pushes ${noun ? `${noun}, ` : ""}${inProse(pushed)}`;
}

/**
 * @param {Execution} execution
 * @param {number} index
 */
function narrate(execution, index) {
    const {kind, frame, exception} = execution.steps[index], next = execution.steps[index + 1];
    const {method, bytecode, stack, after, thrown} = frame, [mnemonic] = bytecode.text.split(" ");
    const words = (/** @type {string} */ value, at = index) =>
        valueWords(execution, value, at, mnemonic.startsWith("if_acmp"));
    if (kind === "unwind")
        return `${method.title} has no handler for ${words(exception || "")}, so its frame is dropped.`;
    if (kind === "catch") {
        return `${method.title} has a handler for ${words(exception || "")}` +
            `${next ? `, at ${next.frame.bytecode.bci}` : ""}. The exception replaces all on its operand stack.`;
    }

    const member = bytecode.text.replace(/^.*? \/\/ /, "");
    const kept = stack.length - bytecode.pops, popped = stack.slice(kept).map(value => words(value));
    const pushed = after ? after.stack.slice(kept).map(value => words(value, after.index)) : [];
    const isCall = mnemonic.startsWith("invoke"), call = `${mnemonic} ${callWords(mnemonic, member, popped)}`;
    const entered = next && next.frame.caller === frame ? next.frame : null;
    const isDirect = entered && isCall && entered.unrecorded.length === 0 && member.endsWith(`.${entered.method.name}`);
    if (entered && isDirect) {
        const target = entered.method.title === member ? "It" : entered.method.title;
        return `${call}. ${target} runs in a new frame.`;
    }
    const detour = entered ? ` On the way, ${entered.method.title} runs.` : "";
    if (thrown) {
        const name = words(thrown);
        if (isCall && takesReceiver(mnemonic) && popped[0] === "null")
            return `${mnemonic} cannot call ${member} on null, and throws ${name}.${detour}`;
        if (isCall) return `${call}, which ends with ${name}.${detour}`;
        const meets = popped.length > 0 && inProse(popped) !== name ? ` meets ${inProse(popped)}, and` : "";
        return `${mnemonic}${meets} throws ${name}.${detour}`;
    }
    if (mnemonic.endsWith("return")) {
        return `${mnemonic} drops the frame of ${method.title}${popped.length > 0 ? `, and returns ${popped}` : ""}.`;
    }
    if (isCall && after) {
        return `${call}${pushed.length > 0 ? `, and pushes the result, ${pushed}` : ""}.` +
            `${detour || " The steps inside are not recorded."}`;
    }
    if (after) return `${mnemonic} ${effectWords(frame, after, popped, pushed)}.${detour}`;
    return `${isCall ? call : `${mnemonic} is next`}.${detour || " The recording ends here."}`;
}
