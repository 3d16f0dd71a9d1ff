# Linux, Python and the grader's libraries. The grader, the course and the submissions are mounted when it
# runs, so the image holds no answers and outlives changes to them. `grade run` prints the whole command.
FROM python:3.15-slim-trixie AS system
RUN apt-get update \
    && apt-get install -y --no-install-recommends libseccomp2 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --shell /bin/bash instructor
ENV LANG=C.UTF-8

# For .devcontainer/. `make` installs outside the checkout, whose .venv belongs to the host.
FROM system AS development
RUN apt-get update \
    && apt-get install -y --no-install-recommends git make \
    && rm -rf /var/lib/apt/lists/*
ENV VENV=/home/instructor/venv PATH=/home/instructor/venv/bin:$PATH
USER instructor

FROM system AS grader
WORKDIR /opt/libraries
COPY pyproject.toml constraints.txt ./
RUN python3 -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"], sep="\n")' >requirements.txt \
    && python3 -m venv venv \
    && venv/bin/pip install --no-cache-dir --only-binary :all: -c constraints.txt -r requirements.txt
# The rubric's `libraries`, with spaces between them.
ARG LIBRARIES=numpy
RUN set -f && venv/bin/pip install --no-cache-dir $LIBRARIES
# The container may run under any user id.
ENV HOME=/tmp
USER instructor
WORKDIR /opt/grader
ENTRYPOINT ["/opt/libraries/venv/bin/python", "-m", "autograder"]
