#' Spark tables
#'
#' [pca()], [covariance()], [correlation()], [moments()] and [gaussian_fit()] take a sparklyr table,
#' also after dplyr's verbs, and give the answer that they would in memory, with the same accuracy.
#' The executors read the rows, and only sums come to the driver. A fit has no scores: `predict(fit,
#' table)` gives a Spark table with `PC1`, `PC2` and so on after the table's own columns.
#'
#' ```r
#' sc <- sparklyr::spark_connect("local")
#' flights <- sparklyr::spark_read_parquet(sc, "flights", "flights.parquet", memory = FALSE)
#' fit <- flights |>
#'   dplyr::select(distance, air_time, dep_delay, arr_delay) |>
#'   pca(k = 2, scale. = TRUE, na.action = na.omit)
#' predict(fit, flights, na.action = na.exclude)
#' ```
#'
#' @section Setting up:
#' A fit needs R, arrow and this version of prismpca on every executor. The Spark settings
#' `spark.r.command` (the path of `Rscript`) and `spark.r.libpaths` (libraries, separated by commas)
#' say where they are; a local Spark uses those of the calling R. `predict()` needs no R on the
#' executors.
#'
#' The connection must reach Spark's JVM, which Spark Connect does not. It is tested on Spark 3.5.
#'
#' @section Cost:
#' A pass starts an R process for each core of the cluster, or for every 32 partitions if that is
#' more. Each holds one block of rows at a time, whatever the size of the partitions, and sends the
#' driver one result, of about `8 * p^2` bytes for `p` columns. The driver merges them one by one
#' in the order of the partitions, so the same partitions and number of cores give the same bits.
#'
#' Most fits take one pass. Very small components and `impute = "mean"` take more, and so does `k`
#' with more than 1,000 columns.
#' `fit$solver$passes` counts them. Each pass computes the table again, so cache one that is costly
#' or random with `dplyr::compute()`.
#'
#' `predict()` reads the table once, to look for missing and infinite values. Its result is lazy.
#'
#' @section Limits:
#' * At most 5,000 variables. They may be of any numeric type, or boolean, and are read as doubles.
#' * Rows have no order, so there are no `weights`. Errors count a row within its partition.
#' * `NULL` and `NaN` are missing. Use `na.action = na.omit` or `impute = "mean"`; in `predict()`,
#'   `na.exclude` gives `NULL` scores.
#' * What needs all the rows in R is an error: `k = "auto"`, `impute = "lowrank"`, an `na.action` of
#'   your own, and the package's other functions.
#' * A formula may only pick columns, as in `~ . - id`. Compute variables with `mutate()`.
#' * A score replaces a variable of the same name. Any other column with its name is an error.
#'
#' A task that fails is retried as Spark's settings say, and counts once. If it goes on failing, the
#' call is an error. An interrupt cancels the job.
#'
#' @seealso [large-data]
#' @name spark
NULL
