# Copy this folder to .clusterfuzzlite/ in your runtime's repository. It expects sendcheck's sources
# in sendcheck/, as a submodule or a checkout.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y --no-install-recommends pkg-config libdw-dev libelf-dev
COPY . $SRC/runtime
WORKDIR $SRC/runtime
COPY .clusterfuzzlite/build.sh $SRC/
