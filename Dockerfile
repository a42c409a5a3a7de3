FROM golang:1.26-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /basislab .

FROM alpine:3.22
COPY --from=build /basislab /usr/local/bin/basislab
USER nobody
EXPOSE 8080
ENTRYPOINT ["basislab"]
