#' The heights of the points that a plot draws
#' @param code An expression that plots.
heights <- function(code) points_drawn(drawing(code))$y

test_that("the fit records what became of the distances between distinct rows", {
  x <- measurements(30L, 40L)[c(1:30, 1L), ]
  fit <- seeded_projection(x, 10, scale. = TRUE)
  before <- c(dist(scale(x)))
  expect_close(fit$distortion$distance, before[before > 0])
  expect_close(fit$distortion$ratio, (dist(fit$x) / before)[before > 0]^2)
  expect_identical(nrow(seeded_projection(noise(500L, 9L), 3)$distortion), 1225L)
})

test_that("the plot puts PCA at the same k beside the projection", {
  x <- measurements(30L, 40L)
  fit <- withr::with_seed(1L, random_projection(x, 10))
  both <- c(dist(fit$x)^2 / dist(x)^2, dist(pca(x, 10)$x)^2 / dist(x)^2)
  expect_close(heights(plot(fit)), both)
  expect_close(heights(plot(fit, as.data.frame(x))), both)
  expect_close(heights(plot(fit, FALSE)), both[1:435])
  gappy <- seeded_projection(t(rbind(NA, x)), 10, observations = "columns", na.action = na.exclude)
  expect_close(heights(plot(gappy, t(rbind(NA, x)))), both)
  skip_if_not_installed("ggplot2")
  expect_close(ggplot2::autoplot(fit)$data$y, both)
})

test_that("other data is never taken for the fitted data", {
  x <- measurements(30L, 40L)
  fit <- withr::with_seed(1L, random_projection(x, 10))
  x <- 2 * x
  expect_close(heights(plot(fit)), fit$distortion$ratio)
  expect_match(unlist(drawing(plot(fit))("C_mtext")), "Pass `data`", all = FALSE)
  for (data in list(x, x[-1L, ], x[, -1L], "scores")) {
    expect_refusal(drawing(plot(fit, data)), "argument", "`data` must be the data")
  }
  expect_refusal(drawing(plot(seeded_projection(matrix(1, 4L, 4L), 2))), "fit", "all the same")
})

test_that("print says what is guaranteed, and what was measured", {
  x <- noise(40L, 300L)
  fit <- seeded_projection(x, eps = 0.5, map = "sparse")
  expect_match(printed(fit), "Sparse map to 178 dimensions, 10 for each variable.", fixed = TRUE)
  expect_match(printed(fit), "within 0.5 to 1.5 times", fixed = TRUE)
  expect_match(printed(fit), sprintf("780 sampled pairs, .* %.3f to", min(fit$distortion$ratio)))
  expect_identical(seeded_projection(x, 178)$eps, 0.499)
  expect_match(printed(seeded_projection(x, 5)), "too few to guarantee distances.", fixed = TRUE)
  expect_match(printed(seeded_projection(x, 178, 0.1)), "too few .* eps = 0.1.")
})
