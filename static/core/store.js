/** The page's copy of `State`. Listeners get what changed, and whether Python is where it came from. */
export function createStore(initial) {
  const values = { ...initial };
  const listeners = [];
  return {
    values,
    subscribe: (listener) => listeners.push(listener),
    set(wanted, fromPython = false) {
      const changes = Object.entries(wanted).filter(([field, value]) => values[field] !== value);
      if (!changes.length) return;
      Object.assign(values, wanted);
      for (const listener of listeners) listener(Object.fromEntries(changes), fromPython);
    },
  };
}

/** The nearest whole number of steps, without a tail of binary digits. */
export const snap = (value, step) => Number((Math.round(value / step) * step).toFixed(9));

export const nearestIndex = (options, value) =>
  options.reduce((best, each, i) => (Math.abs(each - value) < Math.abs(options[best] - value) ? i : best), 0);

/** Calls `action` at most once in `delay` ms, always after the last request. */
export function throttled(action, delay) {
  let timer = null;
  return () => {
    timer ??= setTimeout(() => {
      timer = null;
      action();
    }, delay);
  };
}
