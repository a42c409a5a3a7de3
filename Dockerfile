FROM golang:1.26-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /basislab .

FROM alpine:3.22
# Without DATABASE_URL, Basis Lab runs this PostgreSQL itself. A new volume takes its owner from /data.
RUN apk add --no-cache postgresql17 && mkdir /data && chown nobody:nobody /data
COPY --from=build /basislab /usr/local/bin/basislab
# A published port does not reach the container's loopback. On this address, a new workspace needs an invitation or --open.
ENV BASISLAB_ADDR=0.0.0.0:8080 BASISLAB_DATA_DIR=/data
USER nobody
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["basislab"]
