// Starts a headless Chromium or Firefox, and speaks WebDriver BiDi (https://w3c.github.io/webdriver-bidi/) to it.
// CHROMEDRIVER, CHROMIUM and FIREFOX name the programs if they are not Debian's.
"use strict";
const {spawn} = require("child_process");
const fs = require("fs");
const os = require("os");
const path = require("path");
// Only Debian's own Node.js would find it by its name.
const WebSocket = require("/usr/share/nodejs/ws");

const TIME_LIMIT = 120e3; // For each answer.

// Each gives the command that starts it, how that tells its port, and the capabilities to ask for.
const LAUNCHERS = {
    Chromium(profile) {
        // The sandbox cannot start as root or in most containers, and the browser opens only pages that gari wrote.
        const args = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-quic", "--disable-component-update",
            "--hide-scrollbars", `--user-data-dir=${profile}`];
        return {
            command: [process.env.CHROMEDRIVER || "chromedriver", "--port=0"],
            port: /successfully on port (\d+)/,
            capabilities: {"goog:chromeOptions": {args, binary: process.env.CHROMIUM}},
        };
    },
    Firefox(profile, {dark, touch}) {
        const COARSE = 1, FINE_AND_HOVERS = 6;
        const preferences = {
            "layout.css.prefers-color-scheme.content-override": dark ? 0 : 1,
            "ui.primaryPointerCapabilities": touch ? COARSE : FINE_AND_HOVERS,
            "ui.allPointerCapabilities": touch ? COARSE : FINE_AND_HOVERS,
            "dom.w3c_touch_events.enabled": touch ? 1 : 0,
            "ui.useOverlayScrollbars": 1,
            // Each process and each background service would cost seconds.
            "dom.ipc.processPrelaunch.enabled": false,
            "browser.newtab.preload": false,
            "browser.newtabpage.enabled": false,
            "fission.autostart": false,
            "accessibility.force_disabled": 1,
            // It needs no network.
            "network.dns.disabled": true,
            "network.proxy.type": 0,
        };
        const lines = Object.entries(preferences).map(([name, value]) => `user_pref("${name}", ${value});\n`);
        fs.writeFileSync(path.join(profile, "user.js"), lines.join(""));
        const flags = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"];
        return {command: [process.env.FIREFOX || "firefox-esr", ...flags], port: /listening on ws:.*:(\d+)\s/};
    },
};

class Session {
    // `looks` are the `dark` and `touch` that Firefox takes only as it starts.
    constructor(browser, looks) {
        Object.assign(this, {browser, lastId: 0, waiting: new Set(), answers: new Map(), listeners: []});
        this.profile = fs.mkdtempSync(path.join(os.tmpdir(), "gari-browser-"));
        this.launcher = LAUNCHERS[browser](this.profile, looks);
        const [program, ...args] = this.launcher.command;
        const env = {...process.env, HOME: this.profile, TMPDIR: this.profile};
        // It leads a group of processes, so that all of them can be ended at once.
        this.child = spawn(program, args, {env, detached: true, stdio: ["ignore", "pipe", "pipe"]});
        this.ended = new Promise(resolve => this.child.on("exit", resolve).on("error", resolve));
        this.ended.then(reason => this.giveUp(`${program} has ended (${reason}); \`make setup\` installs it`));
        this.kill = () => {
            try {
                process.kill(-this.child.pid, "SIGKILL");
            } catch (error) { /* None is left. */ }
        };
        process.on("exit", this.kill);
    }

    giveUp(reason) {
        this.failure = this.failure || new Error(`${this.browser}: ${reason}`);
        this.waiting.forEach(reject => reject(this.failure));
    }

    // A promise that also fails if the browser ends or hangs.
    expect(what, start) {
        return new Promise((resolve, reject) => {
            if (this.failure) throw this.failure;
            const timer = setTimeout(() => this.giveUp(`no answer to ${what}`), TIME_LIMIT);
            const settle = how => value => {
                clearTimeout(timer);
                this.waiting.delete(fail);
                how(value);
            };
            const fail = settle(reject);
            this.waiting.add(fail);
            start(settle(resolve), fail);
        });
    }

    async connect() {
        let printed = "";
        const port = await this.expect("its start", resolve => [this.child.stdout, this.child.stderr].forEach(stream =>
            stream.on("data", text => {
                const found = this.launcher.port.exec(printed += text);
                if (found) resolve(found[1]);
            })));
        this.socket = new WebSocket(`ws://127.0.0.1:${port}/session`);
        this.socket.on("error", error => this.giveUp(error.message)).on("message", text => {
            const message = JSON.parse(text);
            if (message.id) this.answers.get(message.id)(message);
            else this.listeners.forEach(listener => listener(message));
        });
        await this.expect("the connection", resolve => this.socket.on("open", resolve));
        await this.send("session.new", {capabilities: {alwaysMatch: this.launcher.capabilities || {}}});
        return this;
    }

    send(method, params) {
        const id = ++this.lastId;
        return this.expect(method, (resolve, reject) => {
            this.answers.set(id, ({result, error, message}) =>
                (error ? reject(new Error(`${this.browser}: ${method}: ${message}`)) : resolve(result)));
            this.socket.send(JSON.stringify({id, method, params}));
        });
    }

    // A tab in the background is not painted.
    async bringToFront(context) {
        if (this.front === context) return;
        this.front = context;
        await this.send("browsingContext.activate", {context});
    }

    async close() {
        this.kill();
        process.off("exit", this.kill);
        await this.ended;
        fs.rmSync(this.profile, {recursive: true, force: true, maxRetries: 10});
    }
}

// A group of its own does not get the terminal's signals.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => process.exit(1));

module.exports = {BROWSERS: Object.keys(LAUNCHERS), Session};
