# The studio for a team. docs/running.md has the settings that it needs in /workspace.
FROM python:3.12-slim
RUN apt-get update && apt-get install -y --no-install-recommends git openssh-client \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home studio \
    && install -d -o studio /workspace
WORKDIR /opt/manifest-studio
COPY . .
RUN python -m pip install --no-cache-dir -c constraints.txt .
USER 10001
ENV PYTHONUNBUFFERED=1
VOLUME /workspace
EXPOSE 8501
CMD ["manifest-studio", "--workspace", "/workspace", "--host", "0.0.0.0", "--port", "8501", "--no-browser"]
