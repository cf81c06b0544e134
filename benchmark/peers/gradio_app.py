"""The `snr` widget in Gradio."""

from typing import Any

import gradio as gr  # type: ignore[import-not-found]

from benchmark.peers import lesson, plotly_figures


def show(name: str, t: float) -> tuple[Any, Any, str]:
    return plotly_figures.cloud(name, t), plotly_figures.chart(name, t), lesson.summary(name, t)


start, end, value, step = lesson.SLIDER
names = list(lesson.CURVES)
cloud, chart, summary = show(names[0], value)
with gr.Blocks(analytics_enabled=False) as demo:
    picker = gr.Radio(names, value=names[0], label="schedule")
    with gr.Row():
        plots = [gr.Plot(cloud, show_label=False, scale=2), gr.Plot(chart, show_label=False, scale=3)]
    slider = gr.Slider(start, end, value, step=step, label="t")
    outputs = [*plots, gr.HTML(summary)]
    # No queue and no progress overlay: the quickest way to answer a move.
    quick = {"queue": False, "show_progress": "hidden", "trigger_mode": "always_last"}
    gr.on([picker.change, slider.change], show, [picker, slider], outputs, **quick)

demo.launch(server_name="127.0.0.1", ssr_mode=False)
