import { drawBudget } from "../core/budget-table.js";
import { showFill } from "../core/controls.js";
import { acceptFiles } from "../core/files.js";
import { drawCurve, drawNodes } from "../core/snr-chart.js";
import { write } from "../core/texts.js";
import { defineView } from "../core/views.js";

// By form, so that what was read last outlives a change of language or theme.
const lastFiles = new WeakMap();

const base64 = (blob) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener("load", () => resolve(reader.result.split("base64,")[1] ?? ""));
    reader.addEventListener("error", reject);
    reader.readAsDataURL(blob);
  });

/** Sends a dropped, chosen or pasted file to Python, and again whenever an option changes. */
function attachReading(ui, limit) {
  const { form, find, host, text, signal } = ui;
  const { kind, tokens, flow_grid, show } = form.elements;

  async function refusalOf(file) {
    if (file.size > limit()) return text("too_large", { name: file.name, limit: limit() / 1e6 });
    const content = await base64(file).catch(() => null);
    if (content === null) return text("unreadable", { name: file.name });
    const options = { kind: kind.value || null, tokens: Number(tokens.value), flow_grid: flow_grid.value };
    const refusal = await host.ask({ load: { content, name: file.name, options } }).catch(() => undefined);
    return refusal === undefined ? text("server_lost") : refusal?.[form.closest("[lang]").lang];
  }

  async function send(file) {
    if (!file) return;
    lastFiles.set(form, file);
    const refusal = await refusalOf(file);
    write(find(".problem"), refusal ?? "");
    ui.refresh();
  }

  const pasted = () =>
    find("textarea").value.trim() ? new File([find("textarea").value], text("pasted")) : null;
  acceptFiles(ui, send);
  show.addEventListener("click", () => send(pasted() ?? lastFiles.get(form)), { signal });
  for (const option of [kind, tokens, flow_grid]) {
    option.addEventListener("change", () => send(lastFiles.get(form)), { signal });
  }
}

/** The sliders of a named schedule's parameters, which spell a name such as "flow:shift=5". */
function attachKnobs({ form, store, signal }) {
  const knobs = [...form.querySelectorAll("[data-knob]")].map((row) => [row, row.querySelector("input")]);
  for (const [{ dataset }, moved] of knobs) {
    const spell = () => {
      const tuned = knobs.filter(
        ([row, input]) =>
          row.dataset.knob === dataset.knob && input.valueAsNumber !== Number(input.defaultValue),
      );
      const settings = tuned.map(([, input]) => `${input.name}=${input.value}`).join(",");
      store.set({ schedule: settings ? `${dataset.knob}:${settings}` : dataset.knob });
    };
    moved.addEventListener("input", spell, { signal });
  }
  return (schedule) => {
    const [name, settings = ""] = schedule.split(":");
    const values = new URLSearchParams(settings.replaceAll(",", "&"));
    for (const [row, input] of knobs) {
      row.hidden = row.dataset.knob !== name;
      if (row.hidden) continue;
      input.value = values.get(input.name) ?? input.defaultValue;
      showFill(input);
      write(row.lastElementChild, Number(values.get(input.name) ?? input.defaultValue));
    }
  };
}

function attachDownloads({ form, request, signal }) {
  const buttons = [...form.querySelectorAll("[data-download]")];
  for (const button of buttons) {
    const part = button.dataset.download;
    const download = async () => {
      const link = document.createElement("a");
      link.href = URL.createObjectURL(new Blob([(await request("csv")())[part]], { type: "text/csv" }));
      link.download = `${part}.csv`;
      link.click();
      URL.revokeObjectURL(link.href);
    };
    button.addEventListener("click", download, { signal });
  }
  return (has) => {
    for (const button of buttons) button.hidden = !(has[button.dataset.download] && request("csv"));
  };
}

defineView("inspect", (ui) => {
  const { snr: chart } = ui.plots;
  const showKnobs = attachKnobs(ui);
  const showDownloads = attachDownloads(ui);
  let maxBytes = 0;
  if (ui.host.ask) attachReading(ui, () => maxBytes);
  for (const part of ui.form.querySelectorAll(".live")) part.hidden = !ui.host.ask;
  ui.find("[type=number][data-field]").readOnly = !ui.host.ask;
  write(ui.find(".footnote"), ui.text(ui.host.ask ? "footnote" : "no_server"));

  return (state, { lesson, overview, grid }, changed) => {
    showKnobs(state.schedule);
    for (const name of ["kind", "tokens", "flow_grid"]) {
      ui.form.elements[name].parentElement.hidden =
        !ui.find(".problem").textContent && !overview.options.includes(name);
    }
    maxBytes = lesson.max_bytes;
    if (changed("overview")) {
      drawCurve(chart, overview.curve, state);
      drawBudget(ui, lesson.rows, overview.row, state);
      ui.find(".steps").hidden = !overview.takes_steps;
    }
    drawNodes(chart, grid.nodes);
    showDownloads({ training: overview.row.trained, sampling: grid.calls });
    const { first, last, ends_of } = grid;
    for (const end of ["first", "last"]) ui.rename(end, ui.text(`${ends_of}.${end}`));
    ui.readouts({ crossing: overview.crossing ?? ui.text("never"), first, last, calls: grid.calls ?? "—" });
    const findings = grid.findings[state.lang];
    const subject = state.schedule === "file" ? `${state.file} (${overview.kind})` : state.name;
    write(ui.find(".findings b"), ui.text(findings.length ? "findings" : "no_findings", { subject }));
    const items = findings.map((textContent) => Object.assign(document.createElement("li"), { textContent }));
    ui.find(".findings ul").replaceChildren(...items);
  };
});
