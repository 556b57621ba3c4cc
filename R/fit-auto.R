# `pca(k = "auto")`: choose the rank, then fit that many components.

#' Fit as many components as are real
#' @param input From `as_data()`, or `NULL` if there is a `covmat`.
#' @param covmat Any object, or `NULL`.
#' @param settings List: the arguments of `pca()`.
#' @noRd
fit_auto <- function(input, covmat, settings) {
  if (!is.null(settings$size$rank) || !is.null(settings$size$variance)) {
    abort_prism("argument", "Can't use `rank.` or `variance` with `k = \"auto\"`.")
  }
  if (is.object(input) && !inherits(input, "moments_source")) {
    input <- read_whole(input, "`k = \"auto\"`", "Use `choose_rank(pca(x, k = ))`.")
  }
  choice <- if (!is.null(input) && !is.object(input)) {
    rank_to_fit(input, settings)
  } else {
    whole <- fit_components(input, covmat, replace(settings, "size", list(list())))
    rank_of_fit(whole, "auto", rank_options(), settings$threads)
  }
  if (choice$rank == 0L) {
    abort_prism(
      "rank", "`k = \"auto\"` found no component that stands above the noise.",
      x = paste0(rank_headline(choice), "."),
      i = "It looks for what variables share: one that is merely large does not count.",
      i = "See `plot(choose_rank(x))`, or give `k` as a number."
    )
  }
  settings$size$k <- choice$rank
  fit <- fit_components(input, covmat, settings)
  fit$rank_choice <- choice
  fit
}

#' The automatic rank of an input, as `pca()` would read it
#' @param input An input.
#' @inheritParams fit_auto
#' @noRd
rank_to_fit <- function(input, settings) {
  engine <- rank_engine(settings$threads, input$n, input$p)
  transform <- standardize(input, settings$center, settings$scale, settings, engine)
  check_not_completed(settings$impute, transform$imputation)
  if (isTRUE(settings$scale) && settings$constant == "error") treat_constants(transform, "error")
  auto_rank(as_subject(transform), rank_options(), engine)
}

#' A sentence on how a fit's rank was chosen; `NULL` if it was given
#' @param fit A fit.
#' @noRd
describe_rank_choice <- function(fit) {
  if (!is.null(fit$rank_choice)) paste(rank_headline(fit$rank_choice), "(`k = \"auto\"`).")
}
