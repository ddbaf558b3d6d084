# The build image for OSS-Fuzz. REPOSITORY_URL is to be filled in, as in project.yaml.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y --no-install-recommends libboost-dev ninja-build
RUN pip3 install --no-cache-dir 'cmake>=4.4'
RUN git clone --depth 1 REPOSITORY_URL $SRC/zvfuzz
COPY build.sh $SRC/
WORKDIR $SRC/zvfuzz
