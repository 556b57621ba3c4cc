#' Fast, accurate centering, covariance and principal components
#'
#' Start with [pca()]. [center()], [covariance()] and [correlation()] run on the same core.
#'
#' @section Options:
#' * `prismpca.threads`: the default for every `threads` argument. If it is unset, large jobs use
#'   [parallelly::availableCores()], or one thread in a forked process such as a
#'   [parallel::mclapply()] worker. Results have the same bits for any number of threads.
#' * `prismpca.instruction_set`: see [instruction_set()].
#' * `prismpca.max_memory`: the bytes that one call may ask for. The default is the machine's
#'   memory, or the container's or R's own limit if that is lower. Larger jobs are refused at once.
#' * `prismpca.block_size`: the values in a block of [data on disk][large-data], by default 2^21.
#'
#' @section Errors:
#' Every error has class `prismpca_error` and one of these:
#'
#' | Class | Cause |
#' |---|---|
#' | `prismpca_error_argument` | an argument or option is invalid, unknown or in conflict |
#' | `prismpca_error_type` | the data, or a column of it, is not numbers, or is a `dist` |
#' | `prismpca_error_shape` | too few rows or columns, or too many dimensions |
#' | `prismpca_error_missing` | `NA` or `NaN` in the data |
#' | `prismpca_error_infinite` | `Inf` or `-Inf` in the data |
#' | `prismpca_error_constant` | a constant variable would have to be scaled |
#' | `prismpca_error_range` | a variance is too large or too small for a double |
#' | `prismpca_error_covmat` | `covmat` is not a covariance matrix |
#' | `prismpca_error_formula` | a formula can't be evaluated |
#' | `prismpca_error_newdata` | new data does not match the fit |
#' | `prismpca_error_fit` | the fit lacks what was asked for, such as scores |
#' | `prismpca_error_singular` | the covariance is singular, so there is no likelihood |
#' | `prismpca_error_rank` | `k = "auto"` found only noise, or `k` exceeds the predictors' rank |
#' | `prismpca_error_indefinite` | a kernel matrix has too few positive eigenvalues |
#' | `prismpca_error_no_solution`, `prismpca_error_not_unique` | see [total_least_squares()] |
#' | `prismpca_error_schema` | files or summaries differ in their variables |
#' | `prismpca_error_read`, `prismpca_error_write` | data on disk can't be read, or scores written |
#' | `prismpca_error_worker` | a worker failed or died |
#' | `prismpca_error_package` | a suggested package is needed |
#' | `prismpca_error_memory` | the job does not fit in memory |
#' | `prismpca_error_solver` | a solver did not reach the promised accuracy |
#'
#' @useDynLib prismpca, .registration = TRUE
#' @importFrom Rcpp sourceCpp
#' @importFrom stats biplot na.fail predict
#' @keywords internal
"_PACKAGE"

#' Four people's ratings of four foods
#'
#' A made-up table, small enough to check by hand. Its first component sets kale and pop tarts
#' against taco bell and sashimi; its second sets kale and sashimi against the rest.
#'
#' @format A data frame with 4 rows, one per person, and ratings from 1 to 10 in the columns `kale`,
#'   `taco_bell`, `sashimi` and `pop_tarts`.
#' @examples
#' pca(food_ratings, k = 2)
"food_ratings"
