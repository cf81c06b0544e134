/** What Python has computed so far, by key, and the asking for the rest, one request at a time. */
export function createPieces(initial, fields, host, onArrival) {
  const known = new Map(Object.entries(initial));
  let asking = false;

  /** The keys of a view's tables by name, or null while its layout is missing. */
  function tableKeys(values, kind = "tables") {
    const tables = known.get(values.view)?.[kind];
    const key = (name) => [values.view, name, ...tables[name].map((field) => values[field])].join("/");
    return tables ? Object.keys(tables).map((name) => [name, key(name)]) : null;
  }

  const askFor = async (want) => JSON.parse(await host.ask({ want }));

  const needed = (values) => tableKeys(values)?.map(([, key]) => key) ?? [values.view];
  const missing = (keys) => [...new Set(keys)].filter((key) => !known.has(key));

  /** Every key of the view, those that fewer changes of a control lead to first. */
  function upcoming(values) {
    let states = [{ ...values, moves: 0 }];
    for (const field of new Set(Object.values(known.get(values.view)?.tables ?? {}).flat())) {
      const others = fields[field].options.filter((option) => option !== values[field]);
      states = states.flatMap((state) => [
        state,
        ...others.map((option) => ({ ...state, [field]: option, moves: state.moves + 1 })),
      ]);
    }
    return states.toSorted((a, b) => a.moves - b.moves).flatMap(needed);
  }

  return {
    layout: (view) => known.get(view),
    /** The tables for this state, or null while one is missing. */
    tables(values) {
      const entries = tableKeys(values)?.map(([name, key]) => [name, known.get(key)]);
      return entries?.every(([, table]) => table) ? Object.fromEntries(entries) : null;
    },
    /** A function that promises a table too large to send ahead, or null if it cannot be had. */
    request(values, name) {
      const key = Object.fromEntries(tableKeys(values, "on_request"))[name];
      if (known.has(key)) return async () => known.get(key);
      return host.ask ? async () => (await askFor([key]))[key] : null;
    },
    progress(values) {
      const keys = [values.view, ...needed(values)];
      return keys.filter((key) => known.has(key)).length / keys.length;
    },
    forget(schedule) {
      for (const key of known.keys()) if (key.split("/").includes(schedule)) known.delete(key);
    },
    /** Asks for what `values` needs, and with `ahead` goes on until the whole view is here. */
    async fetch(values, ahead) {
      if (asking || !host.ask) return;
      let want = missing(needed(values));
      if (!want.length && ahead) want = missing(upcoming(values));
      if (!want.length) return;
      asking = true;
      const answer = await askFor(want).catch(() => null);
      if (!answer) return; // the server is gone, so `asking` stays set
      for (const [key, piece] of Object.entries(answer)) known.set(key, piece);
      asking = false;
      onArrival();
    },
  };
}
