# Rscript learners.R nnet|earth FILE prints the test score and the CPU seconds of fitting and tuning.
# FILE has standardised inputs, then y, then the fold, which is 0 for a test row.

# These limits on rows keep the time within reason, as in learners.py.
most_rows_for_all_folds <- 2000
most_rows_for_tuning <- 10000
# With more inputs than this, the largest network is not tried.
most_inputs_for_large_network <- 20
tuning_iterations <- 150
final_iterations <- 500

# The targets as the peers fit them: the numbers, one indicator for two classes, or an indicator for each class.
target_matrix <- function(y) {
  if (!is.factor(y)) {
    return(cbind(y))
  }
  indicators <- nnet::class.ind(y)
  if (ncol(indicators) == 2) {
    return(indicators[, 2, drop = FALSE])
  }
  indicators
}

read_task <- function(path) {
  rows <- read.csv(path)
  training <- rows$fold > 0
  x <- as.matrix(rows[, seq_len(ncol(rows) - 2)])
  classifies <- is.character(rows$y)
  y <- if (classifies) factor(rows$y) else rows$y
  list(
    x = x[training, ],
    y = y[training],
    targets = target_matrix(y[training]),
    fold = rows$fold[training],
    test_x = x[!training, ],
    test_y = y[!training],
    classifies = classifies,
    binary = nlevels(y) == 2
  )
}

# The accuracy, or the mean squared error.
score <- function(task, predictions, actual) {
  if (!task$classifies) {
    return(mean((predictions - actual)^2))
  }
  classes <- if (task$binary) 1 + (predictions[, 1] > 0.5) else max.col(predictions, "first")
  mean(classes == as.integer(actual))
}

fit_network <- function(task, rows, setting, iterations) {
  nnet::nnet(
    task$x[rows, ], task$targets[rows, , drop = FALSE],
    size = setting$size, decay = setting$decay, maxit = iterations,
    linout = !task$classifies, entropy = task$binary, softmax = task$classifies && !task$binary,
    trace = FALSE, MaxNWts = 1e5
  )
}

cross_validate <- function(task, setting) {
  folds <- if (nrow(task$x) > most_rows_for_all_folds) 1 else 1:3
  scores <- sapply(folds, function(fold) {
    held_out <- task$fold == fold
    network <- fit_network(task, !held_out, setting, tuning_iterations)
    score(task, predict(network, task$x[held_out, ]), task$y[held_out])
  })
  mean(scores)
}

best_setting <- function(task) {
  if (nrow(task$x) > most_rows_for_tuning) {
    return(list(size = 30, decay = 0.1))
  }
  sizes <- if (ncol(task$x) > most_inputs_for_large_network) c(2, 5) else c(2, 5, 10)
  grid <- expand.grid(size = sizes, decay = c(0.01, 0.1, 1))
  scores <- sapply(seq_len(nrow(grid)), function(i) cross_validate(task, grid[i, ]))
  best <- if (task$classifies) which.max(scores) else which.min(scores)
  grid[best, ]
}

fit_nnet <- function(task) {
  setting <- best_setting(task)
  fit_network(task, seq_len(nrow(task$x)), setting, final_iterations)
}

fit_earth <- function(task) {
  link <- if (task$binary) list(family = binomial) else NULL
  suppressWarnings(earth::earth(task$x, task$targets, degree = 2, glm = link))
}

cpu_seconds <- function() {
  sum(proc.time()[c("user.self", "sys.self")])
}

peers <- list(
  nnet = list(fit = fit_nnet, prediction_type = "raw"),
  earth = list(fit = fit_earth, prediction_type = "response")
)

main <- function(name, path) {
  # The package is loaded first, so that loading it is not timed.
  suppressMessages(library(name, character.only = TRUE))
  peer <- peers[[name]]
  task <- read_task(path)
  set.seed(0)
  started <- cpu_seconds()
  model <- peer$fit(task)
  seconds <- cpu_seconds() - started

  predictions <- predict(model, task$test_x, type = peer$prediction_type)
  result <- score(task, predictions, task$test_y)
  if (!task$classifies) {
    result <- result / mean((task$test_y - mean(task$test_y))^2)
  }
  cat(result, seconds, "\n")
}

arguments <- commandArgs(trailingOnly = TRUE)
main(arguments[1], arguments[2])
