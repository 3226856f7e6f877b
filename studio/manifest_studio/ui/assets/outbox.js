// All that a person does waits here, in order, until the studio has replied. See commands.py.
//
// A command is "typing" until its writer pauses, "held" if it is a name that is not finished, then
// "ready", "sent", and at last gone or "refused".
const PATIENCE_MS = 3000; // after this, a batch counts as lost unless the studio is still at work

export const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

class Outbox extends EventTarget {
  commands = [];
  drawing = null; // the last whole drawing of the page
  #transport = null;
  #batch = 0;
  #awaitedSince = null;
  #number = 0;

  get isAwaiting() {
    return this.#awaitedSince !== null;
  }

  get isOverdue() {
    return this.isAwaiting && performance.now() - this.#awaitedSince > PATIENCE_MS;
  }

  /** Tells whether all that can be sent has had its reply. */
  get isIdle() {
    return !this.isAwaiting && !this.#inState("typing", "ready", "sent").length;
  }

  connect(transport) {
    this.#transport = transport;
    if (!this.#batch) this.send(); // the studio draws nothing until it has heard from here
  }

  awaitsReply(control) {
    return this.#inState("ready", "sent").some(({ target }) => control && target.control === control);
  }

  latestFor(key) {
    return this.commands.findLast((command) => command.key === key);
  }

  /** A field's new value takes the place of its last one, unless something was done in between. */
  enter(entry, state) {
    const last = this.commands.at(-1);
    const isReplaced = (old) =>
      old.key === entry.key && (old === last || ["held", "refused"].includes(old.state));
    const isDue = state === "typing" && last?.key === entry.key && last.state === "ready";
    this.commands = this.commands.filter((old) => !isReplaced(old));
    this.#add(entry, isDue ? "ready" : state);
  }

  /** A press that repeats one which still awaits its reply is the same action. */
  press(control, value, about) {
    const last = this.commands.at(-1);
    const what = JSON.stringify([control, value]);
    if (last?.what === what && last.state !== "refused") return;
    // The button may send what a box holds, and must not send an older text than the box shows.
    for (const entry of this.#inState("refused")) if (entry.target.box) this.enter(entry, "ready");
    this.#add({ what, target: { control }, value, about }, "ready");
    this.finish();
  }

  /** Sends what is being typed, and with `held` a name too. */
  finish(states = ["typing", "held"]) {
    for (const command of this.#inState(...states)) command.state = "ready";
    this.#sendWhenFree();
  }

  /** Takes over commands that another tab, or this one before a reload, had no reply to. */
  adopt(commands) {
    this.commands.unshift(...commands.map((command) => ({ ...command, state: "ready" })));
    this.#sendWhenFree();
  }

  retry(command) {
    this.enter(command, "ready");
    this.finish();
  }

  discard(command) {
    this.commands = this.commands.filter((other) => other !== command);
    this.send(); // or Streamlit would offer it again after a restart
  }

  /** Sends a batch even if it is empty, for the redraw that it brings. */
  send() {
    const due = this.#inState("ready", "sent");
    for (const command of due) {
      command.state = "sent";
      command.drawing ??= this.drawing; // pressed during the very first drawing
    }
    this.#transport({ number: ++this.#batch, commands: due });
    this.awaitDrawing();
  }

  awaitDrawing() {
    this.#awaitedSince = performance.now();
    this.#announce();
  }

  receive({ drawing, batch, replies }) {
    this.drawing = drawing;
    if (batch === this.#batch) this.#awaitedSince = null;
    for (const command of this.#inState("sent")) {
      const reply = replies[command.id];
      if (reply) this.#settle(command, reply);
    }
    this.#sendWhenFree();
  }

  #settle(command, reply) {
    const isOvertaken = command.key && this.latestFor(command.key) !== command;
    if (reply.problem && !isOvertaken) {
      Object.assign(command, { state: "refused", problem: reply.problem });
    } else {
      this.commands.splice(this.commands.indexOf(command), 1);
      this.dispatchEvent(new CustomEvent("applied", { detail: { ...command, ...reply } }));
    }
  }

  #add(command, state) {
    // From the clock, so that it still rises when a run goes on after a reload.
    this.#number = Math.max(this.#number + 1, (command.number ?? 0) + 1, Date.now());
    const stamp = { id: newId(), number: this.#number, drawing: this.drawing };
    this.commands.push({ ...command, ...stamp, state, problem: null });
    this.#announce();
  }

  // One batch at a time, because each makes Streamlit abandon the drawing in progress.
  #sendWhenFree() {
    if (!this.isAwaiting && this.#inState("ready").length) this.send();
    else this.#announce();
  }

  #inState(...states) {
    return this.commands.filter((command) => states.includes(command.state));
  }

  #announce() {
    this.dispatchEvent(new Event("change"));
  }
}

export const outbox = new Outbox();
