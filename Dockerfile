FROM python:3.12-slim

# The embedded model's wheel needs libgomp, and a map needs fonts for names that are not in plain Latin letters.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgomp1 fonts-dejavu-core fonts-wqy-microhei \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /app
COPY requirements.txt requirements-embedded.txt ./
RUN pip install --no-cache-dir -r requirements.txt -r requirements-embedded.txt
COPY . .
RUN pip install --no-cache-dir --no-deps .

RUN useradd --create-home --uid 10001 tablekeeper \
    && install -d -o tablekeeper -g tablekeeper /data
USER 10001
ENV DATA_DIR=/data HF_HOME=/data/huggingface PYTHONUNBUFFERED=1
WORKDIR /data
VOLUME /data

# No shell in between, so that the SIGTERM of `docker stop` reaches the bot.
ENTRYPOINT ["tablekeeper"]
CMD ["run"]
