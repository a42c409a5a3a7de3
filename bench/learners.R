# Rscript learners.R nnet|earth FILE prints the test score and the CPU seconds of fitting and tuning.
# FILE has standardised inputs, then y, then the fold, which is 0 for a test row.
arguments <- commandArgs(TRUE)
peer <- arguments[1]
suppressMessages(library(peer, character.only = TRUE))
rows <- read.csv(arguments[2])
trains <- rows$fold > 0
fold <- rows$fold[trains]
classes <- is.character(rows$y)
all_y <- if (classes) factor(rows$y) else rows$y
all_x <- as.matrix(rows[, seq_len(ncol(rows) - 2)])
x <- all_x[trains, ]
y <- all_y[trains]
wanted <- if (classes) nnet::class.ind(y) else cbind(y)
binary <- ncol(wanted) == 2
if (binary) wanted <- wanted[, 2, drop = FALSE]

score <- function(answers, actual) {
  if (!classes) return(mean((answers - actual)^2))
  mean((if (binary) 1 + (answers[, 1] > 0.5) else max.col(answers, "first")) == as.integer(actual))
}

network <- function(chosen, setting, steps) {
  nnet(x[chosen, ], wanted[chosen, , drop = FALSE], size = setting$size, decay = setting$decay, maxit = steps,
       linout = !classes, entropy = binary, softmax = classes && !binary, trace = FALSE, MaxNWts = 1e5)
}

best_setting <- function() {
  if (nrow(x) > 10000) return(list(size = 30, decay = 0.1))
  grid <- expand.grid(size = if (ncol(x) > 20) c(2, 5) else c(2, 5, 10), decay = c(0.01, 0.1, 1))
  held_out <- function(k, setting) score(predict(network(fold != k, setting, 150), x[fold == k, ]), y[fold == k])
  scores <- sapply(seq_len(nrow(grid)), function(i) mean(sapply(if (nrow(x) > 2000) 1 else 1:3, held_out, grid[i, ])))
  grid[if (classes) which.max(scores) else which.min(scores), ]
}

set.seed(0)
started <- sum(proc.time()[1:2])
if (peer == "nnet") {
  setting <- best_setting()
  model <- network(seq_len(nrow(x)), setting, 500)
} else {
  model <- suppressWarnings(earth(x, wanted, degree = 2, glm = if (binary) list(family = binomial)))
}
seconds <- sum(proc.time()[1:2]) - started
actual <- all_y[!trains]
answers <- predict(model, all_x[!trains, ], type = if (peer == "nnet") "raw" else "response")
cat(score(answers, actual) / (if (classes) 1 else mean((actual - mean(actual))^2)), seconds, "\n")
