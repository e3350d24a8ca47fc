FROM docker.io/library/golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
# Litestream takes the longest to build and changes only with go.mod.
RUN go build -ldflags=-s -o /out/ github.com/benbjohnson/litestream/cmd/litestream
COPY . .
RUN go build -ldflags=-s -o /out/ .

FROM docker.io/library/debian:bookworm-slim
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/ /usr/local/bin/
RUN install --directory --owner 10001 --group 10001 --mode 700 /data
USER 10001:10001
ENV BELAY_ADDR=:8080 BELAY_DATA=/data
VOLUME /data
EXPOSE 8080
# The start period leaves time to restore a large database.
HEALTHCHECK --interval=30s --timeout=5s --start-period=5m CMD ["belay", "health"]
ENTRYPOINT ["belay"]
CMD ["serve"]
