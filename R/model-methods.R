#' Fitted values, residuals, size and refitting
#'
#' * `fitted()` rebuilds the fitted data from `k` components, as [reconstruct()] does.
#' * `residuals()` is the data minus that. A fit holds no data, so pass it as `newdata`. Each
#'   observation's sum of squared residuals needs no data: it is `q` in [distances()].
#' * `nobs()` counts the observations used, leaving out any with no weight.
#' * `update()` fits again with some arguments changed. Each of `k`, `rank.` and `variance` replaces
#'   the other two.
#'
#' @inheritParams reconstruct
#' @param object A fit from [pca()].
#' @param newdata A matrix or data frame: the fitted data, or other data with its variables.
#' @param formula. A formula, for a fit made from one. A `.` in it stands for the old terms.
#' @param evaluate `TRUE` to fit, or `FALSE` to return the call.
#' @param ... For `update()`, named arguments of [pca()]; `NULL` removes one. For `residuals()`,
#'   further arguments of [reconstruct()]. `nobs()` ignores them, and `fitted()` takes none.
#' @return `fitted()` and `residuals()` give a numeric matrix in the data's layout and units,
#'   `nobs()` a whole number, and `update()` a fit or a call.
#' @examples
#' fit <- pca(food_ratings, k = 1)
#' fitted(fit)
#' residuals(fit, food_ratings)
#' nobs(fit)
#' update(fit, k = 2, scale. = TRUE)
#' @importFrom stats fitted nobs residuals update
#' @export
fitted.prism_pca <- function(object, k = NULL, ...) {
  if (...length() > 0L) reject_dots(...)
  reconstruct(object, k = k)
}

#' @rdname fitted.prism_pca
#' @export
residuals.prism_pca <- function(object, newdata, k = NULL, ...,
                                observations = object$observations) {
  if (missing(newdata) || is.null(newdata)) {
    abort_prism(
      "fit", "Residuals need the data, which a fit does not hold.",
      i = "Pass it as `newdata`, or use `distances(fit)$q` for each observation's sum of squares."
    )
  }
  if (...length() > 0L) check_reading_arguments(TRUE, ...)
  transposed <- in_columns(observations)
  rebuilt <- reconstruct(object, newdata, k, ..., observations = observations)
  values <- input_matrix(original_input(object, newdata, transposed))
  if (length(values) > length(rebuilt)) {
    values <- values[scored_rows(object, newdata, observations, list(...)), , drop = FALSE]
  }
  if (transposed) t(values) - rebuilt else values - rebuilt
}

#' @rdname fitted.prism_pca
#' @export
nobs.prism_pca <- function(object, ...) {
  if (is.na(object$n)) {
    abort_prism(
      "fit", "This fit was made from `covmat` alone, so its number of observations is unknown.",
      i = "Give `covmat` as a list with `cov` and `n.obs`."
    )
  }
  if (is.null(object$weights)) object$n else sum(object$weights > 0)
}

#' @rdname fitted.prism_pca
#' @export
update.prism_pca <- function(object, formula., ..., evaluate = TRUE) { # nolint: name_linter.
  check_flag(evaluate, "evaluate")
  changes <- in_full(as.list(match.call(expand.dots = FALSE)$...))
  if (!all(nzchar(rlang::names2(changes)))) {
    abort_prism("argument", "Every argument to change must have a name.")
  }
  arguments <- in_full(as.list(object$call)[-1L])
  if (!missing(formula.)) {
    changes$formula <- updated_formula(arguments[["formula"]], formula., parent.frame())
  }
  sizes <- c("k", "rank.", "variance")
  if (any(names(changes) %in% sizes)) arguments[setdiff(sizes, names(changes))] <- NULL
  arguments[names(changes)] <- changes
  arguments <- Filter(Negate(is.null), arguments)
  lost <- vapply(arguments, function(code) "<value>" %in% all.names(code), logical(1L))
  if (any(lost)) {
    abort_prism(
      "fit", sprintf("The fit did not keep %s.", enumerate(backticks(names(arguments)[lost]))),
      i = "Values passed through `do.call()` are not stored, so give them to `update()` again."
    )
  }
  # The package need not be attached.
  call <- as.call(c(quote(prismpca::pca), arguments))
  if (evaluate) eval(call, parent.frame()) else call
}

#' Arguments of `pca()` with shortened names, such as `scale`, spelt out
#' @param arguments List.
#' @noRd
in_full <- function(arguments) {
  known <- names(formals(pca.default))
  known <- known[seq_len(match("...", known) - 1L)]
  full <- known[pmatch(names(arguments), known)]
  if (!all(is.na(full))) names(arguments)[!is.na(full)] <- full[!is.na(full)]
  arguments
}

#' A new formula, with the old terms in place of its dot
#'
#' `update.formula()` would fail on a dot in the old formula, which only the data can expand.
#' @param old Code that gives the old formula, or `NULL`.
#' @param new Any object.
#' @param frame Environment: where to evaluate `old`.
#' @noRd
updated_formula <- function(old, new, frame) {
  if (!inherits(new, "formula")) {
    abort_argument("formula.", "a formula", new, i = "Give other arguments by name, as in `k = 2`.")
  }
  if (is.null(old)) abort_prism("argument", "This fit was not made from a formula.")
  old <- evaluate_formula(eval(old, frame))
  old[[2L]] <- do.call(substitute, list(new[[length(new)]], list(. = old[[2L]])))
  old
}
