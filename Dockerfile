ARG BASE=python:3.11-slim-bookworm

FROM ${BASE} AS build
ENV PATH=/opt/venv/bin:$PATH
WORKDIR /src
COPY requirements.txt .
RUN python3 -m venv /opt/venv && pip install --no-cache-dir -r requirements.txt
COPY . .
# The libraries' source maps and test suites are large and never used.
RUN pip install --no-cache-dir --no-deps . \
    && pip uninstall --yes pip setuptools \
    && find /opt/venv -name '*.js.map' -delete \
    && find /opt/venv -type d -name tests -prune -exec rm -r {} +

FROM ${BASE}
COPY --from=build /opt/venv /opt/venv
ENV PATH=/opt/venv/bin:$PATH
USER 65534:65534
EXPOSE 5006
HEALTHCHECK --interval=30s --timeout=10s --start-period=30s \
    CMD ["python3", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 5006); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["noise-schedules"]
CMD ["serve", "--address", "0.0.0.0"]
