// The script's half of app/charts/budget_table.py.
/** @import { BudgetRow, LessonBudgets, Shown, Ui } from "../types.d.ts" */
import { make, one, renew } from "../runtime/dom.js";

/**
 * The lesson's rows, and the chosen schedule's where it is another.
 * @param {HTMLElement} figure
 * @param {Pick<Ui, "text">} ui
 * @param {Pick<Shown, "described" | "name" | "tint">} state
 * @param {BudgetRow} chosenRow
 * @param {LessonBudgets} lesson
 */
export function drawBudget(figure, { text }, { described, name, tint }, chosenRow, lesson) {
  const rows = Object.entries({ ...lesson.rows, [described.id]: chosenRow }).map(
    ([id, { counts, shares, trained }]) => {
      const chosen = id === described.id;
      const label = (chosen ? name : text(`schedule.${id}`)) +
        (trained ? "" : ` · ${text("budget_table.path")}`);
      const head = make("th", { scope: "row" }, label, budgetBar(counts));
      head.style.color = `var(--${chosen ? tint : id})`;
      const cells = shares.map(([level, share]) => {
        const cell = make("td", {}, `${share}%`);
        cell.dataset.share = `${id}:${level}`;
        return cell;
      });
      return make("tr", { className: chosen ? "chosen" : "" }, head, ...cells);
    },
  );
  renew(one(figure, ".budget tbody"), rows);
}

/** @param {Record<string, number>} counts of steps, by regime */
export function budgetBar(counts) {
  const parts = Object.entries(counts).filter(([, count]) => count).map(([regime, count]) => {
    const part = make("span", {}, String(count));
    part.style.cssText = `flex: ${count}; background: var(--${regime})`;
    return part;
  });
  return make("div", { className: "bar", ariaHidden: "true" }, ...parts);
}
