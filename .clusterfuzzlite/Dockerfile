# The tag matches base_os_version in project.yaml, which picks the image that runs the targets.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
COPY . $SRC/sendcheck
WORKDIR $SRC/sendcheck
COPY .clusterfuzzlite/build.sh $SRC/
