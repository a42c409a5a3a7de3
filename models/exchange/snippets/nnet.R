# net comes from nnet(y ~ ., ...), with linout = TRUE for a numeric y.
# If the inputs went through scale(), give its result as scaled.
write_network <- function(net, path, scaled = NULL) {
  n <- net$n
  size <- (n[1] + 1) * n[2]
  stopifnot("skip-layer connections are not read" = length(net$wts) == size + (n[2] + 1) * n[3])
  stopifnot("a numeric target needs linout = TRUE" = !is.null(net$lev) || net$nsunits < net$nunits)
  hidden <- matrix(net$wts[1:size], nrow = n[2], byrow = TRUE)
  output <- matrix(net$wts[-(1:size)], nrow = n[3], byrow = TRUE)
  network <- list(
    activation = jsonlite::unbox("logistic"),
    hidden_weights = hidden[, -1, drop = FALSE], hidden_bias = hidden[, 1],
    output_weights = output[, -1, drop = FALSE], output_bias = output[, 1]
  )
  network$inputs <- net$coefnames
  network$classes <- net$lev
  network$input_mean <- unname(attr(scaled, "scaled:center"))
  network$input_scale <- unname(attr(scaled, "scaled:scale"))
  jsonlite::write_json(network, path, digits = NA)
}
