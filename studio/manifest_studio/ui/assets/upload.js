// Sends the chosen files to the studio, and then one command for them all. See upload_route.py.
import { element } from "./dom.js";
import { text } from "./language.js";
import { outbox } from "./outbox.js";

class Upload {
  #queue = Promise.resolve();
  #waiting = 0;

  constructor({ takesFolder }) {
    this.input = element("input", { type: "file", multiple: true, webkitdirectory: takesFolder });
    this.button = element("span", { className: "ms-upload-button" });
    this.hint = element("span", { className: "ms-quiet" });
    this.progress = element("progress", { hidden: true });
    this.problem = element("p", { className: "ms-note ms-error", role: "alert", hidden: true });
    const label = element("label", {}, this.input, this.button, this.hint, this.progress);
    this.root = element("div", { className: "ms-upload" }, label, this.problem);
    this.root.upload = this;
    this.input.onchange = () => {
      this.choose([...this.input.files]);
      this.input.value = ""; // or the same file could not be chosen again
    };
    label.ondragover = (event) => event.preventDefault();
    label.ondrop = (event) => {
      event.preventDefault();
      this.choose([...event.dataTransfer.files]);
    };
  }

  update(data) {
    this.data = data;
    this.button.textContent = data.label;
    this.hint.textContent = data.hint;
    this.progress.ariaLabel = text("sendingFiles");
    this.root.classList.toggle("ms-upload-area", Boolean(data.hint));
  }

  choose(files) {
    if (!files.length) return;
    this.#count(1);
    this.problem.hidden = true;
    this.#queue = this.#queue
      .then(() => this.#sendAll(files))
      .catch(({ message }) => Object.assign(this.problem, { textContent: message, hidden: false }))
      .finally(() => this.#count(-1));
  }

  #count(step) {
    this.#waiting += step;
    this.root.ariaBusy = this.#waiting ? "true" : null;
    this.progress.hidden = !this.#waiting;
  }

  async #sendAll(files) {
    const { key, mostMegabytes } = this.data;
    const large = files.find(({ size }) => size > mostMegabytes * 1e6);
    if (large) throw new Error(text("tooLarge", { name: large.name, megabytes: mostMegabytes }));
    Object.assign(this.progress, { value: 0, max: files.reduce((sum, { size }) => sum + size, 1) });
    const sent = [];
    for (const file of files) sent.push([await this.#send(file), file.webkitRelativePath || file.name]);
    const names = files.slice(0, 3).map(({ name }) => name).join(", ");
    outbox.press(key, sent, text("addingFiles", { names }));
  }

  // Not fetch, which says nothing of how far an upload has come.
  #send(file) {
    const [request, before] = [new XMLHttpRequest(), this.progress.value];
    return new Promise((resolve, reject) => {
      const fail = (cause) => reject(new Error(text("notAdded", { name: file.name, cause })));
      request.upload.onprogress = ({ loaded }) => (this.progress.value = before + loaded);
      request.onerror = () => fail(text("notSent"));
      request.onload = () => {
        const isOurs = request.getResponseHeader("Content-Type")?.startsWith("text/plain");
        if (request.status === 200 && isOurs) resolve(request.responseText);
        else if (isOurs) fail(request.responseText);
        else fail(text("proxyAnswered", { status: `${request.status} ${request.statusText}`.trim() }));
      };
      request.open("PUT", "upload");
      request.setRequestHeader("X-Page", this.data.token);
      request.send(file);
    });
  }
}

export function drawUpload({ data, parentElement }) {
  const upload = parentElement.querySelector(".ms-upload")?.upload ?? new Upload(data);
  upload.update(data);
  if (!upload.root.isConnected) parentElement.append(upload.root);
}
