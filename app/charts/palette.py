"""Every colour, light and dark. The style sheet and the charts both take them from here."""

THEMES = ("light", "dark")

PALETTE = {
    "paper": ("#ffffff", "#16181d"),
    "card": ("#f4f5f8", "#21242c"),
    "grid": ("#e9ecf1", "#272b34"),
    "line": ("#cdd2db", "#434a57"),
    "muted": ("#565e6b", "#a6aebb"),
    "ink": ("#1c2026", "#e9ebef"),
    # A schedule without a colour of its own takes "other", and those compared with it the next three.
    "linear": ("#1f5fe8", "#7aa7ff"),
    "cosine": ("#08786d", "#3ccfbf"),
    "quadratic": ("#8e2fe0", "#cf9bff"),
    "other": ("#b83d0a", "#ff9d66"),
    "other-2": ("#b3206e", "#ff8fc2"),
    "other-3": ("#5c6b00", "#c3d152"),
    "other-4": ("#0b6a93", "#6fd0f7"),
    "signal": ("#4cc08f", "#4cc08e"),
    "noise": ("#f0d04f", "#e0c454"),
    "faint": ("#f5a453", "#ec9f52"),
    "pure": ("#f07f7f", "#ec8080"),
    "signal-band": ("#ebf9f2", "#16261f"),
    "noise-band": ("#fefbe6", "#272515"),
    "faint-band": ("#fef1e0", "#2c2216"),
    "pure-band": ("#fde9e9", "#2e1b1e"),
    "cluster-0": ("#2f6fe4", "#6ba1ff"),
    "cluster-1": ("#e9a400", "#ffc53d"),
    "cluster-2": ("#ec5336", "#ff7d64"),
    "cluster-3": ("#14a89a", "#4ad6c7"),
    "cluster-4": ("#9a55ee", "#bb8cff"),
    "cluster-5": ("#4aa632", "#78cf5c"),
    "cluster-6": ("#ec62a7", "#ff93c6"),
    "cluster-7": ("#4db4ee", "#9adbff"),
}


def css_variables() -> str:
    return ".ns{" + "".join(f"--{name}:light-dark({a},{b});" for name, (a, b) in PALETTE.items()) + "}"
