# Serves glmnet and ranger to source.py: a tab-separated command on each line in, a JSON list of numbers on each line out.
suppressMessages({
  library(glmnet)
  library(ranger)
})
glmnet.control(fdev = 0, devmax = 1) # solves every penalty of a path, as the other participants do

# Reads the row count, the column count, and then the rows, each of which ends in its class index.
read_dataset <- function(path) {
  numbers <- readBin(path, "double", file.size(path) / 8)
  cells <- matrix(numbers[-(1:2)], numbers[1], numbers[2], byrow = TRUE, dimnames = list(NULL, paste0("x", seq_len(numbers[2]))))
  list(x = cells[, -ncol(cells)], y = cells[, ncol(cells)])
}

# Each job returns its quality on the rows where is_test holds.
jobs <- list(
  lasso = function(data, is_test) {
    fit <- glmnet(data$x[!is_test, ], data$y[!is_test], nlambda = 100, lambda.min.ratio = 0.01)
    mean((predict(fit, data$x[is_test, ]) - data$y[is_test])^2)
  },
  forest = function(data, is_test) {
    fit <- ranger(x = data$x[!is_test, ], y = factor(data$y[!is_test]), num.trees = 100, num.threads = 1, oob.error = FALSE, verbose = FALSE, seed = 1)
    mean(as.character(predict(fit, data$x[is_test, ], num.threads = 1)$predictions) == data$y[is_test])
  }
)

input <- file("stdin", "r")
while (length(line <- readLines(input, 1)) > 0) {
  command <- strsplit(line, "\t")[[1]]
  if (command[1] == "load") {
    data <- read_dataset(command[2])
    cat("[]\n")
  } else {
    cat(sprintf("[%.17g]\n", jobs[[command[1]]](data, (seq_along(data$y) - 1) %% 10 == as.integer(command[2]))))
  }
  flush(stdout())
}
