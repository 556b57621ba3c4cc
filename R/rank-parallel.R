# Parallel analysis by permutation (Buja and Eyuboglu).

#' Compare each eigenvalue with the same one in copies whose variables are shuffled
#' @param subject A subject.
#' @param spectrum Its spectrum.
#' @param options List: `alpha`, `permutations` and `seed`.
#' @param engine List from `new_engine()`.
#' @noRd
parallel_verdict <- function(subject, spectrum, options, engine) {
  count <- options$permutations
  input <- subject$input
  shorter <- min(input$n, input$p)
  one_copy <- as.double(input$n) * input$p + shorter^2
  check_memory(
    one_copy + 2 * shorter * count, "Parallel analysis, which shuffles a dense copy of the data,",
    "Use `method = \"tracy_widom\"` or `\"gavish_donoho\"`."
  )
  plan <- list(
    seed = options$seed, count = count,
    side_by_side = one_copy * engine$threads <= min(2^25, memory_limit() / 32)
  )
  scaling <- unit_scale(subject)
  subject$scale <- scaling$scale
  spectra <- cpp_shuffled_spectra(input, subject, plan, engine)
  # Under independence the data is one more permutation, equally likely to take any place.
  place <- count + 1 - exceedances_allowed(options$alpha, count)
  threshold <- vapply(
    seq_len(spectrum$size), function(i) sort.int(spectra[i, ], partial = place)[[place]], 0
  )
  new_verdict("parallel", spectrum, threshold / subject$divisor * scaling$unit^2)
}

#' How many of the top places, among the data and its permutations, count as significant
#' @param alpha Number.
#' @param permutations Whole number.
#' @noRd
exceedances_allowed <- function(alpha, permutations) floor(alpha * (permutations + 1) + 1e-9)

#' Stop because a fit does not hold the data
#' @param cause String: why the data is needed.
#' @noRd
abort_needs_data <- function(cause) {
  abort_prism(
    "fit", "This fit holds too little to choose its rank by this method.", x = cause,
    i = "Pass the data, or a fit with all its components and scores.",
    i = "If the noise is known to be white, use `method = \"tracy_widom\"`."
  )
}
