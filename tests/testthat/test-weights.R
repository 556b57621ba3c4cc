test_that("weights give the results of cov.wt()", {
  x <- measurements(300L, 7L)
  weights <- some_weights(300L)
  for (denominator in c("n-1", "n")) {
    method <- if (denominator == "n") "ML" else "unbiased"
    expected <- cov.wt(x, weights, cor = TRUE, method = method)
    expect_close(covariance(x, denominator, weights = weights), expected$cov)
    fit <- pca(x, weights = weights, denominator = denominator)
    expect_close(fit$sdev^2, eigen(expected$cov)$values)
    expect_close(fit$center, expected$center)
  }
  expect_close(correlation(x, weights = weights), expected$cor)
  expect_close(center(x, TRUE, weights = weights),
               scale(x, expected$center, sqrt(diag(cov.wt(x, weights)$cov))))
})

test_that("weighted fits are accurate for any shape and method, with zero weights or without", {
  steep <- with_spectrum(25L, 90L, 10^-seq(0, 10, length.out = 24L))
  for (x in list(measurements(4200L, 9L) + 1e9, counts(25L, 90L), steep, t(steep))) {
    positive <- some_weights(nrow(x))
    for (weights in list(positive, positive * (seq_len(nrow(x)) %% 3L != 1L), positive^8)) {
      for (center in c(TRUE, FALSE)) for (method in c("svd", "eigen")) {
        fit <- pca(x, center = center, weights = weights, method = method)
        expect_accurate_fit(fit, x, center = center, weights = weights,
                            info = paste(nrow(x), min(weights), center, method))
      }
    }
  }
})

test_that("rows of zero weight get scores but do not shape the fit, however far off they are", {
  x <- measurements(80L, 4L)
  x[1:40, ] <- x[1:40, ] * 1e100
  fit <- pca(x, scale. = TRUE, weights = rep(0:1, each = 40L))
  expected <- pca(x[41:80, ], scale. = TRUE)
  expect_close(fit[1:4], expected[1:4])
  expect_close(fit$x, predict(expected, x))
})

test_that("counts as weights stand for repeated rows, with the denominator n", {
  x <- measurements(12L, 4L)
  times <- rep(1:4, 3L)
  expect_close(pca(x, weights = times, denominator = "n")[1:4],
               pca(x[rep(1:12, times), ], denominator = "n")[1:4])
})

test_that("only the ratios of weights matter", {
  for (weight in c(1, 1e308, 1e-308)) {
    expect_same_fit(pca(USArrests, weights = rep(weight, 50L)), pca(USArrests))
  }
})

test_that("weights follow their rows when incomplete rows are dropped", {
  weights <- some_weights(153L)
  complete <- complete.cases(airquality)
  expect_close(covariance(airquality, weights = weights, na.action = na.omit),
               cov.wt(airquality[complete, ], weights[complete])$cov)
})

test_that("bad weights are errors that say which", {
  x <- measurements(3L, 2L)
  expect_refusal(pca(x, weights = c(1, -2, 1)), "argument", "`weights`", "`r2` is -2")
  expect_refusal(pca(x, weights = c(1, 1, NA)), "argument", "`r3` is missing")
  expect_refusal(pca(x, weights = c(Inf, 1, 1)), "argument", "`r1` is Inf")
  expect_refusal(pca(x, weights = c(0, 0, 0)), "argument", "all be zero")
  expect_refusal(pca(x, weights = 1:2), "argument", "3 numbers")
  expect_refusal(pca(x, weights = factor(1:3)), "argument", "`factor`")
  expect_refusal(pca(x, weights = c(0, 1, 0)), "shape", "one row with a positive weight")
})

test_that("a column that is constant where the weights are positive can't be scaled", {
  x <- cbind(a = 1:4, b = c(9, 0.1, 0.1, 0.1))
  expect_refusal(pca(x, scale. = TRUE, weights = 0:3), "constant", "`b`", "weights are positive")
})

test_that("one weight may dwarf all the others", {
  x <- measurements(20L, 3L)
  # In the limit, the unbiased covariance is half the mean square about the heavy row.
  expected <- crossprod(sweep(x[-1L, ], 2L, x[1L, ])) / 19 / 2
  for (light in c(1e-20, 1e-300)) {
    expect_close(covariance(x, weights = c(1, rep(light, 19L))), expected)
  }
})
