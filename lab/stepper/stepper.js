// The page of a step recording. A chapter is a visit to a source line.
/* global byId, codeView, drawMemory, drawWires, narrate, pageData, Player, readExecution, STAGES */
"use strict";

/** @param {Execution} execution */
function endingWords({stop, ending, steps}) {
    const count = steps.filter(({kind}) => kind === "step").length;
    if (steps.length === 0) return "The recording is damaged: none of its steps belongs to a method.";
    if (stop === "steps")
        return `The recording stopped after ${count} bytecodes (-XX:RecordStepsLimit), and the call went on.`;
    if (stop === "size") return "The recording stopped at its size limit, and the call went on.";
    if (ending !== "exit") return "The recording is cut short, and plays up to the cut.";
    return stop ? "" : "The program ended during the call.";
}

/**
 * The nearest step in that direction that is not inside a call of the present frame.
 * @param {ExecutionStep[]} steps
 * @param {number} position
 * @param {1|-1} direction
 */
function stepOver(steps, position, direction) {
    let index = position + direction;
    while (steps[index] && steps[index].frame.depth > steps[position].frame.depth) index += direction;
    return index;
}

function startStepper() {
    const execution = readExecution(/** @type {ExecutionData} */ (pageData())), {steps} = execution;
    byId("notice").textContent = endingWords(execution);
    byId("notice").hidden = !byId("notice").textContent;
    if (steps.length === 0) return;
    const {method} = steps[0].frame, code = codeView(execution);
    byId("heading").textContent = method.description;
    byId("subject").textContent = "Its first call, recorded by gari";
    document.title = `${method.title}: stepper`;

    const played = steps.map(({kind, frame}, index) => {
        const {line, bci} = frame.bytecode, previous = index > 0 ? steps[index - 1].frame : null;
        const goesOn = previous === frame.before && previous.bytecode.line === line && previous.bytecode.bci < bci;
        return {
            title: `${frame.method.title}, ${line ? `line ${line}, ` : ""}offset ${bci}`,
            chapter: kind === "step" && !goesOn ? String(line || bci) : "",
            get sentence() { return narrate(execution, index); },
        };
    });
    const show = (/** @type {number} */ index) => {
        code.show(steps[index].frame);
        drawMemory(steps[index], steps[index - 1]);
    };
    const player = new Player({step: {steps: played, show, millisPerStep: 1600}}, "source line");
    for (const stage of STAGES) byId(`show-${stage}`).onclick = () => code.showStage(stage);
    addEventListener("resize", drawWires);
    player.start({
        v: () => code.showStage(),
        o: isBackwards => player.seek(stepOver(steps, player.position, isBackwards ? -1 : 1)),
    });
}

startStepper();
