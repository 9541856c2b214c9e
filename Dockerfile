FROM python:3.12-slim

ENV PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore PYTHONUNBUFFERED=1
WORKDIR /source

# The libraries first, so that a change to the code does not install them again. PyPI's torch would bring gigabytes of CUDA.
COPY requirements.txt .
RUN pip install --index-url https://download.pytorch.org/whl/cpu "$(grep '^torch' requirements.txt)" \
    && pip install -r requirements.txt
COPY . .
RUN pip install --no-deps . \
    && useradd --create-home --uid 1000 eyeweb \
    && install --directory --owner eyeweb --mode 700 /data

USER eyeweb
WORKDIR /data
ENV EYEWEB_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
CMD ["eyeweb", "serve", "--host", "0.0.0.0"]
