#' Data larger than memory
#'
#' [pca()], [covariance()], [correlation()], [moments()], [gaussian_fit()], `predict()` and
#' [distances()] read the data below a block at a time, as often as they need to. They give the
#' answer that they would in memory, with the same accuracy, and `fit$solver$passes` counts the
#' reads. Long reads show progress and can be interrupted.
#'
#' Scores take memory for every row. For many rows, fit with `retx = FALSE`, then write them to disk
#' with `predict(fit, x, path = "scores")`.
#'
#' `k = "auto"`, `impute = "lowrank"`, an `na.action` of your own, predicting from a formula whose
#' terms may look across rows, and the package's other functions read all the data into memory
#' first, and are refused if it would not fit. A formula may pick a table's columns for `pca()`; for
#' any other formula, `collect()` the table.
#'
#' @section Arrow datasets:
#' From `arrow::open_dataset()`, in any of its formats, or an Arrow table; also after dplyr's
#' `select()`, `filter()` and `mutate()`. Rows are in the order of the dataset's files. Columns that
#' come from folder names count like any other.
#'
#' Every file must have the columns that are used, as numbers of any type. Without `select()`, no
#' file may have a column that the first lacks. Errors name the file, row and column.
#'
#' Memory does not grow with the data, but for the positions of rows that `na.omit` drops. It is a
#' few blocks while reading sets the pace; when the arithmetic does, Arrow reads up to about 1 GB
#' ahead within a file. Folder names that are not in Hive's `key=value` style, or a `schema` that
#' converts Parquet columns, need Arrow's scan of the whole dataset, which reads about twice as far
#' ahead and can't be shared among workers. A table with more than 100 columns and no more rows
#' than that is smaller than its cross-product, and is read whole if it fits.
#'
#' @section Matrices on disk:
#' Any object with `dim()` and `x[i, j, drop = FALSE]`, such as a `big.matrix`, an `HDF5Array`, a
#' `BEDMatrix` or bigstatsr's `FBM`. Blocks span the shorter side and follow HDF5's chunks; where
#' that would cut a tall matrix's columns into short pieces, a fit with `k` reads whole columns.
#' With `k`, wide data takes a few passes and needs no square matrix. For the missing calls of PLINK
#' files, use `impute = "mean"`.
#'
#' @section Workers:
#' With `cluster`, each worker opens the data itself, reads some of its files or blocks, and sends
#' back only sums. The result has the bits that it has without a cluster, on like machines. Workers
#' need this version of prismpca and the same paths, and use one thread unless `threads` is given.
#' If one fails or dies, the call is an error. After that or an interrupt, make a new cluster.
#'
#' Workers can reopen local Parquet and Feather datasets after `select()` and `filter()`, a
#' file-backed `big.matrix`, a `BEDMatrix`, an `HDF5Array`, an `FBM`, and other objects that survive
#' `serialize()` and whose methods they have. Arrow can't send them a text format's options, a
#' `mutate()` or a remote file system. For those, give a function that opens the data in its place,
#' as in `pca(function() arrow::open_csv_dataset("logs"), cluster = workers)`; otherwise a message
#' says that the calling process reads it alone. The function runs on each worker, without your
#' global variables or attached packages.
#'
#' @examplesIf requireNamespace("arrow", quietly = TRUE)
#' folder <- tempfile()
#' arrow::write_dataset(mtcars, folder, partitioning = "cyl")
#' cars <- arrow::open_dataset(folder)
#' fit <- pca(cars, k = 2, scale. = TRUE, retx = FALSE)
#' predict(fit, cars, path = tempfile())
#' @name large-data
NULL
