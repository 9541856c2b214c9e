// Builds a method's text from two menus and their parameters. The text is what is sent, and can be typed as well.

import { api } from "./api.js";

const form = document.getElementById("one-method");
const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};

function control(schema) {
  const { type, enum: options, minimum, maximum } = schema.anyOf?.[0] ?? schema;
  if (type === "boolean") return make("input", { type: "checkbox", defaultChecked: schema.default });
  if (options) return make("select", {}, ...options.map((option) => new Option(option, option, false, option === schema.default)));
  if (type === "string") return make("input", { value: schema.default ?? "" });
  const bounds = { min: minimum ?? "", max: maximum ?? "", step: type === "integer" ? 1 : "any" };
  return make("input", { type: "number", value: schema.default ?? "", placeholder: "auto", ...bounds });
}

class Picker {
  constructor(kind, stages, models, chosen) {
    const root = document.getElementById(kind);
    [this.menu, this.panel] = [root.querySelector("select"), root.lastElementChild];
    const mine = stages.filter((stage) => stage.kind === kind);
    this.options = [
      ...mine.filter((stage) => stage.ready).map((stage) => ({ stage, text: stage.name })),
      ...mine.flatMap((stage) =>
        models
          .filter((model) => model.stage === stage.name)
          .map((model) => ({ stage, text: `${stage.name}, ${model.reference} (${model.dataset})`, weights: model.reference })),
      ),
      ...(kind === "refine" ? [{ text: "none" }] : []),
    ];
    this.menu.append(...this.options.map(({ text }) => new Option(text, text, false, text === chosen)));
    this.menu.addEventListener("input", () => this.showParameters());
    this.showParameters();
  }

  get chosen() {
    return this.options[this.menu.selectedIndex];
  }

  showParameters() {
    const { stage } = this.chosen;
    const schemas = Object.entries(stage?.parameters ?? {}).filter(([name]) => name !== "weights");
    this.parameters = schemas.map(([name, schema]) => ({ name, schema, input: control(schema) }));
    const rows = this.parameters.map(({ name, schema, input }) =>
      make("label", { className: "parameter", title: schema.description ?? "" }, make("code", {}, name), input),
    );
    this.panel.replaceChildren(make("small", {}, stage?.summary ?? "The coarse answer is scored as it is."), ...rows);
  }

  get text() {
    const { stage, weights } = this.chosen;
    const changed = this.parameters
      .map(({ name, schema, input }) => [name, String(input.type === "checkbox" ? input.checked : input.value), schema])
      .filter(([, value, schema]) => value !== "" && value !== String(schema.default))
      .map(([name, value]) => `${name}=${/^[\w.-]+$/.test(value) ? value : JSON.stringify(value)}`);
    if (weights) changed.unshift(`weights="${weights}"`);
    return stage && stage.name + (changed.length ? `(${changed.join(", ")})` : "");
  }

  get sweepable() {
    return this.parameters.filter(({ input }) => input.type === "number").map(({ name }) => `${this.chosen.stage.name}.${name}`);
  }
}

async function start() {
  const { models, default: method } = JSON.parse(document.getElementById("picker").textContent);
  const { stages } = await api("GET", "/api/methods/");
  const pickers = ["coarse", "refine"].map((kind, index) => new Picker(kind, stages, models, method.split("+")[index]));
  const offerSweeps = () => {
    const names = pickers.flatMap((picker) => picker.sweepable);
    form.parameter.replaceChildren(new Option("none", ""), ...names.map((name) => new Option(name, name, false, name === form.parameter.value)));
  };
  offerSweeps();
  form.querySelector(".stages").addEventListener("input", () => {
    form.methods.value = pickers.map((picker) => picker.text).filter(Boolean).join("+");
    offerSweeps();
  });
}

if (form) start();
