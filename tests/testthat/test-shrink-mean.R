# The squared error of shrink_mean() over the sample mean's: in the data's units, and standardised.
relative_risk <- function(truth, n, sd = 1, shared = 0, toward = "grand_mean") {
  p <- length(truth)
  errors <- vapply(1:150, function(seed) {
    z <- noise(n, p + 1, seed)
    x <- in_units(sqrt(1 - shared) * z[, -1] + sqrt(shared) * z[, 1], rep_len(sd, p))
    x <- x + rep(truth, each = n)
    error <- cbind(suppressMessages(shrink_mean(x, toward)), colMeans(x)) - truth
    c(colSums(error^2), colSums((error / sd)^2))
  }, double(4))
  totals <- rowSums(errors)
  totals[c(1, 3)] / totals[c(2, 4)]
}

test_that("Efron and Morris's batting averages are reproduced", {
  batters <- read.csv(test_data("other/efron_morris_1975.csv"))
  shrunk <- shrink_mean(sqrt(45) * asin(2 * batters$r / 45 - 1), noise_variance = 1)
  expect_lt(max(abs((sin(shrunk / sqrt(45)) + 1) / 2 - batters$stein_1975)), 6e-4)
})

test_that("known variances give the textbook estimator, for each target", {
  x <- c(a = 3, b = -1, c = 4, d = 1, e = -5, f = 9)
  stein <- function(target, c) target + (1 - c * 2 / sum((x - target)^2)) * (x - target)
  expect_close(shrink_mean(x, noise_variance = 2), stein(mean(x), 3))
  expect_close(shrink_mean(x, "zero", 2), stein(0, 4))
  expect_close(shrink_mean(x, 1, 2), stein(1, 4))
  expect_close(shrink_mean(x, 1:6, rep(2, 6)), stein(1:6, 4))
  expect_close(shrink_mean(rbind(x + 1, x - 1), "zero", 4), stein(0, 4))
  expect_close(shrink_mean(x, noise_variance = 1000), x * 0 + mean(x))
})

test_that("like variables pool their variance", {
  x <- noise(10, 20) + rep(1:20 / 10, each = 10)
  means <- colMeans(x)
  pull <- 18 * 180 / 182 * mean(apply(x, 2, var)) / 10 / sum(means^2)
  expect_close(shrink_mean(x, "zero"), (1 - pull) * means)
})

test_that("the risk is lower than the sample mean's", {
  expect_lt(max(relative_risk(0.3 * noise(40, 1)[, 1], n = 5)), 0.45)
  expect_lt(max(relative_risk(rep(0.1, 5), n = 10, toward = "zero")), 0.6)
  expect_lt(max(relative_risk(0.1 * noise(30, 1)[, 1], n = 20, sd = 1 + 0:29 / 29)), 0.6)
  expect_lt(max(relative_risk(0.1 * noise(20, 1)[, 1], n = 30, shared = 0.6)), 0.95)
})

test_that("unlike units and strong correlation never make it worse", {
  # In both, the textbook constant p - 2 has a higher risk than the sample mean.
  expect_lte(max(relative_risk(c(900, double(19)), 10, sd = c(1000, rep(1, 19)))), 1 + 1e-12)
  expect_lte(max(relative_risk(rep(0.4, 20), 25, shared = 0.9, toward = "zero")), 1 + 1e-12)
  expect_message(means <- shrink_mean(state.x77), "too unequal", class = "prismpca_message")
  expect_close(means, colMeans(state.x77))
})

test_that("too few dimensions give the plain mean, with a message", {
  x <- noise(10, 3)
  expect_message(means <- shrink_mean(x), "4 or more", class = "prismpca_message_plain_mean")
  expect_close(means, colMeans(x))
  expect_message(expect_identical(shrink_mean(c(1, 2), "zero", 1), c(1, 2)), "3 or more")
  expect_silent(shrink_mean(c(1, 2, 3), "zero", 1))
  expect_message(shrink_mean(noise(2, 30)), class = "prismpca_message_few_rows")
})

test_that("offsets and extreme units cost nothing, and constants stay", {
  x <- round(8 * noise(12, 30)) + rep(1:30 %% 7, each = 12)
  expected <- shrink_mean(x)
  expect_close(shrink_mean(x + 1e9) - 1e9, expected, 1e-7)
  expect_close(shrink_mean(x * 1e200) / 1e200, expected)
  expect_close(shrink_mean(x * 1e-200) / 1e-200, expected)
  expect_close(shrink_mean(cbind(x, 100)), c(expected, 100))
})

test_that("bad input is refused", {
  expect_refusal(shrink_mean(1:5), "argument", "`noise_variance` is needed")
  expect_refusal(shrink_mean(1:5, noise_variance = 0), "argument", "positive")
  expect_refusal(shrink_mean(1:5, noise_variance = 1:2), "argument", "5 numbers")
  expect_refusal(shrink_mean(1:5, "median", 1), "argument", "grand_mean")
  expect_refusal(shrink_mean(1:5, c(1:4, NA), 1), "argument", "`toward` must be finite")
  expect_refusal(shrink_mean(c(1:4, NA), noise_variance = 1), "missing")
  expect_refusal(shrink_mean(iris), "type", "Species")
  expect_refusal(shrink_mean(mtcars, variance = 1), "argument", "`variance`")
})
