# The build image for ClusterFuzzLite. Ubuntu 24.04 has Boost 1.83 and CMake 3.28; the default image is too old.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y --no-install-recommends libboost-dev libfmt-dev ninja-build
COPY . $SRC/zvfuzz
COPY .clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/zvfuzz
