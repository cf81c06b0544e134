"""The `snr` widget in Streamlit."""

import streamlit as st  # type: ignore[import-not-found]

from benchmark.peers import lesson, plotly_figures

name = st.radio("schedule", list(lesson.CURVES), horizontal=True)
left, right = st.columns([2, 3])
t = st.slider("t", *lesson.SLIDER, format="%.3f")
left.plotly_chart(plotly_figures.cloud(name, t), theme=None)
right.plotly_chart(plotly_figures.chart(name, t), theme=None)
st.html(lesson.summary(name, t))
