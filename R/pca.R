#' Principal component analysis
#'
#' A faster [stats::prcomp()] that takes the same arguments and gives the same answer. It reads the
#' data in place, and never modifies it.
#'
#' @section Accuracy:
#' Against the SVD of the exactly centred data, every method gives each `sdev[i]` to within
#' `1e-9 * sdev[i] + 1e-13 * sdev[1]`, and a `rotation` that is orthonormal to 1e-9. For Krylov,
#' read 1e-8 for the first 1e-9; its residuals are within 1e-6 of their eigenvalue, or at rounding
#' level. Large offsets and extreme units cost nothing.
#'
#' Each component's largest loading is positive (among loadings within 1e-8 of the largest, the
#' first), so signs may differ from `prcomp()`'s. The result has the same bits for any `threads`,
#' and R's random stream is not used.
#'
#' @section Data:
#' Double, integer, logical, `integer64` and labelled values count as their numbers. Factors, text,
#' dates and lists are errors that name the column; their codes are never used.
#'
#' A sparse matrix is centred and scaled implicitly, and stays sparse. A `dgCMatrix` or `dgRMatrix`
#' is read in place; the other sparse classes are first converted to a `dgCMatrix`.
#'
#' @section Weights:
#' Only the ratios of the weights matter. If they are counts of repeated rows, `denominator = "n"`
#' gives the result for the repeated rows with that denominator. For their `"n-1"` result, with
#' `N = sum(weights)`, multiply variances by `N / (N - 1)`; loadings and shares are the same, and so
#' are unscaled scores. With `scale. = TRUE`, `sdev` is the same and scores are multiplied by
#' `sqrt((N - 1) / N)`.
#'
#' @section Missing values:
#' They are an error unless `na.action` or `impute` says what to do.
#' * `impute = "mean"` puts in each variable's mean. It costs nothing, but pulls incomplete
#'   observations toward the centre.
#' * `impute = "lowrank"` needs `k`. It alternates between fitting `k` components and filling the
#'   gaps from them, with each component shrunk by the share of its variance that is noise (Josse
#'   and Husson's regularised iterative PCA), until the filled values move by less than 1e-5 of a
#'   typical value. The fit is the PCA of the completed data. `fit$imputation$converged` and
#'   `print()` say whether it converged; after 500 iterations it stops with a warning.
#'
#' With `impute`, `na.action` applies only to observations that have no values at all.
#'
#' @param x A numeric or logical matrix, data frame or vector, or any matrix from the Matrix
#'   package. Also [moments()], and data that is [not in memory][large-data].
#' @param k Whole number, or `NULL` for all: how many leading components to find.
#'   `"auto"` keeps as many as [choose_rank()] finds real, which takes the whole spectrum and is an
#'   error if there are none. That count ignores units, so use `scale. = TRUE` if they differ.
#' @param center `TRUE` to subtract each variable's mean, `FALSE` not to, or a numeric vector to
#'   subtract.
#' @param scale. `TRUE` to divide each variable by its standard deviation (its root mean square
#'   about `center`), `FALSE` not to, or a numeric vector of divisors.
#' @param retx `TRUE` or `FALSE`: return the scores?
#' @param rank. Whole number or `NULL`: the most components to keep. Unlike with `k`, `sdev` always
#'   holds the whole spectrum.
#' @param tol Number from 0 up to 1, or `NULL`: leave out components whose standard deviation is at
#'   most `tol` times the first one's.
#' @param ... For a formula, the other arguments of `pca()`. Otherwise it must be empty: an unknown
#'   argument is an error.
#' @param variance Number above 0 and up to 1, or `NULL`: keep the fewest components that explain
#'   this share of the total variance.
#' @param denominator String: `"n-1"` or `"n"`, the divisor of every variance, including those that
#'   `scale.` uses. `"n"` matches [stats::princomp()].
#' @param weights Numeric vector with a weight per observation, or `NULL`. Only their ratios matter,
#'   as in [stats::cov.wt()]: `"n-1"` is its `"unbiased"` and `"n"` its `"ML"`.
#' @param covmat A covariance or correlation matrix, or a list from [stats::cov.wt()], to use in
#'   place of `x`. The fit has no scores, and small components are only as accurate as the matrix.
#'   [predict()] needs the means, from the list or from a numeric `center`.
#' @param observations String: `"rows"`, or `"columns"` for data such as a genes-by-cells matrix,
#'   which is then read as it is. Scores have a row per observation either way.
#' @param constant String: what `scale. = TRUE` does with constant variables, `"error"` or `"drop"`.
#' @param na.action Function, or its name: what to do with observations that have missing values.
#'   [stats::na.omit()] leaves them out; [stats::na.exclude()] also keeps their rows in the result,
#'   as `NA`. A formula follows `getOption("na.action")`.
#' @param impute String: `"none"`, `"mean"` or `"lowrank"`; see Missing values.
#' @param method String. `"svd"` is the SVD of the centred data, after a QR decomposition. `"eigen"`
#'   decomposes the cross-product of the shorter side, and reads the data again to correct any small
#'   components. `"krylov"` is block Lanczos, which finds only the components that are kept.
#'   `"auto"` takes the fastest.
#' @param threads Whole number, or `NULL` for the default; see [prismpca-package].
#' @param cluster A cluster from [parallel::makeCluster()] or `mirai::make_cluster()`, or `NULL`:
#'   workers that share the reading of data on disk; see [large-data].
#' @param formula A formula with no response and numeric terms, such as `~ log(a) + b` or `~ . -
#'   id`.
#' @param data A data frame, list or matrix that holds the formula's variables, or `NULL`.
#' @param subset A logical, numeric or character vector that picks rows. Like `weights`, it is
#'   looked up in `data` first.
#' @return A plain list of class `c("prism_pca", "prcomp")`, with no copy of the data:
#' \describe{
#'   \item{`sdev`}{The components' standard deviations. With `k` or `variance` and more than 500 of
#'     both observations and variables, or with `method = "krylov"`, only those of the components
#'     kept; otherwise all.}
#'   \item{`rotation`}{The loadings: a row per variable, and columns `PC1`, `PC2`, and so on.}
#'   \item{`center`, `scale`}{What was subtracted and divided by, or `FALSE`.}
#'   \item{`x`}{The scores, if `retx`.}
#'   \item{`total_variance`, `variable_variance`}{The variance after centring and scaling, in all
#'     and by variable. Every share that the package reports is a share of `total_variance`.}
#'   \item{`n`, `denominator`, `weights`, `observations`}{The number of observations used, and the
#'     settings. Weights are rescaled to average 1.}
#'   \item{`residual_ss`}{Each observation's squared distance from the kept components, if `retx`.}
#'   \item{`center_remainder`}{What `center` lacks of the exact means.}
#'   \item{`variable_mean`}{The means, if `center` is something else.}
#'   \item{`impute`, `imputation`}{The setting and, if there were gaps, their `count`; for
#'     `"lowrank"` also the `iterations`, whether it `converged`, and each component's `shrinkage`.}
#'   \item{`dropped`}{The positions and values of dropped constant variables, if any.}
#'   \item{`na.action`}{The observations left out, if any.}
#'   \item{`solver`}{The `method` that ran, its `passes` over the data, an estimate of its largest
#'     relative `residual` (`NA` for methods that do not iterate), and `next_sdev`, an estimate for
#'     the first component not kept.}
#'   \item{`rank_choice`}{With `k = "auto"`, the result of [choose_rank()].}
#'   \item{`call`, `design`}{The call and, for a formula, how to apply it again.}
#' }
#' @seealso [predict.prism_pca()], [reconstruct()], [explained_variance()], [plot.prism_pca()]
#' @examples
#' fit <- pca(USArrests, scale. = TRUE)
#' fit
#' summary(fit)
#'
#' pca(mtcars, scale. = TRUE, variance = 0.9)
#' pca(~ . - Species, data = iris, k = 2)
#' pca(covmat = Harman74.cor, k = 4)
#' pca(airquality[1:4], k = 2, scale. = TRUE, impute = "lowrank")
#' @export
pca <- function(x, ...) {
  # In `data |> pca(formula = ~ a + b)` the formula is not first.
  if (...length() > 0L && "formula" %in% ...names()) UseMethod("pca", ~1)
  UseMethod("pca")
}

#' @rdname pca
#' @export
pca.default <- function(x, k = NULL, center = TRUE, scale. = FALSE, retx = TRUE, rank. = NULL,
                        tol = NULL, ..., variance = NULL, denominator = c("n-1", "n"),
                        weights = NULL, covmat = NULL, observations = c("rows", "columns"),
                        constant = c("error", "drop"), na.action = na.fail,
                        impute = c("none", "mean", "lowrank"),
                        method = c("auto", "svd", "eigen", "krylov"), threads = NULL,
                        cluster = NULL) {
  if (...length() > 0L) reject_dots(...)
  check_flag(retx, "retx")
  settings <- list(
    center = center, scale = scale., retx = retx, weights = weights, na.action = na.action,
    threads = threads, size = list(k = k, rank = rank., tol = tol, variance = variance),
    denominator = "n-1", observations = "rows", constant = "error", impute = "none", method = "auto"
  )
  if (!missing(denominator)) {
    settings$denominator <- match_choice(denominator, c("n-1", "n"), "denominator")
  }
  if (!missing(observations)) settings$observations <- match_observations(observations)
  if (!missing(constant)) {
    settings$constant <- match_choice(constant, c("error", "drop"), "constant")
  }
  if (!missing(impute)) settings$impute <- match_impute(impute)
  if (!missing(method)) {
    settings$method <- match_choice(method, c("auto", "svd", "eigen", "krylov"), "method")
  }
  if (missing(x) == is.null(covmat)) {
    abort_prism("argument", "Supply either the data, `x`, or its covariance matrix, `covmat`.")
  }
  input <- if (is.null(covmat)) as_data(x, "x", settings$observations == "columns", cluster)
  fit <- (if (identical(k, "auto")) fit_auto else fit_components)(input, covmat, settings)
  fit$call <- without_data(match.call())
  fit
}
