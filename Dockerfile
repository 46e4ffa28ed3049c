FROM python:3.13-slim
COPY pyproject.toml hatch_build.py compile_stdlib.mjs constraints.txt README.md LICENSE /source/
COPY docs /source/docs
COPY src /source/src
RUN pip install --no-cache-dir -c /source/constraints.txt "/source[countries,redis]" \
    && useradd --create-home snakehall
USER snakehall
WORKDIR /home/snakehall
EXPOSE 9001 9002 8080 7070 8888 7531
CMD ["snakehall", "serve"]
