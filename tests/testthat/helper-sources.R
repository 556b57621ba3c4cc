#' A matrix behind nothing but `dim`, `dimnames` and `[`, which logs the size of each block read
#' @param values A matrix.
#' @param on_read Function of the number of reads so far, called before each.
on_disk <- function(values, on_read = function(reads) NULL) {
  store <- list2env(list(values = values, reads = NULL, on_read = on_read))
  structure(list(store = store), class = "on_disk")
}

register_on_disk <- function() {
  .S3method("dim", "on_disk", function(x) dim(x$store$values))
  .S3method("dimnames", "on_disk", function(x) dimnames(x$store$values))
  .S3method("[", "on_disk", function(x, i, j, drop = TRUE) {
    store <- x$store
    store$on_read(NROW(store$reads))
    store$reads <- rbind(store$reads, c(length(i), length(j)))
    store$values[i, j, drop = drop]
  })
}
environment(register_on_disk) <- baseenv()
register_on_disk()

#' Make blocks small enough for small data to have many, until the caller exits
#' @param values Whole number.
local_small_blocks <- function(values = 64L, frame = parent.frame()) {
  withr::local_options(prismpca.block_size = values, .local_envir = frame)
}

#' Expect a fit to a source to be the fit to the same data in memory, in every field
#' @param fit,expected Fits.
#' @inheritParams expect_close
expect_fit_as_in_memory <- function(fit, expected, tolerance = 1e-9, info = NULL) {
  expect_identical(names(fit), names(expected), info = info)
  fields <- setdiff(names(expected), c("call", "solver", "center_remainder"))
  expect_close(unclass(fit)[fields], unclass(expected)[fields], tolerance, info)
}

#' Settings of `pca()` that between them take every route
#' @param n,p Whole numbers.
varied_settings <- function(n, p) {
  weights <- c(0, some_weights(n - 1L))
  list(
    list(k = 4L), list(k = 3L, scale. = TRUE, denominator = "n"), list(k = 3L, center = FALSE),
    list(rank. = 2L, center = seq_len(p) / p, scale. = seq_len(p)), list(variance = 0.6),
    list(tol = 0.3), list(k = 3L, weights = weights, scale. = TRUE), list(k = 2L, retx = FALSE),
    list(k = 3L, method = "svd", weights = weights), list(k = 3L, method = "krylov")
  )
}

#' A folder of files that hold a table's rows in order, removed when the caller exits
#' @param table A matrix or data frame.
#' @param files Whole number.
#' @param format String: `"parquet"` or `"csv"`.
local_files <- function(table, files = 3L, format = "parquet", frame = parent.frame()) {
  folder <- withr::local_tempdir(.local_envir = frame)
  table <- as.data.frame(table)
  pieces <- split(table, ceiling(seq_len(nrow(table)) / nrow(table) * files))
  for (i in seq_along(pieces)) write_part(pieces[[i]], folder, i, format)
  folder
}

#' Write or replace one of the files of `local_files()`, and return its path
#' @param number Whole number.
#' @inheritParams local_files
write_part <- function(table, folder, number, format = "parquet") {
  path <- file.path(folder, sprintf("part-%02d.%s", number, format))
  if (format == "csv") {
    arrow::write_csv_arrow(table, path)
  } else {
    arrow::write_parquet(table, path, chunk_size = 37L)
  }
  path
}

#' As `measurements()`, without the row names that a table does not keep
#' @inheritParams noise
readings <- function(n, p, seed = 1L) `rownames<-`(measurements(n, p, seed), NULL)

#' Stop a cluster, some of whose workers may be dead
stop_workers <- function(cluster) {
  if (inherits(cluster, "miraiCluster")) return(parallel::stopCluster(cluster))
  for (i in seq_along(cluster)) {
    tryCatch(parallel::stopCluster(cluster[i]), error = function(error) close(cluster[[i]]$con))
  }
}

#' Two workers that know `on_disk()`, stopped when the caller exits
#' @param make Function of the number of workers.
local_cluster <- function(make = parallel::makePSOCKcluster, frame = parent.frame()) {
  withr::local_envvar(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
  cluster <- make(2L)
  withr::defer(stop_workers(cluster), frame)
  parallel::clusterCall(cluster, register_on_disk)
  cluster
}
