# net comes from nnet(y ~ ., ...), with linout = TRUE for a numeric y.
# If the data went through scale(), give its result as scaled.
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
  inputs <- if (!is.null(net$coefnames)) gsub("`", "", net$coefnames)
  target <- if (!is.null(net$terms)) deparse(net$terms[[2]])
  network$inputs <- inputs
  network$classes <- net$lev
  network$target <- jsonlite::unbox(target)
  # The formula may take the scaled columns in another order, and the target may be among them.
  stopifnot("each input must be a column of scaled" = is.null(scaled) || all(inputs %in% colnames(scaled)))
  pick <- function(what, columns) unname(attr(scaled, what)[if (is.null(columns)) TRUE else columns])
  network$input_mean <- pick("scaled:center", inputs)
  network$input_scale <- pick("scaled:scale", inputs)
  if (is.null(net$lev) && isTRUE(target %in% colnames(scaled))) {
    trained_on <- c(net$fitted.values + net$residuals)
    if (mean(round(trained_on, 8) %in% round(scaled[, target], 8)) > 0.9) {
      network$output_mean <- jsonlite::unbox(pick("scaled:center", target))
      network$output_scale <- jsonlite::unbox(pick("scaled:scale", target))
    }
  }
  jsonlite::write_json(network, path, digits = NA)
}
