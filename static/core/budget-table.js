function cell(row, tag, content) {
  const made = row.appendChild(document.createElement(tag));
  made.textContent = content;
  return made;
}

/** The lesson's rows, and the chosen schedule's where it is another. */
export function drawBudget(ui, lessonRows, chosenRow, { schedule: chosen, name }) {
  const rows = Object.entries({ ...lessonRows, [chosen]: chosenRow }).map(
    ([schedule, { counts, shares, trained }]) => {
      const row = document.createElement("tr");
      row.classList.toggle("chosen", schedule === chosen);
      const head = cell(row, "th", schedule === chosen ? name : ui.text(`schedule.${schedule}`));
      if (!trained) head.append(` · ${ui.text("budget_path")}`);
      head.scope = "row";
      head.style.color = ui.colour(schedule);
      const bar = cell(head, "div", "");
      bar.className = "bar";
      bar.ariaHidden = true;
      for (const [regime, count] of Object.entries(counts).filter(([, steps]) => steps)) {
        cell(bar, "span", count).style.cssText = `flex: ${count}; background: var(--${regime})`;
      }
      for (const [level, share] of shares)
        cell(row, "td", `${share}%`).dataset.share = `${schedule}:${level}`;
      return row;
    },
  );
  ui.find(".budget tbody").replaceChildren(...rows);
}
