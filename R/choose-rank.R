#' How many components are real
#'
#' The eigenvalues of pure noise spread out, so a large one need not mean anything. This counts the
#' components that stand above the noise, whose level it estimates from the data. `pca(x, k =
#' "auto")` keeps that many.
#'
#' @section Methods:
#' * `"auto"` divides each variable by the spread of its own noise, found by factor analysis, and
#'   runs the Tracy-Widom tests. It turns to parallel analysis of the correlations if the remaining
#'   eigenvalues do not follow the Marchenko-Pastur law, if there are under 10 eigenvalues, or if
#'   the weakest component rests on outliers. With 10 or more eigenvalues, components must also
#'   pass with the noisier observations weighted down, unless `x` is a fit that can't rebuild the
#'   data. The answer does not depend on the variables' units, so a variable that is merely large
#'   is not a component. R's random stream is not used.
#' * `"tracy_widom"` tests each eigenvalue in turn against the largest that noise would give
#'   (Johnstone 2001), with the level taken from the eigenvalues not yet accepted. It finds
#'   components whose variance is above `1 + sqrt(p / n)` times the noise's. It needs white noise:
#'   independent, with one variance throughout. Otherwise it can find far too many.
#' * `"gavish_donoho"` is the hard threshold with the least squared error in the rebuilt data
#'   (Gavish and Donoho 2014), with the level taken from the median eigenvalue. It also needs white
#'   noise, and leaves out real components too faint to help.
#' * `"parallel"` shuffles every variable on its own, and keeps each eigenvalue in turn while it
#'   beats the same eigenvalue of the shuffled copies (Buja and Eyuboglu 1992). Uncentred data also
#'   gets random signs. Noise may have any distribution, but strong components can hide weak ones.
#'   Observations that are noisier than the rest count as components. It obeys [set.seed()].
#'
#' Every method takes observations to be independent and alike, so weighted fits are refused.
#' Constant variables are ignored.
#'
#' @section Fits:
#' A fit with all its components and scores gives the same answer as its data. For others:
#'
#' | Method | Needs |
#' |---|---|
#' | `"tracy_widom"` | one more value in `sdev` than the rank |
#' | `"gavish_donoho"` | over half of the spectrum in `sdev` |
#' | `"auto"` | all components, or noise that is already white; and no turn to parallel analysis |
#' | `"parallel"` | the data |
#'
#' A fit to `covmat` also needs `n.obs`. What a fit can't decide is an error.
#'
#' @inheritParams pca
#' @param x Data, as for [pca()], or a fit from it. A fit has its own `center`, `scale.`,
#'   `observations` and `na.action`.
#' @param method String: the rule.
#' @param ... Must be empty.
#' @param level Number from 0.5 to 0.9999: the share of pure noise that stays within the threshold.
#'   The default gives tests at 5%.
#' @param permutations Whole number: how many shuffled copies parallel analysis makes. `NULL` means
#'   99, or as many more as `level` needs.
#' @param na.action Function, or its name: what to do with observations that have missing values.
#' @return A plain list of class `prism_rank`, with [print()] and [plot()][plot.prism_rank] methods:
#' \describe{
#'   \item{`rank`}{The number of real components, which may be 0.}
#'   \item{`method`, `reason`}{The rule that decided and, for `"auto"`, why it was used.}
#'   \item{`values`, `threshold`}{The eigenvalues, and what the first `rank + 1` had to exceed.}
#'   \item{`noise_variance`}{The estimated variance of the noise, in the units of `values`.}
#'   \item{`bulk_mean`, `bulk_fits`}{The mean of the other positive eigenvalues, and whether they
#'     follow the Marchenko-Pastur law.}
#'   \item{`scaled`}{Whether the variables were scaled, as `"auto"` does.}
#'   \item{`df`, `p`, `level`}{The degrees of freedom, the non-constant variables and the setting.}
#' }
#' @seealso [spikes()], `vignette("many-variables")`
#' @examples
#' set.seed(1)
#' signal <- matrix(rnorm(300 * 3), 300) %*% matrix(rnorm(3 * 100, sd = 0.2), 3)
#' x <- signal + matrix(rnorm(300 * 100), 300)
#' choose_rank(x)
#' plot(choose_rank(x))
#' choose_rank(pca(x, k = 10), "tracy_widom")
#' @export
choose_rank <- function(x, method = c("auto", "tracy_widom", "gavish_donoho", "parallel"),
                        center = TRUE, scale. = FALSE, ..., level = 0.95, permutations = NULL,
                        observations = c("rows", "columns"), na.action = na.fail, threads = NULL) {
  if (...length() > 0L) reject_dots(...)
  method <- match_choice(method, c("auto", "tracy_widom", "gavish_donoho", "parallel"), "method")
  options <- rank_options(level, permutations)
  if (inherits(x, "prism_pca")) {
    fixed <- intersect(names(match.call()), c("center", "scale.", "observations", "na.action"))
    if (length(fixed) > 0L) {
      abort_prism("argument", sprintf("Can't use %s with a fit.", enumerate(backticks(fixed))),
                  i = "A fit keeps the settings that `pca()` was given.")
    }
    return(rank_of_fit(x, method, options, threads))
  }
  if (inherits(x, c("prcomp", "princomp"))) abort_argument("x", "data or a fit from `pca()`", x)
  input <- as_input(x, "x", in_columns(observations))
  engine <- rank_engine(threads, input$n, input$p)
  settings <- list(denominator = "n-1", na.action = na.action)
  subject <- as_subject(standardize(input, center, scale., settings, engine))
  if (method == "auto") return(auto_rank(subject, options, engine))
  rank_by_rule(method, decompose_subject(subject, 1L, engine), subject, options, engine)
}

#' Check the settings of the tests
#' @param level,permutations Any objects.
#' @return List: these two, and `alpha`, the chance of a false finding.
#' @noRd
rank_options <- function(level = 0.95, permutations = NULL) {
  if (!is_number(level) || level < 0.5 || level > 0.9999) {
    abort_argument("level", "a number from 0.5 to 0.9999", level, i = "For tests at 5%, use 0.95.")
  }
  fewest <- ceiling(level / (1 - level) - 1e-6)
  if (is.null(permutations)) permutations <- max(99, fewest)
  check_count(permutations, "permutations", fewest, 1e6L, i = "Fewer can't reach this `level`.")
  list(level = level, alpha = 1 - level, permutations = permutations)
}

#' Settings for the core, for work that may take many decompositions
#' @param threads Whole number or `NULL`.
#' @param n,p Whole numbers.
#' @noRd
rank_engine <- function(threads, n, p) {
  new_engine(threads, 16 * (min(n, p) + 64) * n * p, parent.frame())
}

#' Apply a named rule
#' @param method String, other than `"auto"`.
#' @param spectrum A spectrum.
#' @param subject Its subject, which only parallel analysis evaluates.
#' @param options List from `rank_options()`.
#' @param engine List from `new_engine()`.
#' @noRd
rank_by_rule <- function(method, spectrum, subject, options, engine) {
  verdict <- if (method == "tracy_widom") {
    tracy_widom_verdict(spectrum, options$alpha)
  } else if (method == "gavish_donoho") {
    gavish_donoho_verdict(spectrum)
  } else if (is.null(subject) || isTRUE(subject$made_up)) {
    abort_needs_data("Parallel analysis shuffles the data.")
  } else {
    parallel_verdict(subject, spectrum, c(options, seed = sample.int(2^50, 1L)), engine)
  }
  if (ran_out(verdict, spectrum)) {
    abort_prism(
      "fit", "Every component of this fit is above the noise, so there may be more.",
      i = sprintf("Fit again with `k` above %d, or pass the data.", verdict$rank)
    )
  }
  new_rank(verdict, spectrum, options)
}

#' Choose the rank of a fit
#' @param fit A fit.
#' @param method String.
#' @param options List from `rank_options()`.
#' @param threads Whole number or `NULL`.
#' @noRd
rank_of_fit <- function(fit, method, options, threads) {
  if (method == "auto" && identical(fit$rank_choice$level, options$level)) return(fit$rank_choice)
  spectrum <- fit_spectrum(fit)
  engine <- rank_engine(threads, spectrum$df, spectrum$p)
  if (method != "auto") {
    return(rank_by_rule(method, spectrum, fit_subject(fit, spectrum, engine), options, engine))
  }
  subject <- fit_subject(fit, spectrum, engine)
  if (!is.null(subject)) return(auto_rank(subject, options, engine))
  choice <- rank_by_rule("tracy_widom", spectrum, NULL, options, engine)
  doubt <- doubt_about_noise(spectrum, choice$rank)
  if (!is.null(doubt)) abort_needs_data(doubt)
  choice$reason <- "The noise is even, and the known eigenvalues follow the Marchenko-Pastur law."
  choice
}

#' Assemble the result of `choose_rank()`
#' @param verdict A verdict.
#' @param spectrum The spectrum that it judged.
#' @param options List from `rank_options()`.
#' @param reason String or `NULL`: why `"auto"` took this rule.
#' @noRd
new_rank <- function(verdict, spectrum, options, reason = NULL) {
  rank <- verdict$rank
  structure(class = "prism_rank", list(
    rank = rank, method = verdict$method, reason = reason, values = spectrum$values,
    threshold = verdict$threshold, noise_variance = verdict$noise_variance,
    bulk_mean = spectrum$rest[[rank + 1L]] / max(spectrum$size - rank, 1L),
    bulk_fits = is_noiseless(spectrum) || bulk_fits(spectrum, rank), scaled = spectrum$scaled,
    df = spectrum$df, p = spectrum$p, level = options$level
  ))
}
