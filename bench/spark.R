# pca() against sparklyr::ml_pca() on a local Spark: the time to fit and to score, and the answers.
#
#   tools/test-large-data --exec Rscript bench/spark.R [ROWSxCOLUMNS ...]
#
# Both read the same Parquet files, uncached, for 10 components. Times are the faster of two runs,
# after a warm-up. Errors are the largest among the components' shares of the variance, relative to
# those of cov() in memory.

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
root <- dirname(dirname(normalizePath(gsub("~+~", " ", script, fixed = TRUE))))
source(file.path(root, "tools", "common.R"))
source(file.path(root, "tests", "testthat", "helper-spark.R"))
scratch <- tempfile("library")
dir.create(scratch)
.libPaths(c(scratch, .libPaths()))
install_checkout(root, scratch, "--no-docs")

k <- 10L
cores <- unname(parallelly::availableCores())

#' Noise with ten strong components
#' @param n,p Whole numbers.
simulate <- function(n, p) {
  set.seed(1L)
  x <- matrix(rnorm(n * k), n) %*% (matrix(rnorm(k * p), k) * (k:1) / k) + rnorm(n * p)
  colnames(x) <- paste0("v", seq_len(p))
  x
}

#' A matrix as a Spark table of Parquet files, one for each core
#' @param spark A Spark connection.
#' @param x Numeric matrix.
as_table <- function(spark, x) {
  folder <- tempfile()
  rows <- ceiling(nrow(x) / cores)
  arrow::write_dataset(as.data.frame(x), folder, max_rows_per_file = rows,
                       max_rows_per_group = rows)
  sparklyr::spark_read_parquet(spark, path = folder, memory = FALSE)
}

#' The last `value` of a function, and its least `seconds`
#' @param run Function of no arguments.
timed <- function(run) {
  value <- NULL
  seconds <- min(replicate(2L, system.time(value <<- run())[["elapsed"]]))
  list(value = value, seconds = seconds)
}

#' Compute every value of a table, and keep none
#' @param table A Spark table.
force_table <- function(table) {
  sparklyr::spark_dataframe(table) |>
    sparklyr::invoke("write") |>
    sparklyr::invoke("format", "noop") |>
    sparklyr::invoke("mode", "overwrite") |>
    sparklyr::invoke("save")
}

contenders <- list(
  pca = list(
    fit = function(table) prismpca::pca(table, k = k), score = stats::predict,
    shares = function(fit) fit$sdev[1:k]^2 / fit$total_variance
  ),
  ml_pca = list(
    fit = function(table) sparklyr::ml_pca(table, k = k),
    score = function(fit, table) sparklyr::ml_transform(fit$pipeline_model, table),
    shares = function(fit) unname(fit$explained_variance)
  )
)

#' A row of results for each contender
#' @param spark A Spark connection.
#' @param n,p Whole numbers.
compare <- function(spark, n, p) {
  x <- simulate(n, p)
  table <- as_table(spark, x)
  variances <- eigen(stats::cov(x), symmetric = TRUE, only.values = TRUE)$values
  truth <- variances[1:k] / sum(variances)
  rows <- lapply(contenders, function(contender) {
    fit <- timed(function() contender$fit(table))
    score <- timed(function() force_table(contender$score(fit$value, table)))
    data.frame(rows = n, columns = p, fit_s = fit$seconds, score_s = score$seconds,
               error = max(abs(contender$shares(fit$value) / truth - 1)))
  })
  cbind(method = names(rows), do.call(rbind, rows))
}

sizes <- commandArgs(trailingOnly = TRUE)
if (length(sizes) == 0L) sizes <- c("1000000x20", "200000x200", "20000x1000")
spark <- connect_spark(cores, "4g")
tryCatch({
  compare(spark, 20000L, 20L)
  for (size in lapply(strsplit(sizes, "x", fixed = TRUE), as.integer)) {
    print(compare(spark, size[[1L]], size[[2L]]), digits = 3L, row.names = FALSE)
  }
}, finally = sparklyr::spark_disconnect(spark))
