FROM python:3.11-slim

ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore
WORKDIR /source
COPY requirements.txt .
RUN pip install --requirement requirements.txt
COPY . .
RUN pip install --no-deps .

RUN useradd --uid 10001 --create-home neglectweb
USER 10001
WORKDIR /home/neglectweb
# With PostgreSQL, this folder holds only compressed static files. Without it, it holds the records.
ENV NEGLECTWEB_DATA_DIR=/home/neglectweb/data
RUN mkdir --mode 700 data
VOLUME /home/neglectweb/data

EXPOSE 8000
CMD ["neglectweb", "serve", "--host", "0.0.0.0", "--port", "8000"]
