# The build image for ClusterFuzzLite. Ubuntu 24.04 has Boost 1.83; the default image is too old.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y --no-install-recommends libboost-dev ninja-build
RUN pip3 install --no-cache-dir 'cmake>=4.4'
COPY . $SRC/zvfuzz
COPY .clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/zvfuzz
